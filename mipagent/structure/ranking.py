"""Keeps the few candidate groupings that are useful and differ from each other."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from mipagent.structure.arrays import Indices, compact
from mipagent.structure.coupling import Pairs, cohesion, is_sequence
from mipagent.structure.types import Grouping
from mipverify.model import Flags

MAX_GROUPINGS = 6
MIN_COVERAGE = 0.2
MAX_GROUP_SHARE = 0.7
MIN_MEAN_SIZE = 3
MIN_COHESION = 0.05


@dataclass(frozen=True, eq=False)
class Candidate:
    """A proposed labelling of the columns; labels may have gaps, and without `keys` are numbered.

    `trust` discounts generic labellings against those that recover an index of the model.
    """

    name: str
    labels: Indices
    source: str = "matrix"
    keys: Sequence[str] | None = None
    trust: float = 1.0
    may_be_ordered: bool = True


@dataclass(frozen=True)
class Rated:
    """A useful grouping; a higher `merit` is better."""

    merit: float
    grouping: Grouping


def rate(candidates: Iterable[Candidate], pairs: Pairs, decisions: Flags) -> list[Rated]:
    """Rate the candidates by how they split the `decisions` columns, dropping useless ones."""
    columns = np.flatnonzero(decisions)
    return [rated for candidate in candidates if (rated := _rate(candidate, pairs, columns))]


def best_distinct(rated: list[Rated]) -> tuple[Grouping, ...]:
    """The best groupings, those from names first, without near duplicates."""
    chosen: list[Grouping] = []
    for each in sorted(rated, key=lambda each: (each.grouping.source != "names", -each.merit)):
        if len(chosen) < MAX_GROUPINGS and not any(_alike(each.grouping, other) for other in chosen):
            chosen.append(each.grouping)
    return tuple(chosen)


def _rate(candidate: Candidate, pairs: Pairs, decisions: Indices) -> Rated | None:
    labels, used = compact(candidate.labels)
    sizes = np.bincount(labels[decisions] + 1)[1:]
    coverage = sizes.sum() / len(decisions)
    if coverage < MIN_COVERAGE or sizes.max() > MAX_GROUP_SHARE * sizes.sum():
        return None
    if np.count_nonzero(labels >= 0) < MIN_MEAN_SIZE * len(used):
        return None
    ends = pairs.labelled(labels)
    inside = cohesion(*ends)
    ordered = candidate.may_be_ordered and is_sequence(*ends)
    if inside < MIN_COHESION and not ordered:
        return None
    # A handful of groups allows only a handful of neighborhoods, all of them large.
    variety = min(1.0, np.log(sizes.sum() ** 2 / np.square(sizes).sum()) / np.log(8))
    merit = candidate.trust * coverage * variety * (inside + 0.25 * ordered)
    keys = map(str, range(len(used))) if candidate.keys is None else map(candidate.keys.__getitem__, used)
    grouping = Grouping(candidate.name, candidate.source, labels.astype(np.int32), tuple(keys), ordered, inside)
    return Rated(merit, grouping)


def _alike(one: Grouping, other: Grouping) -> bool:
    return _determines(one, other) and _determines(other, one)


def _determines(one: Grouping, other: Grouping) -> bool:
    """Whether a column's group in `one` nearly always tells its group in `other`."""
    both = np.flatnonzero((one.labels >= 0) & (other.labels >= 0))
    labels, other_labels = one.labels[both], other.labels[both]
    guess = np.zeros(len(one.keys), dtype=np.int32)
    # Any member's label is a fair guess; the order avoids always taking a group's last column.
    scattered = np.arange(len(both)) * 2_654_435_761 % max(len(both), 1)
    guess[labels[scattered]] = other_labels[scattered]
    covered = min(one.num_grouped, other.num_grouped)
    return bool(np.count_nonzero(guess[labels] == other_labels) > 0.8 * covered)
