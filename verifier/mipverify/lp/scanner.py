"""Cuts LP text into words and operators, which need no space between them."""

import re

import numpy as np
from numpy.typing import NDArray

from mipverify.errors import Refusal
from mipverify.model import Flags
from mipverify.tokens import Indices

Codes = NDArray[np.uint8]

MAX_WORD_BYTES = 4096

# The first three classes form runs; each character of the others stands alone.
SPACE, WORD, COMPARISON, SIGN, COLON, PRODUCT = range(6)

_OPERATORS = {COMPARISON: b"<>=", SIGN: b"+-", COLON: b":", PRODUCT: b"*^", SPACE: bytes(range(33))}
_CLASSES = bytes(next((key for key, codes in _OPERATORS.items() if c in codes), WORD) for c in range(256))
# Between brackets a name may hold operators, as in x[-1,a:b].
_SUBSCRIPTS = [
    re.compile(rb"\%b[^-+:*^\s<>=\%b\%b]*+[-+:*^][^\s<>=\%b\%b]*+\%b" % (left, left, right, left, right, right))
    for left, right in ((b"[", b"]"), (b"(", b")"))
]


def scan(chunk: bytes) -> tuple[Indices, Indices, Codes]:
    """Where each piece starts and stops, and its class. `chunk` must start and end with two spaces."""
    codes = np.frombuffer(chunk, np.uint8)
    classes = np.frombuffer(bytearray(chunk.translate(_CLASSES)), np.uint8)
    for subscript in _SUBSCRIPTS:
        for match in subscript.finditer(chunk):
            classes[match.start() : match.end()] = WORD
    cuts = np.flatnonzero(_boundaries(classes))
    words = np.flatnonzero(classes[cuts] == WORD)
    start = cuts[words]
    if (long := cuts[words + 1] - start > MAX_WORD_BYTES).any():
        raise Refusal(f"the word is longer than {MAX_WORD_BYTES} bytes", int(start[long.argmax()]))
    stop, signs = _numerals(codes, start[starts_number(codes[start])])
    if len(signs) or (classes[stop] == WORD).any():
        classes[signs] = WORD
        boundaries = _boundaries(classes)
        boundaries[stop] = True
        cuts = np.flatnonzero(boundaries)
    solid = np.flatnonzero(classes[cuts] != SPACE)
    return cuts[solid], cuts[solid + 1], classes[cuts[solid]]


def _boundaries(classes: Codes) -> Flags:
    boundaries = classes > COMPARISON
    boundaries[1:] |= classes[1:] != classes[:-1]
    return boundaries


def _is_digit(codes: Codes) -> Flags:
    return (codes >= ord("0")) & (codes <= ord("9"))


def starts_number(codes: Codes) -> Flags:
    return _is_digit(codes) | (codes == ord("."))


def _numerals(codes: Codes, start: Indices) -> tuple[Indices, Indices]:
    """Where the numerals from `start` stop, and where their exponents have a sign."""
    stop = _skip_digits(codes, start + 1)
    marked = np.flatnonzero(codes[stop] | 32 == ord("e"))
    after = stop[marked] + 1
    signed = (codes[after] == ord("+")) | (codes[after] == ord("-"))
    # What looks like a numeral after an exponent's sign is that exponent, and has none of its own.
    real = _is_digit(codes[after + signed]) & ~np.isin(start[marked] - 1, after[signed])
    stop[marked[real]] = _skip_digits(codes, (after + signed)[real])
    return stop, after[real & signed]


def _skip_digits(codes: Codes, position: Indices) -> Indices:
    moving = np.flatnonzero(starts_number(codes[position]))
    while len(moving):
        position[moving] += 1
        moving = moving[starts_number(codes[position[moving]])]
    return position
