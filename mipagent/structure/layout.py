"""Candidate groupings from column order: modelling tools write arrays out index by index."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from mipagent.structure.arrays import Indices, run_starts
from mipagent.structure.coupling import Pairs, is_sequence, spread
from mipagent.structure.ranking import Candidate
from mipverify.model import Flags

MAX_STRIDES = 3
RUNS = 32
TILES_PER_SIDE = 8


def layout_candidates(decisions: Flags, pairs: Pairs) -> Iterator[Candidate]:
    """Guess the indices of the main array of decisions; other columns follow their neighbours."""
    start, stop = _main_span(decisions)
    place = np.full(len(decisions), -1)
    place[start:stop] = np.arange(stop - start)
    for name, span_labels, trust in _span_labellings(stop - start, Pairs(*pairs.labelled(place))):
        labels = place.copy()
        labels[start:stop] = span_labels
        yield Candidate(name, spread(labels, pairs), trust=trust, may_be_ordered=name != "grid tiles")


def _main_span(decisions: Flags) -> tuple[int, int]:
    """The longest run of decisions, or the span of them all if other columns are interleaved."""
    starts = run_starts(decisions)
    lengths = np.diff(starts, append=len(decisions)) * decisions[starts]
    longest = lengths.argmax()
    if lengths[longest] >= lengths.sum() / 2:
        return starts[longest], starts[longest] + lengths[longest]
    columns = np.flatnonzero(decisions)
    return columns[0], columns[-1] + 1


def _span_labellings(size: int, pairs: Pairs) -> Iterator[tuple[str, Indices, float]]:
    place = np.arange(size)
    yield "column order", place * min(RUNS, size // 4) // size, 0.6
    shifted = {stride: place + _shift(stride, pairs) for stride in _strides(size, pairs)}
    for stride, cell in shifted.items():
        outer, inner = np.divmod(cell, stride)
        yield f"runs of {stride}", outer, 1.0
        yield f"stride {stride}", inner, 1.0
        if is_sequence(*pairs.labelled(outer)) and is_sequence(*pairs.labelled(inner)):
            tile_row = outer * TILES_PER_SIDE // (outer[-1] + 1)
            yield "grid tiles", tile_row * TILES_PER_SIDE + inner * TILES_PER_SIDE // stride, 1.0
    for short, long in combinations(sorted(shifted), 2):
        if long % short == 0:
            yield f"runs of {short} at stride {long}", shifted[long] % long // short, 1.0


def _strides(size: int, pairs: Pairs) -> list[int]:
    """The distances at which columns meet in rows strikingly often."""
    count = np.bincount(np.abs(pairs.first - pairs.second), minlength=size + 2)
    distance = np.arange(3, size // 2 + 1)
    peaks = distance[(count[distance] > count[distance - 1]) & (count[distance] >= count[distance + 1])]
    # Against half the distance, a stride stands out and its double does not.
    strength = count[peaks] - count[peaks // 2]
    clear = strength > np.maximum(5 * np.sqrt(count[peaks]), 0.001 * len(pairs.first))
    strides: list[int] = []
    for peak in peaks[clear][np.argsort(-strength[clear])][: 10 * MAX_STRIDES].tolist():
        if not any(peak % stride == 0 and count[peak] < 2 * count[peak - stride] for stride in strides):
            strides.append(peak)
    return strides[:MAX_STRIDES]


def _shift(stride: int, pairs: Pairs) -> int:
    """The offset at which runs of this length cut the fewest close pairs."""
    low, high = np.minimum(pairs.first, pairs.second), np.maximum(pairs.first, pairs.second)
    close = high - low < stride / 2
    opened = np.bincount(low[close] % stride, minlength=stride)
    closed = np.bincount(high[close] % stride, minlength=stride)
    cut_before = np.roll(np.cumsum(opened - closed), 1)
    return int(-cut_before.argmin() % stride)
