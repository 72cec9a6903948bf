"""Splits MPS text into lines of fields."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mipverify.errors import Refusal, quote
from mipverify.model import Flags
from mipverify.table import Table
from mipverify.tokens import Indices, Text, Tokens

CHUNK_BYTES = 1 << 19  # small enough that a chunk's arrays stay in the cache
MAX_LINE_BYTES = 1 << 16

# The name field that each character position of a fixed-format line belongs to, or 0.
_NAME_FIELD = np.zeros(49, np.int8)
_NAME_FIELD[4:12], _NAME_FIELD[14:22], _NAME_FIELD[39:47] = 1, 2, 3


@dataclass(frozen=True)
class Lines:
    """Line i has `count[i]` fields, the first of which is span `first[i]` of `start` and `length`."""

    text: Text
    start: Indices
    length: Indices
    first: Indices
    count: Indices

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, which: Any) -> "Lines":
        return Lines(self.text, self.start, self.length, self.first[which], self.count[which])

    def field(self, position: int | Indices) -> Tokens:
        return self._tokens(self.first + position)

    def _tokens(self, spans: Indices) -> Tokens:
        return self.text.tokens(self.start[spans], self.length[spans])

    def offset(self, line: int) -> int:
        return int(self.start[self.first[line]])

    def words(self, line: int) -> list[bytes]:
        spans = range(self.first[line], self.first[line] + self.count[line])
        return [self.text.raw[self.start[span] : self.start[span] + self.length[span]] for span in spans]

    def pairs(self, skip: int | Indices) -> tuple[Indices, Tokens, Tokens]:
        """The line, name and numeral of the one or two pairs after each line's first `skip` fields."""
        spans, line = self.first + skip, np.arange(len(self))
        if (double := self.count - skip == 4).any():
            line = np.repeat(line, double + 1)
            spans = spans[line]
            spans[1:] += 2 * (line[1:] == line[:-1])
        return line, self._tokens(spans), self._tokens(spans + 1)

    def without_comments(self, earliest: int, names: Table | None = None) -> "Lines":
        """Cut each line at a field from position `earliest` on that starts with $ or * and is no name."""
        initial = self.text.bytes[self.start]
        spans = np.flatnonzero((initial == ord("$")) | (initial == ord("*")))
        if not len(spans):
            return self
        if names is not None:
            spans = spans[names.find(self._tokens(spans)) < 0]
        cut = np.append(spans, len(self.start))[np.searchsorted(spans, self.first + earliest)]
        return replace(self, count=np.minimum(self.count, cut - self.first))

    def expect(self, good: Flags, shape: str) -> None:
        if not good.all():
            line = int(good.argmin())
            raise Refusal(f"expected {shape}, found {quote(b' '.join(self.words(line)))}", self.offset(line))


def split_lines(text: Text, fixed: bool) -> Iterator[Lines]:
    """Yield the lines that are neither blank nor comments, in chunks."""
    begin = 0
    while begin < len(text.raw):
        end = text.raw.rfind(b"\n", begin, begin + CHUNK_BYTES + MAX_LINE_BYTES) + 1
        if not end:
            raise _too_long(begin)
        yield _split_chunk(text, begin, end, fixed)
        begin = end


def _too_long(offset: int) -> Refusal:
    return Refusal(f"the line is longer than {MAX_LINE_BYTES} bytes", offset)


def _split_chunk(text: Text, begin: int, end: int, fixed: bool) -> Lines:
    chunk = text.bytes[begin:end]
    solid = np.zeros(len(chunk) + 1, np.bool_)
    np.greater(chunk, ord(" "), out=solid[1:])
    edges = np.flatnonzero(solid[1:] != solid[:-1]) + begin
    start, stop = edges[::2].copy(), edges[1::2]
    line_starts = np.append(begin, np.flatnonzero(chunk == ord("\n")) + (begin + 1))
    if (long := np.diff(line_starts) > MAX_LINE_BYTES).any():
        raise _too_long(int(line_starts[long.argmax()]))
    if fixed:
        start, stop = _join_spaced_names(start, stop, line_starts)
    length = stop - start
    firsts = np.searchsorted(start, line_starts)
    counts = np.diff(firsts)
    used = np.flatnonzero(counts)
    lines = Lines(text, start, length, firsts[used], counts[used])
    offsets = start[lines.first]
    comment = text.bytes[offsets] == ord("*")
    if comment.any():
        return lines[~(comment & ((offsets == line_starts[used]) | (length[lines.first] == 1)))]
    return lines


def _join_spaced_names(start: Indices, stop: Indices, line_starts: Indices) -> tuple[Indices, Indices]:
    """Merge neighbouring spans that lie within one name field of the fixed format."""
    origin = line_starts[np.searchsorted(line_starts, start, side="right") - 1]
    opens = _NAME_FIELD.take(start - origin, mode="clip")
    closes = _NAME_FIELD.take(stop - 1 - origin, mode="clip")
    continues = np.zeros(len(start), np.bool_)
    continues[1:] = (origin[1:] == origin[:-1]) & (opens[:-1] > 0) & (opens[:-1] == closes[1:])
    return start[~continues], stop[~np.roll(continues, -1)]
