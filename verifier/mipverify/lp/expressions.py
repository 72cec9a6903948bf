"""Linear expressions, parsed in batches into a matrix."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mipverify.errors import Refusal
from mipverify.lp.columns import NO_COLUMN, Columns
from mipverify.lp.grammar import NAME, NUMBER, SPACES, pattern, unexpected
from mipverify.model import Ints
from mipverify.numerals import Numbers, filled, is_finite, parse_numerals

_BATCH_BYTES = 1 << 18

# In a batch every expression starts with "=+", so that each term has a sign and "=" opens the next row.
_TERM = pattern(rf"([-+][-+\s]*+(?:{NUMBER})?+|=)\s*+({NAME})?+\s*+|[\s\S]++")
_BODY = rf"(?!(?i:nan)\b)(?:{NUMBER}\s*+(?:{NAME})?+|{NAME})\s*+"
_WELL_FORMED = pattern(rf"(?:[-+\s]*+{_BODY}(?:[-+][-+\s]*+{_BODY})*+)?+")
_NOT_NAMES = (b"nan", b"NaN", b"NAN", b"inf", b"Inf", b"INF", b"infinity", b"Infinity")


@dataclass(frozen=True)
class Matrix:
    """The expressions by columns, as in Model, and each one's constant."""

    starts: Ints
    rows: Ints
    values: Numbers
    constants: Numbers


class Expressions:
    """Collects spans of the text that each hold one expression."""

    def __init__(self, text: bytes, columns: Columns, exact: bool) -> None:
        self._text, self._columns, self._exact = text, columns, exact
        self._spans: list[tuple[int, int]] = []
        self._count = 0
        self._entries = [(np.empty(0, np.int32), np.empty(0, np.int32), filled(0, 0, exact))]

    def add(self, span: tuple[int, int]) -> None:
        self._spans.append(span)
        if span[1] - self._spans[0][0] > _BATCH_BYTES:
            self.flush()

    def flush(self) -> None:
        """Parse the expressions added so far, which declares their columns."""
        if not self._spans:
            return
        batch = b"=+" + b"=+".join([self._text[begin:end] or b"0" for begin, end in self._spans])
        pieces = _TERM.split(batch)
        factors, names = pieces[1::3], pieces[2::3]
        distinct = {factor: code for code, factor in enumerate(dict.fromkeys(factors))}
        codes = np.fromiter(map(distinct.__getitem__, factors), np.intp, len(factors))
        columns = np.fromiter(map(self._columns.index.__getitem__, names), np.int32, len(names))
        if None in distinct or any(name in self._columns.index for name in _NOT_NAMES):
            raise self._first_fault()
        opens = codes == distinct[b"="]
        only_sign = np.array([not factor.strip(b"+-" + SPACES) for factor in distinct])
        if (only_sign[codes] & (columns == NO_COLUMN)).any():
            raise self._first_fault()
        rows = np.cumsum(opens, dtype=np.int32) + (self._count - 1)
        values = self._coefficients(list(distinct), rows - self._count, codes)
        self._entries.append((rows[~opens], columns[~opens], values[codes[~opens]]))
        self._count += len(self._spans)
        self._spans = []

    def _coefficients(self, factors: list[bytes], spans: NDArray[Any], codes: NDArray[Any]) -> Numbers:
        """The value of each distinct factor. Term i has the factor `codes[i]` and lies in `spans[i]`."""

        def offset_of(code: int) -> int:
            begin, end = self._spans[spans[(codes == code).argmax()]]
            return max(begin, self._text.find(numerals[code], begin, end))

        numerals = [factor.lstrip(b"=+-" + SPACES) or b"1" for factor in factors]
        values = parse_numerals(numerals, self._exact, offset_of)
        if not (finite := is_finite(values)).all():
            raise Refusal("the coefficient is infinite", offset_of(int(finite.argmin())))
        minuses = [factor.removesuffix(n).count(b"-") for factor, n in zip(factors, numerals, strict=True)]
        return np.where(np.array(minuses) % 2, -values, values)

    def _first_fault(self) -> Refusal:
        for begin, end in self._spans:
            refuse_malformed(self._text, begin, end)
        return Refusal("infinity and NaN are valid neither as coefficients nor as names", self._spans[0][0])

    def finish(self) -> Matrix:
        """Terms of one column in one expression add up."""
        self.flush()
        rows, columns, values = map(np.concatenate, zip(*self._entries, strict=True))
        # Sorting (column, position) as one integer is several times faster than a stable argsort.
        order = np.sort(columns.astype(np.int64) << 32 | np.arange(len(rows))) & 0xFFFFFFFF
        rows, columns, values = rows[order], columns[order], values[order]
        firsts = np.flatnonzero((np.diff(rows, prepend=-1) != 0) | (np.diff(columns, prepend=-2) != 0))
        if len(firsts) < len(rows):
            with np.errstate(over="ignore", invalid="ignore"):
                rows, columns, values = rows[firsts], columns[firsts], np.add.reduceat(values, firsts)
            if not is_finite(values).all():
                raise Refusal("the terms of one column add up to infinity")
        constant = columns == NO_COLUMN
        constants = filled(self._count, 0, self._exact)
        constants[rows[constant]] = values[constant]
        keep = ~constant & (values != 0)
        starts = np.searchsorted(columns[keep], np.arange(len(self._columns) + 1, dtype=np.int32))
        return Matrix(starts.astype(np.int32), rows[keep], values[keep], constants)


def refuse_malformed(text: bytes, begin: int, end: int) -> None:
    """Raise a Refusal at the place where `text[begin:end]` stops being a linear expression, if it does."""
    good = _WELL_FORMED.match(text, begin, end)
    if good and good.end() < end:
        raise unexpected(text, good.end(), "a linear term or a comparison")
