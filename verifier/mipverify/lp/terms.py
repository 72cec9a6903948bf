"""Linear expressions, collected into a matrix."""

from dataclasses import dataclass

import numpy as np

from mipverify.errors import Refusal
from mipverify.lp.columns import Mentions
from mipverify.lp.lexemes import Lexemes
from mipverify.model import Flags, Ints
from mipverify.numerals import Numbers, filled, is_finite

EXPRESSION = rb"(?:(?:[dDzZ]n?+|[nN])(?:[DZ]n?+|N)*+)?+"


@dataclass(frozen=True)
class Matrix:
    """Expressions by columns, as in Model, and each one's constant."""

    starts: Ints
    rows: Ints
    values: Numbers
    constants: Numbers


class Terms:
    """Collects the terms of numbered expressions."""

    def __init__(self, mentions: Mentions, exact: bool) -> None:
        self._mentions, self._exact = mentions, exact
        none = np.empty(0, np.int32)
        self._entries = [(none, none, filled(0, 0, exact))]
        self._constants: list[tuple[Ints, Numbers]] = []

    def add(self, lexemes: Lexemes, inside: Flags, row_of: Ints) -> None:
        """Add the names and numbers that are `inside` an expression, each to its row."""
        numbers = np.flatnonzero(lexemes.are(b"dDzZ") & inside)
        values = lexemes.numbers(numbers, self._exact)
        lexemes.tokens[numbers].refuse(~is_finite(values), "the coefficient {} is infinite")
        factor = lexemes.are(b"n", numbers + 1)
        self._constants.append((row_of[numbers[~factor]], values[~factor]))
        coefficients = (1 - 2 * lexemes.negative).astype(values.dtype)
        coefficients[numbers[factor] + 1] = values[factor]
        names = np.flatnonzero(lexemes.are(b"nN") & inside)
        self._entries.append((row_of[names], self._mentions.add(lexemes.tokens[names]), coefficients[names]))

    def matrix(self, column_of: Ints, num_rows: int, num_columns: int) -> Matrix:
        """Terms of one column in one expression add up, and so do constants."""
        rows, mentions, values = map(np.concatenate, zip(*self._entries, strict=True))
        # Sorting (column, position) as one integer is several times faster than a stable argsort.
        keys = np.sort(column_of[mentions].astype(np.int64) << 32 | np.arange(len(rows)))
        columns, order = keys >> 32, keys & 0xFFFFFFFF
        rows, values = rows[order], values[order]
        constants = filled(num_rows, 0, self._exact)
        with np.errstate(over="ignore", invalid="ignore"):
            if (repeated := (rows[1:] == rows[:-1]) & (columns[1:] == columns[:-1])).any():
                firsts = np.flatnonzero(np.append(True, ~repeated))
                rows, columns, values = rows[firsts], columns[firsts], np.add.reduceat(values, firsts)
            for owners, amounts in self._constants:
                np.add.at(constants, owners, amounts)
        if not (is_finite(values).all() and is_finite(constants).all()):
            raise Refusal("the terms of an expression add up to infinity")
        keep = values != 0
        starts = np.searchsorted(columns[keep], np.arange(num_columns + 1))
        return Matrix(starts.astype(np.int32), rows[keep], values[keep], constants)
