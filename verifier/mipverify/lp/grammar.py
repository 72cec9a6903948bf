"""The words of the LP format, as patterns. Quantifiers are possessive, so that matching stays linear."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from mipverify.errors import Refusal, quote
from mipverify.numerals import Numbers, parse_numerals

_LETTER = r"[^\x00-\x20<>=:+\-*^\[\]()]"
# Between brackets a name may hold operators too, as in Gurobi's x[-1,a:b].
_REST = rf"(?:{_LETTER}++|\[[^\s\[\]<>=]*+\]|\([^\s()<>=]*+\)|[()\[\]])"
NAME = rf"(?![\d.\[\]]){_REST}++"
NUMBER = r"(?:\d++\.?+\d*+|\.\d++)(?:[eE][+-]?+\d++)?+"
VALUE = rf"(?:[+-]\s*+)?+(?:{NUMBER}|(?i:inf(?:inity)?+|nan)(?!{_REST}))"
SENSE = r"(?:<=?+|>=?+|=[<>=]?+)"
LABEL = rf"(?>(?:{_REST}|[-+*^])++)[ \t]*+:(?!:)"

SPACES = b" \t\n\v\f"
_SPACE = re.compile(rb"\s*+")
_QUADRATIC = re.compile(rb"[-+\s]*+(?:[\[^]|\*\s*+\S+\s*+\])")
_NAN = re.compile(rb"[-+\s]*+nan\b", re.IGNORECASE)


def pattern(source: str) -> re.Pattern[bytes]:
    return re.compile(source.encode())


def statements(text: bytes, begin: int, end: int, form: re.Pattern[bytes], what: str) -> Iterator[Any]:
    """The matches of `form` that together cover `text[begin:end]`. Each must take its trailing space."""
    position = skip_space(text, begin, end)
    while position < end:
        match = form.match(text, position, end)
        if match is None or match.end() == position:
            raise unexpected(text, position, what)
        yield match
        position = match.end()


def skip_space(text: bytes, begin: int, end: int) -> int:
    space = _SPACE.match(text, begin, end)
    return space.end() if space else begin


def unexpected(text: bytes, offset: int, what: str) -> Refusal:
    if _QUADRATIC.match(text, offset):
        return Refusal("quadratic terms are not supported", offset)
    if _NAN.match(text, offset):
        return Refusal("NaN is not a valid number", offset)
    found = text[offset : offset + 100].partition(b"\n")[0].strip()
    return Refusal(f"expected {what}, found {quote(found)}", offset)


def parse_values(numerals: list[bytes], exact: bool, offset_of: Callable[[int], int]) -> Numbers:
    """Convert matches of VALUE, whose sign may stand apart."""
    joined = b",".join(numerals).translate(None, SPACES)
    return parse_numerals(joined.split(b",") if numerals else [], exact, offset_of)
