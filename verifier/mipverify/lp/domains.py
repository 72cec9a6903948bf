"""The sections that state the columns' domains: bounds, and lists of integer and semi-continuous columns."""

import re

import numpy as np

from mipverify.lp.columns import Mentions
from mipverify.lp.lexemes import Lexemes
from mipverify.model import Flags, Ints
from mipverify.numerals import Numbers, as_bounds, filled
from mipverify.tokens import Indices

_BOUNDS = re.compile(rb"(?:[dDzZ]cn(?:[ce][dDzZ])?+|n[ce][dDzZ]|nf)*+(?P<open>[dDzZ]c?|n[ce]?|)")
_LIST = re.compile(rb"n*+(?P<open>)")


class Domains:
    """Of two bounds on one side of a column the later counts, as in every solver."""

    def __init__(self, mentions: Mentions, exact: bool) -> None:
        self._mentions, self._exact = mentions, exact
        self._lower: list[tuple[Ints, Numbers]] = []
        self._upper: list[tuple[Ints, Numbers]] = []
        self._listed: list[tuple[str, Ints]] = []

    def read_bounds(self, lexemes: Lexemes) -> None:
        names = lexemes.are(b"n")
        second = np.flatnonzero(names[1:] & names[:-1] & ~lexemes.ends_line[:-1]) + 1
        lexemes.kinds[second[lexemes.tokens[second].spell(b"FREE")]] = ord("f")
        lexemes.require(_BOUNDS, "a bound such as 0 <= x <= 1, x >= 0 or x free")
        at = np.flatnonzero(lexemes.are(b"n"))
        free, left, right = lexemes.are(b"f", at + 1), lexemes.are(b"c", at - 1), lexemes.are(b"ce", at + 1)
        require_one_direction(lexemes, at[left & right] - 1, at[left & right] + 1)
        mentions = self._mentions.add(lexemes.tokens[at])
        for stated, default, opposite in ((self._lower, -np.inf, b"><"), (self._upper, np.inf, b"<>")):
            before = left & ~lexemes.holds(at - 1, opposite[:1])
            after = right & ~lexemes.holds(at + 1, opposite[1:])
            values = filled(len(at), default, self._exact)
            values[before | after] = lexemes.numbers(np.where(before, at - 2, at + 2)[before | after], self._exact)
            stated.append((mentions[before | after | free], as_bounds(values[before | after | free])))

    def read_list(self, kind: str, lexemes: Lexemes) -> None:
        lexemes.require(_LIST, "a column name")
        self._listed.append((kind, self._mentions.add(lexemes.tokens[:-1])))

    def flags(self, column_of: Ints, size: int, *kinds: str) -> Flags:
        flags = np.zeros(size, np.bool_)
        for kind, mentions in self._listed:
            flags[column_of[mentions]] |= kind in kinds
        return flags

    def bounds(self, column_of: Ints, size: int) -> tuple[Numbers, Numbers]:
        """A binary column keeps stated bounds that are tighter than 0 and 1."""
        lower, upper = filled(size, 0, self._exact), filled(size, np.inf, self._exact)
        for side, stated in ((lower, self._lower), (upper, self._upper)):
            for mentions, values in stated:
                side[column_of[mentions]] = values
        binary = self.flags(column_of, size, "binary")
        lower[binary & (lower < 0)] = 0
        upper[binary & (upper > 1)] = 1
        return lower, upper


def require_one_direction(lexemes: Lexemes, first: Indices, second: Indices) -> None:
    rising = lexemes.holds(first, b"<") & lexemes.holds(second, b"<")
    falling = lexemes.holds(first, b">") & lexemes.holds(second, b">")
    lexemes.tokens[second].refuse(~rising & ~falling, "a range needs <= twice or >= twice")
