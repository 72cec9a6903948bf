"""Splits all column names into a stem and indices at once, as byte arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mipagent.structure.arrays import Indices
from mipverify.model import Flags

Bytes = NDArray[np.uint8]
HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class Tokens:
    """Name j has the `count[j]` tokens from `first[j]` on; equal tokens have equal `hashes`."""

    text: bytes
    starts: Indices
    ends: Indices
    hashes: NDArray[np.uint64]
    first: Indices
    count: Indices

    def spell(self, tokens: Indices) -> list[str]:
        """The text of some tokens."""
        spans = zip(self.starts[tokens].tolist(), self.ends[tokens].tolist(), strict=True)
        return [self.text[start:end].decode(errors="replace") for start, end in spans]


def tokenize(names: Sequence[str]) -> Tokens:
    """Split at punctuation, and between a leading stem and its number: `x3_t12` is x, 3, t12."""
    text = "\n".join(["", *names, ""]).encode(errors="replace")
    chars = np.frombuffer(text, dtype=np.uint8)
    breaks = np.flatnonzero(chars == ord("\n"))
    letter = ((chars | 32) - np.uint8(ord("a")) < 26) | (chars > 127)
    word = letter | (chars - np.uint8(ord("0")) < 10)
    word[_joining_underscores(chars, word, letter, breaks)] = True

    edges = np.flatnonzero(word[1:] != word[:-1]) + 1
    starts, ends = _split_stems(edges[::2], edges[1::2], letter, breaks)
    first = np.searchsorted(starts, breaks)
    return Tokens(text, starts, ends, _hash(chars, starts, ends), first[:-1], np.diff(first))


def _joining_underscores(chars: Bytes, word: Flags, letter: Flags, breaks: Indices) -> Indices:
    """Underscores that are part of a word, as in `set_up[3]` and `x[New_York,3]`."""
    brackets = np.flatnonzero((chars == ord("[")) | (chars == ord("(")))
    if not len(brackets):
        return brackets
    spots = np.flatnonzero(chars == ord("_"))
    spots = spots[word[spots - 1] & word[spots + 1]]
    name = np.searchsorted(breaks, spots)
    begin, end = breaks[name - 1], breaks[name]
    commas = np.flatnonzero(chars == ord(","))
    in_stem = letter[spots + 1] & ~_any_between(brackets, begin, spots) & _any_between(brackets, spots, end)
    return spots[in_stem | _any_between(commas, begin, end)]


def _any_between(spots: Indices, begin: Indices, end: Indices) -> Flags:
    return np.searchsorted(spots, begin) < np.searchsorted(spots, end)


def _split_stems(starts: Indices, ends: Indices, letter: Flags, breaks: Indices) -> tuple[Indices, Indices]:
    """Cut each name's first word before its first digit."""
    leading = np.zeros(len(letter), dtype=bool)
    leading[breaks[:-1] + 1] = True
    words = np.flatnonzero(leading[starts] & letter[starts])
    last_letters = np.flatnonzero(letter[:-1] & ~letter[1:])
    # The cut follows the word's last letter, so that `x2y[3]` keeps its stem.
    cuts = last_letters[np.searchsorted(last_letters, ends[words]) - 1] + 1
    inside = cuts < ends[words]
    words, cuts = words[inside], cuts[inside]
    return np.insert(starts, words + 1, cuts), np.insert(ends, words, cuts)


def _hash(chars: Bytes, starts: Indices, ends: Indices) -> NDArray[np.uint64]:
    hashes = chars[starts].astype(np.uint64)
    unfinished = np.flatnonzero(ends - starts > 1)
    offset = 1
    while len(unfinished):
        spots = starts[unfinished] + offset
        hashes[unfinished] = hashes[unfinished] * HASH_FACTOR + chars[spots]
        unfinished = unfinished[spots + 1 < ends[unfinished]]
        offset += 1
    return hashes
