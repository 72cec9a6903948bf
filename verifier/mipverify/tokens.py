"""Many tokens at once, as spans of the text that are compared eight bytes at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mipverify.errors import Refusal, quote
from mipverify.model import Flags
from mipverify.names import Names

Indices = NDArray[np.intp]
Words = NDArray[np.uint64]

_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_PACK_STEP = 1 << 15


class Text:
    """A file's text, viewed as bytes and as the overlapping 64-bit word that starts at each byte."""

    def __init__(self, raw: bytes) -> None:
        self.raw = raw
        self.bytes = np.frombuffer(raw, np.uint8)
        self._words: Words = np.ndarray((len(raw) - 7,), "<u8", raw, strides=(1,))

    def words(self, start: Indices, length: Indices) -> Words:
        """The first eight bytes of each span, padded with zeros."""
        return self._words[start] & _MASKS.take(length, mode="clip")

    def tokens(self, start: Indices, length: Indices) -> "Tokens":
        return Tokens(self, start, length, self.words(start, length))


def word(keyword: bytes) -> np.uint64:
    """The head of a token that starts with `keyword`."""
    return np.uint64(int.from_bytes(keyword[:8], "little"))


@dataclass(frozen=True)
class Tokens:
    """Spans of a text. `head` holds each one's first eight bytes, which for most names is all of it."""

    text: Text
    start: Indices
    length: Indices
    head: Words

    @staticmethod
    def join(text: Text, parts: Sequence["Tokens"]) -> "Tokens":
        none = np.empty(0, np.intp)
        fields = [(part.start, part.length, part.head) for part in [text.tokens(none, none), *parts]]
        return Tokens(text, *map(np.concatenate, zip(*fields, strict=True)))

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, which: Any) -> "Tokens":
        return Tokens(self.text, self.start[which], self.length[which], self.head[which])

    def raw(self, index: int) -> bytes:
        start = self.start[index]
        return self.text.raw[start : start + self.length[index]]

    def upper(self) -> Words:
        """The heads with ASCII letters in upper case."""
        letters = self.head.view(np.uint8)
        return (letters - ((letters >= ord("a")) & (letters <= ord("z"))) * np.uint8(32)).view(np.uint64)

    def spell(self, *keywords: bytes) -> Flags:
        """Which tokens are one of `keywords`, in any letter case. Keywords are upper case and fit a head."""
        return np.isin(self.upper(), [word(keyword) for keyword in keywords]) & (self.length <= 8)

    def hashes(self) -> Words:
        """Hashes whose high bits are the well-mixed ones."""
        hashes = self.head * _MIXER
        for which, skip in self._tails():
            tail = self.text.words(self.start[which] + skip, self.length[which] - skip)
            state = hashes[which]
            hashes[which] = (state ^ (state >> np.uint64(32)) ^ tail) * _MIXER
        return (hashes ^ (hashes >> np.uint64(32))) * _MIXER

    def equals(self, other: "Tokens") -> Flags:
        same = (self.head == other.head) & (self.length == other.length)
        for which, skip in self._tails(same):
            rest = self.length[which] - skip
            mine = self.text.words(self.start[which] + skip, rest)
            same[which[mine != self.text.words(other.start[which] + skip, rest)]] = False
        return same

    def _tails(self, among: Flags | bool = True) -> Iterator[tuple[Indices, int]]:
        """For each further eight bytes: the tokens that reach them, and their offset in a token."""
        skip = 8
        which = np.flatnonzero((self.length > skip) & among)
        while len(which):
            yield which, skip
            skip += 8
            which = which[self.length[which] > skip]

    def packed(self) -> bytes:
        """The tokens, each followed by a line feed."""
        pieces = []
        for first in range(0, len(self), _PACK_STEP):
            part = self[first : first + _PACK_STEP]
            size = part.length + 1
            ends = np.cumsum(size)
            piece = self.text.bytes[np.repeat(part.start + size - ends, size) + np.arange(ends[-1])]
            piece[ends - 1] = ord("\n")
            pieces.append(piece.tobytes())
        return b"".join(pieces)

    def names(self) -> Names:
        return Names(self.packed(), len(self))

    def refuse(self, bad: Flags, cause: str) -> None:
        """Raise a Refusal at the first bad token, if any; `{}` in `cause` stands for that token."""
        if bad.any():
            index = int(bad.argmax())
            raise Refusal(cause.format(quote(self.raw(index))), int(self.start[index]))
