"""The lexemes of a piece of LP text, each with a letter for its kind.

n name            d number          z number that ends its line or precedes a label
l `label:`        k `label::`       c comparison       e comparison before a z
A `->`            $ the end         x anything else

Signs are folded into the lexeme after them, whose letter they turn to upper case.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from mipverify.errors import Refusal, quote
from mipverify.lp.scanner import COLON, COMPARISON, SIGN, WORD, Codes, scan, starts_number
from mipverify.model import Flags
from mipverify.numerals import Numbers
from mipverify.table import parse_numbers
from mipverify.tokens import Indices, Text, Tokens, word

CHUNK_BYTES = 1 << 18

_UPPER_CASE = 32
_STATEMENT_END = re.compile(rb"[<>=][ \t]*+[-+]?+[ \t]*+[\d.]++[ \t]*+\n(?!\s*+->)")
_COMPARISONS = [word(each) for each in b"< <= =< > >= => = ==".split()]
_QUADRATIC = re.compile(rb"[\[^]|\*\s*+\S+\s*+\]")


@dataclass(frozen=True)
class Lexemes:
    """`kinds` ends in `$`, so that looking one lexeme ahead, or one before the first, is always safe."""

    tokens: Tokens
    kinds: Codes
    negative: Flags
    ends_line: Flags

    def __getitem__(self, which: Any) -> "Lexemes":
        return Lexemes(self.tokens[which], self.kinds[which], self.negative[which], self.ends_line[which])

    def are(self, letters: bytes, which: Any = slice(None)) -> Flags:
        kinds = self.kinds[which]
        return np.logical_or.reduce([kinds == letter for letter in letters])

    def numbers(self, which: Indices, exact: bool) -> Numbers:
        values = parse_numbers(self.tokens[which], exact)
        return np.where(self.negative[which], 0 - values, values)

    def holds(self, which: Indices, operator: bytes) -> Flags:
        """Which of these comparisons hold the character `operator`."""
        head = self.tokens.head[which]
        return (head & 0xFF == ord(operator)) | (head >> 8 == ord(operator))

    def require(self, grammar: re.Pattern[bytes], what: str) -> None:
        """`grammar` must match the kinds up to the first fault; its group `open` is a partial statement."""
        match = grammar.match(self.kinds.tobytes())
        assert match is not None, "a grammar matches the empty string"
        last = len(self.kinds) - 1
        if match.start("open") == last and self.kinds[last] == ord("$"):
            return
        if match.end() >= last:
            raise Refusal(f"expected {what}, found the section's end", int(self.tokens.start[last - 1]))
        raise unexpected(self.tokens.text.raw, int(self.tokens.start[match.end()]), what)


def unexpected(text: bytes, offset: int, what: str) -> Refusal:
    if _QUADRATIC.match(text, offset):
        return Refusal("quadratic terms are not supported", offset)
    found = text[offset : offset + 100].partition(b"\n")[0].strip()
    return Refusal(f"expected {what}, found {quote(found)}", offset)


def lex_chunks(text: Text, begin: int, end: int) -> Iterator[Lexemes]:
    """The lexemes of a section, in pieces that hold whole statements."""
    while begin < end:
        cut = _STATEMENT_END.search(text.raw, min(begin + CHUNK_BYTES, end), end)
        stop = cut.end() if cut else end
        yield lex(text, begin, stop)
        begin = stop


def lex(text: Text, begin: int, end: int) -> Lexemes:
    # The final character becomes the end marker.
    chunk, origin = b"  " + text.raw[begin:end] + b"\n$  ", begin - 2
    try:
        start, stop, classes = scan(chunk)
    except Refusal as refusal:
        raise Refusal(str(refusal), origin + (refusal.offset or 0)) from None
    codes = np.frombuffer(chunk, np.uint8)
    start, stop, classes = _join_labels(start, stop, classes)
    keep = np.flatnonzero(classes != SIGN)
    signed = np.diff(keep, prepend=-1) > 1
    negative = np.diff(np.cumsum(codes[start] == ord("-"), dtype=np.uint8)[keep], prepend=np.uint8(0)) & 1 > 0
    breaks = np.zeros(len(start), np.bool_)
    breaks[np.searchsorted(start, np.flatnonzero(codes == ord("\n"))) - 1] = True
    tokens = text.tokens(np.minimum(start[keep] + origin, end), (stop - start)[keep])
    lexemes = Lexemes(tokens, _kinds(tokens, classes[keep]), negative, breaks[keep])
    lexemes.kinds[signed] -= _UPPER_CASE
    return _mark_ends(_fold_colons(lexemes))


def _join_labels(start: Indices, stop: Indices, classes: Codes) -> tuple[Indices, Indices, Codes]:
    """Before a colon, pieces that touch are one name, such as `2nd-shift`."""
    loose = (classes == COLON) | (classes == COMPARISON)
    touches = np.append(False, (start[1:] == stop[:-1]) & ~loose[1:] & ~loose[:-1])
    last = np.flatnonzero((classes[1:] == COLON) & touches[:-1])
    if not len(last):
        return start, stop, classes
    run = np.cumsum(~touches)
    inner = touches & np.isin(run, run[last])
    classes[np.roll(inner, -1)] = WORD
    return start[~inner], stop[~np.roll(inner, -1)], classes[~inner]


def _kinds(tokens: Tokens, classes: Codes) -> Codes:
    initial = tokens.head.astype(np.uint8)
    kinds = np.full(len(tokens), ord("x"), np.uint8)
    kinds[(classes == WORD) & (initial != ord("[")) & (initial != ord("]")) & (initial != ord("("))] = ord("n")
    kinds[starts_number(initial)] = ord("d")
    kinds[classes == COLON] = ord(":")
    named = np.flatnonzero((initial | 32 == ord("i")) | (initial | 32 == ord("n")))
    special = tokens[named].spell(b"INF", b"INFINITY", b"NAN")
    kinds[named[special]] = ord("d")
    operators = np.flatnonzero(classes == COMPARISON)
    head = tokens.head[operators]
    kinds[operators[np.isin(head, _COMPARISONS)]] = ord("c")
    arrows = (head == word(b">")) & (tokens.text.bytes[tokens.start[operators] - 1] == ord("-"))
    kinds[operators[arrows]] = ord("a")
    kinds[-1] = ord("$")
    return kinds


def _fold_colons(lexemes: Lexemes) -> Lexemes:
    kinds = lexemes.kinds
    labels = np.flatnonzero(lexemes.are(b"nd")[:-1] & (kinds[1:] == ord(":")))
    if not len(labels):
        return lexemes
    double = labels[kinds[labels + 2] == ord(":")]
    kinds[labels], kinds[double] = ord("l"), ord("k")
    keep = np.ones(len(kinds), np.bool_)
    keep[labels + 1] = keep[double + 2] = False
    return lexemes[np.flatnonzero(keep)]


def _mark_ends(lexemes: Lexemes) -> Lexemes:
    kinds, following = lexemes.kinds, lexemes.kinds[1:]
    ends = (lexemes.ends_line[:-1] & (following != ord("A"))) | (following == ord("l"))
    final = np.flatnonzero(lexemes.are(b"dD")[:-1] & ends)
    kinds[final] += ord("z") - ord("d")
    kinds[final[kinds[final - 1] == ord("c")] - 1] = ord("e")
    return lexemes
