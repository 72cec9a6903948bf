"""Families and candidate groupings from column names."""

import re

import numpy as np

from mipagent.structure.coupling import Pairs
from mipagent.structure.families import NamedColumns, Slot, find_families
from mipagent.structure.index_sets import match_slots
from mipagent.structure.ranking import Candidate
from mipagent.structure.tokens import Tokens, tokenize
from mipagent.structure.types import Family, Index
from mipverify.model import Model

MAX_KEYS = 20_000
DIGITS = re.compile("[0-9]+")


def read_names(model: Model, pairs: Pairs) -> tuple[tuple[Family, ...], list[Candidate]]:
    """The families, and one candidate per index set."""
    tokens = tokenize(model.column_names)
    families = find_families(tokens)
    index_sets = match_slots(families, pairs, model.num_columns)
    titles = {slot: _title(families[slots[0].family], slots[0]) for slots in index_sets for slot in slots}
    candidates = [
        _candidate(titles[slots[0]], slots, families, tokens, model.num_columns)
        for slots in index_sets
        if _makes_groups(slots, families)
    ]
    return tuple(_describe(model, family, titles, tokens) for family in families), candidates


def _title(family: NamedColumns, slot: Slot) -> str:
    """An index set is named for its place in its largest family, as in `x[.,*]`."""
    return f"{family.stem}[{','.join('*' if each is slot else '.' for each in family.slots)}]"


def _makes_groups(slots: list[Slot], families: list[NamedColumns]) -> bool:
    """Serial numbers, as in `C0001`, do not."""
    keys = max(len(slot.keys) for slot in slots)
    return keys <= min(MAX_KEYS, sum(len(families[slot.family].columns) for slot in slots) / 2)


def _candidate(
    title: str, slots: list[Slot], families: list[NamedColumns], tokens: Tokens, num_columns: int
) -> Candidate:
    examples = np.sort(np.concatenate([slot.examples for slot in slots]))
    keys = in_order(list(dict.fromkeys(tokens.spell(examples))))
    number = {key: label for label, key in enumerate(keys)}
    labels = np.full(num_columns, -1)
    # Backwards, so that a column with two positions in the set, an arc, goes with the first.
    for slot in reversed(slots):
        slot_labels = np.array([number[key] for key in tokens.spell(slot.examples)])
        labels[families[slot.family].columns] = slot_labels[slot.codes]
    return Candidate(title, labels, source="names", keys=keys)


def in_order(keys: list[str]) -> list[str]:
    """Numbered keys by number (t2 before t10); words, such as months, as they first appear."""
    if sum(DIGITS.search(key) is not None for key in keys) <= len(keys) / 2:
        return keys
    return sorted(keys, key=lambda key: DIGITS.sub(lambda digits: digits[0].zfill(20), key))


def _describe(model: Model, family: NamedColumns, titles: dict[Slot, str], tokens: Tokens) -> Family:
    indices = []
    for slot in family.slots:
        first, last = tokens.spell(np.array([slot.examples.min(), slot.examples.max()]))
        indices.append(Index(titles[slot], len(slot.keys), first, last))
    integers = int(model.integer[family.columns].sum())
    return Family(family.stem, len(family.columns), integers, tuple(indices))
