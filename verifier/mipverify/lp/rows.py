"""The constraint sections."""

import re

import numpy as np

from mipverify.lp.columns import Mentions
from mipverify.lp.domains import require_one_direction
from mipverify.lp.lexemes import Lexemes
from mipverify.lp.sets import SET, Sets
from mipverify.lp.terms import EXPRESSION, Terms
from mipverify.model import Indicator, Ints
from mipverify.names import Names
from mipverify.numerals import Numbers, as_bounds, filled, is_finite
from mipverify.table import Table
from mipverify.tokens import Indices, Text, Tokens

_LEFT = rb"l?+(?:ncdA)?+(?:[dDzZ]c)?+" + EXPRESSION
_ROWS = re.compile(rb"(?:%be[zZ]|%b)*+(?P<open>%b)" % (_LEFT, SET, _LEFT))


class Rows:
    """Collects statements of the form `label: switch = 1 -> number <= expression <= number`."""

    def __init__(self, text: Text, mentions: Mentions, exact: bool) -> None:
        self._text, self._mentions, self._exact = text, mentions, exact
        self.count = 0
        self.terms = Terms(mentions, exact)
        self.sets = Sets(mentions)
        self._labels: list[Tokens] = []
        self._labelled = [np.empty(0, np.int32)]
        self._lower, self._upper = [filled(0, 0, exact)], [filled(0, 0, exact)]
        self._indicators: list[tuple[int, int, int]] = []

    def read(self, lexemes: Lexemes) -> None:
        lexemes.require(_ROWS, "linear terms and then a comparison with one number")
        lexemes = self.sets.take(lexemes)
        closing, arrows = np.flatnonzero(lexemes.are(b"e")), np.flatnonzero(lexemes.are(b"A"))
        opening = np.flatnonzero(lexemes.are(b"c"))
        opening = opening[lexemes.are(b"dDzZ", opening - 1)]
        row_of = np.zeros(len(lexemes.kinds), np.int32)
        row_of[closing + 2] = 1
        row_of = np.cumsum(row_of, dtype=np.int32) + self.count
        inside = np.ones(len(row_of), np.bool_)
        inside[np.concatenate([closing + 1, opening - 1, arrows - 1, arrows - 3])] = False
        self.terms.add(lexemes, inside, row_of)
        self._add_sides(lexemes, closing, opening, row_of[opening] - self.count)
        if len(arrows):
            self._add_indicators(lexemes, arrows, row_of[arrows])
        labels = np.flatnonzero(lexemes.are(b"l"))
        self._labels.append(lexemes.tokens[labels])
        self._labelled.append(row_of[labels])
        self.count += len(closing)

    def _add_sides(self, lexemes: Lexemes, closing: Indices, opening: Indices, ranged: Ints) -> None:
        require_one_direction(lexemes, opening, closing[ranged])
        right = as_bounds(lexemes.numbers(closing + 1, self._exact))
        at_most, at_least = lexemes.holds(closing, b"<"), lexemes.holds(closing, b">")
        left = np.where(at_most, -np.inf, np.inf).astype(right.dtype)
        left[ranged] = as_bounds(lexemes.numbers(opening - 1, self._exact))
        self._lower.append(np.where(at_most, left, right))
        self._upper.append(np.where(at_least, left, right))

    def _add_indicators(self, lexemes: Lexemes, arrows: Indices, rows: Ints) -> None:
        values, switches = lexemes.numbers(arrows - 1, exact=False), lexemes.tokens[arrows - 3]
        bad = lexemes.holds(arrows - 2, b"<") | lexemes.holds(arrows - 2, b">") | ((values != 0) & (values != 1))
        switches.refuse(bad, "the indicator {} must be compared by = with 0 or 1")
        mentions = self._mentions.add(switches).tolist()
        self._indicators += zip(rows.tolist(), mentions, values.astype(int).tolist(), strict=True)

    def indicators(self, column_of: Ints) -> tuple[Indicator, ...]:
        return tuple(Indicator(row, int(column_of[mention]), on) for row, mention, on in self._indicators)

    def sides(self, constants: Numbers) -> tuple[Numbers, Numbers]:
        """The lower and upper sides, with each row's constant moved over."""
        lower, upper = np.concatenate(self._lower), np.concatenate(self._upper)
        for side in (lower, upper):
            moved = np.flatnonzero((constants != 0) & is_finite(side))
            side[moved] -= constants[moved]
        return lower, upper

    def names(self) -> Names:
        """A row without a label is named R and its number, with underscores until that name is free."""
        labels = Tokens.join(self._text, self._labels)
        Table(labels).refuse_duplicates("row {} is declared twice")
        if len(labels) == self.count:
            return labels.names()
        stated = labels.packed().split()
        names, taken = [b"R%d" % (row + 1) for row in range(self.count)], set(stated)
        for row, name in enumerate(names if taken else ()):
            while name in taken:
                names[row] = name = name + b"_"
        for row, label in zip(np.concatenate(self._labelled).tolist(), stated, strict=True):
            names[row] = label
        return Names(b"\n".join([*names, b""]), self.count)
