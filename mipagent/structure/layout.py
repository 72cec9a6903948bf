"""Candidate groupings from column order: modelling tools write arrays out index by index."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from mipagent.structure.arrays import Indices, run_starts
from mipagent.structure.coupling import Pairs, RowPattern, is_sequence, spread
from mipagent.structure.ranking import Candidate
from mipverify.model import Flags

MAX_STRIDES = 3
RUNS = 32
TILES_PER_SIDE = 8


def layout_candidates(pattern: RowPattern, decisions: Flags, pairs: Pairs) -> Iterator[Candidate]:
    """Guess the indices of the main array of decisions; other columns follow their neighbours."""
    start, stop = _main_span(decisions)
    place = np.full(len(decisions), -1)
    place[start:stop] = np.arange(stop - start)
    within = Pairs(*pairs.labelled(place))
    outside = (place[pairs.first] < 0) | (place[pairs.second] < 0)
    beyond = Pairs(pairs.first[outside], pairs.second[outside])
    strides = _strides(_count_gaps(pattern, place, stop - start), within)
    for name, span_labels, trust in _span_labellings(stop - start, strides, within):
        labels = place.copy()
        labels[start:stop] = span_labels
        yield Candidate(name, spread(labels, beyond), trust=trust, may_be_ordered=name != "grid tiles")


def _main_span(decisions: Flags) -> tuple[int, int]:
    """The longest run of decisions, or the span of them all if other columns are interleaved."""
    starts = run_starts(decisions)
    lengths = np.diff(starts, append=len(decisions)) * decisions[starts]
    longest = lengths.argmax()
    if lengths[longest] >= lengths.sum() / 2:
        return starts[longest], starts[longest] + lengths[longest]
    columns = np.flatnonzero(decisions)
    return columns[0], columns[-1] + 1


def _span_labellings(size: int, strides: list[int], pairs: Pairs) -> Iterator[tuple[str, Indices, float]]:
    place = np.arange(size)
    yield "column order", place * min(RUNS, size // 4) // size, 0.6
    shifted = {stride: place + _shift(stride, pairs) for stride in strides}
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


def _count_gaps(pattern: RowPattern, place: Indices, size: int) -> Indices:
    """How often each distance lies between successive entries of a row, within the span."""
    entry = place[pattern.columns]
    successive = (pattern.rows[1:] == pattern.rows[:-1]) & (entry[1:] >= 0) & (entry[:-1] >= 0)
    return np.bincount(np.diff(entry)[successive], minlength=size)


def _strides(gaps: Indices, pairs: Pairs) -> list[int]:
    """The distances at which columns meet in rows strikingly often."""
    size = len(gaps)
    count = np.bincount(np.abs(pairs.first - pairs.second), minlength=size)
    distance = np.arange(2, size // 2 + 1)[: max(size - 3, 0)]
    peaks = distance[(count[distance] > count[distance - 1]) & (count[distance] >= count[distance + 1])]
    # A sum over one index of an array steps through it at that index's stride.
    steps = peaks[gaps[peaks] >= size / 8]
    if len(steps):
        return steps[np.argsort(-gaps[steps], kind="stable")][:MAX_STRIDES].tolist()
    # Rows that cover patches of a grid jump by less than its width, which shows only as a peak.
    strength = count[peaks] - count[peaks // 2]
    clear = strength > np.maximum(5 * np.sqrt(count[peaks]), 0.001 * len(pairs.first))
    return peaks[clear & (strength >= 0.8 * strength.max(initial=0))][:1].tolist()


def _shift(stride: int, pairs: Pairs) -> int:
    """The offset at which runs of this length cut the fewest close pairs."""
    low, high = np.minimum(pairs.first, pairs.second), np.maximum(pairs.first, pairs.second)
    close = high - low < stride / 2
    opened = np.bincount(low[close] % stride, minlength=stride)
    closed = np.bincount(high[close] % stride, minlength=stride)
    cut_before = np.roll(np.cumsum(opened - closed), 1)
    return int(-cut_before.argmin() % stride)
