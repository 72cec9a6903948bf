"""Collects columns into families by the stem of their names and their number of indices."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mipagent.structure.arrays import Indices
from mipagent.structure.tokens import HASH_FACTOR, Tokens

MAX_FAMILIES = 32
MAX_INDICES = 8


@dataclass(frozen=True, eq=False)
class Slot:
    """One index position of one family. Its k-th column has the key `keys[codes[k]]`.

    `keys` are sorted hashes, and `examples` the first token that spells each of them.
    """

    family: int
    position: int
    codes: Indices
    keys: NDArray[np.uint64]
    examples: Indices


@dataclass(frozen=True, eq=False)
class NamedColumns:
    """A family's columns, and the index positions at which their names differ."""

    stem: str
    columns: Indices
    slots: tuple[Slot, ...]


def find_families(tokens: Tokens) -> list[NamedColumns]:
    """The largest families of two or more columns, largest first."""
    named = np.flatnonzero(tokens.count > 0)
    shape = tokens.hashes[tokens.first[named]] * HASH_FACTOR + tokens.count[named].astype(np.uint64)
    shapes, sizes = np.unique(shape, return_counts=True)
    largest = np.argsort(-sizes, kind="stable")[:MAX_FAMILIES]
    return [
        _read_family(tokens, family, named[shape == shapes[each]])
        for family, each in enumerate(largest[sizes[largest] > 1])
    ]


def _read_family(tokens: Tokens, family: int, columns: Indices) -> NamedColumns:
    first = tokens.first[columns]
    stem = tokens.spell(first[:1])
    slots: list[Slot] = []
    for offset in range(1, min(tokens.count[columns[0]], MAX_INDICES + 1)):
        keys, codes = np.unique(tokens.hashes[first + offset], return_inverse=True)
        examples = np.full(len(keys), len(tokens.hashes))
        np.minimum.at(examples, codes, first + offset)
        if len(keys) > 1:
            slots.append(Slot(family, len(slots), codes, keys, examples))
        elif not slots:
            stem += tokens.spell(examples)
    return NamedColumns("_".join(stem), columns, tuple(slots))
