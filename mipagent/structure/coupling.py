"""Which columns meet in rows, and how well a labelling of the columns respects that."""

from dataclasses import dataclass

import numpy as np

from mipagent.structure.arrays import Indices
from mipverify.model import Model

MAX_REACH = 25


@dataclass(frozen=True, eq=False)
class RowPattern:
    """The nonzeros by rows: row i holds `columns[starts[i]:starts[i] + lengths[i]]`, ascending."""

    num_columns: int
    rows: Indices
    columns: Indices
    starts: Indices
    lengths: Indices


@dataclass(frozen=True, eq=False)
class Pairs:
    """A random sample of column pairs: `first[k]` and `second[k]` share a row."""

    first: Indices
    second: Indices

    def labelled(self, labels: Indices) -> tuple[Indices, Indices]:
        """The labels at both ends of the pairs whose columns both have one."""
        first, second = labels[self.first], labels[self.second]
        both = np.flatnonzero((first >= 0) & (second >= 0))
        return first[both], second[both]


def row_pattern(model: Model) -> RowPattern:
    """Transpose the model's pattern."""
    cells = model.rows.astype(np.intp) << 32
    cells |= np.repeat(np.arange(model.num_columns), np.diff(model.starts))
    cells.sort()
    lengths = np.bincount(model.rows, minlength=model.num_rows)
    starts = np.cumsum(lengths) - lengths
    return RowPattern(model.num_columns, cells >> 32, cells & 0xFFFFFFFF, starts, lengths)


def sample_pairs(pattern: RowPattern, count: int, rng: np.random.Generator) -> Pairs:
    """Draw about `count` pairs, from each row in proportion to the root of its length.

    By length, a few long rows would drown the rest; by row, long rows would hardly be seen.
    """
    weight = np.sqrt(pattern.lengths) * (pattern.lengths > 1)
    draws = weight * (count / max(weight.sum(), 1)) + rng.random(len(weight))
    rows = np.repeat(np.arange(len(weight)), draws.astype(np.intp))
    starts, lengths = pattern.starts[rows], pattern.lengths[rows]
    first = (rng.random(len(rows)) * lengths).astype(np.intp)
    second = (first + 1 + (rng.random(len(rows)) * (lengths - 1)).astype(np.intp)) % lengths
    return Pairs(pattern.columns[starts + first], pattern.columns[starts + second])


def above_chance(observed: float, chance: float) -> float:
    """Rescale a share so that chance is 0 and certainty 1."""
    return float((observed - chance) / (1 - chance)) if chance < 1 else 0.0


def cohesion(first: Indices, second: Indices) -> float:
    """How much more often than by chance the labels at the two ends of a pair are equal."""
    if not len(first):
        return 0.0
    share = _label_shares(first, second)
    return above_chance(float(np.mean(first == second)), np.square(share).sum())


def is_sequence(first: Indices, second: Indices) -> bool:
    """Whether the pairs that join two groups mostly join close ones."""
    distance = np.abs(first - second)
    distance = distance[distance > 0]
    if not len(distance):
        return False
    share = _label_shares(first, second)
    groups = len(share)
    if groups < 4:
        return False
    up_to = np.cumsum(share)
    for reach in np.clip([1, groups // 10, groups // 5], 1, MAX_REACH):
        ahead = up_to[np.minimum(np.arange(groups) + reach, groups - 1)] - up_to
        chance = 2 * (share * ahead).sum() / (1 - np.square(share).sum())
        if above_chance(float(np.mean(distance <= reach)), chance) > 0.45:
            return True
    return False


def spread(labels: Indices, pairs: Pairs) -> Indices:
    """Give each column without a label the one that most of its labelled neighbours have."""
    here = np.concatenate([pairs.first, pairs.second])
    there = np.concatenate([pairs.second, pairs.first])
    for _ in range(2):
        unlabelled = np.flatnonzero(labels[here] < 0)
        here, there = here[unlabelled], there[unlabelled]
        offers = labels[there]
        takers, offers = here[offers >= 0], offers[offers >= 0]
        guess = labels.copy()
        guess[takers] = offers
        support = np.bincount(takers, np.where(guess[takers] == offers, 1, -1), len(labels))
        labels = np.where(support > 0, guess, labels)
    return labels


def _label_shares(first: Indices, second: Indices) -> np.ndarray:
    return np.bincount(np.concatenate([first, second])) / (2 * len(first))
