"""Decides which index positions of which families run over the same set."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from mipagent.structure.arrays import Indices, run_starts
from mipagent.structure.coupling import Pairs, above_chance
from mipagent.structure.families import NamedColumns, Slot

MIN_AGREEMENT = 0.1
MAX_PAIRS = 2000


def match_slots(families: list[NamedColumns], pairs: Pairs, num_columns: int) -> list[list[Slot]]:
    """Partition the slots into index sets.

    Equal keys prove nothing, as items and periods may both count from 1. Two slots match when
    columns that meet in a row have the same key in them more often than by chance.
    """
    index_set = {slot: [slot] for family in families for slot in family.slots}
    for _, one, other in sorted(_matches(families, pairs, num_columns), key=lambda match: -match[0]):
        if index_set[one] is not index_set[other] and _can_merge(index_set[one], index_set[other]):
            merged = sorted(index_set[one] + index_set[other], key=lambda slot: (slot.family, slot.position))
            index_set.update(dict.fromkeys(merged, merged))
    return [slots for slot, slots in index_set.items() if slot is slots[0]]


def _can_merge(some: list[Slot], others: list[Slot]) -> bool:
    """Two positions of one family are one set only if they have nearly the same keys, as arcs do."""
    return all(
        len(np.intersect1d(one.keys, other.keys, assume_unique=True)) >= 0.7 * max(len(one.keys), len(other.keys))
        for one, other in product(some, others)
        if one.family == other.family
    )


def _matches(families: list[NamedColumns], pairs: Pairs, size: int) -> Iterator[tuple[float, Slot, Slot]]:
    for family, other_family, members, other_members in _meetings(families, pairs, size):
        for one, other in product(family.slots, other_family.slots):
            if one is not other:
                agreement = _agreement(one.keys[one.codes[members]], other.keys[other.codes[other_members]])
                if agreement > MIN_AGREEMENT:
                    yield agreement, one, other


def _meetings(
    families: list[NamedColumns], pairs: Pairs, size: int
) -> Iterator[tuple[NamedColumns, NamedColumns, Indices, Indices]]:
    """For each two families that meet in rows, the members that do."""
    family_of, member = np.full(size, -1), np.full(size, -1)
    for number, family in enumerate(families):
        family_of[family.columns] = number
        member[family.columns] = np.arange(len(family.columns))
    swap = family_of[pairs.first] > family_of[pairs.second]
    ordered = Pairs(np.where(swap, pairs.second, pairs.first), np.where(swap, pairs.first, pairs.second))
    first, second = ordered.labelled(family_of)
    members, other_members = ordered.labelled(member)
    kind = (first * len(families) + second).astype(np.int16)
    order = np.argsort(kind, kind="stable")
    for met in np.split(order, run_starts(kind[order]))[1:]:
        met = met[:: len(met) // MAX_PAIRS + 1]
        yield families[first[met[0]]], families[second[met[0]]], members[met], other_members[met]


def _agreement(keys: np.ndarray, other_keys: np.ndarray) -> float:
    """How far above chance the paired keys are equal; 0 if sampling noise could explain it."""
    observed = np.count_nonzero(keys == other_keys) / len(keys)
    if observed <= MIN_AGREEMENT:
        return 0.0
    others = np.sort(other_keys)
    chance = (others.searchsorted(keys, "right") - others.searchsorted(keys)).mean() / len(keys)
    noise = 4 * np.sqrt(chance * (1 - chance) / len(keys))
    return above_chance(observed, chance) if observed - chance > noise else 0.0
