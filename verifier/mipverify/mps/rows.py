"""The ROWS, RHS and RANGES sections."""

from functools import cached_property
from typing import Any

import numpy as np

from mipverify.errors import Refusal, quote
from mipverify.model import Flags
from mipverify.mps.lines import Lines
from mipverify.mps.settings import Settings
from mipverify.numerals import Numbers, as_bounds, is_finite
from mipverify.table import Table, parse_numbers
from mipverify.tokens import Text, Tokens, Words, word

_TYPES = np.array([word(letter) for letter in (b"N", b"L", b"G", b"E")])


class RowDeclarations:
    """Collects the lines of ROWS."""

    def __init__(self) -> None:
        self.names: list[Tokens] = []
        self.types: list[Words] = [_TYPES[:0]]

    def read(self, lines: Lines) -> None:
        lines = lines.without_comments(2)
        lines.expect(lines.count == 2, "a row type and a name")
        types = lines.field(0)
        self.types.append(types.upper())
        types.refuse(~np.isin(self.types[-1], _TYPES), "{} is not a row type")
        self.names.append(lines.field(1))


class Rows:
    """All declared rows, the objective and other free rows included, with their sides."""

    def __init__(self, text: Text, declared: RowDeclarations, objective: Tokens | None, exact: bool) -> None:
        self.table = Table(Tokens.join(text, declared.names))
        self.table.refuse_duplicates("row {} is declared twice")
        self._types = np.concatenate(declared.types)
        self.is_constraint: Flags = self._types != word(b"N")
        self.objective = self._find_objective(objective)
        self._exact = exact
        self._sides = Settings(len(self._types), 0, exact, "row {} has two different right-hand sides")
        self._ranges = Settings(len(self._types), 0, exact, "row {} has two different ranges")

    def _find_objective(self, name: Tokens | None) -> int:
        """The objective's position, or -1 if there is none."""
        if name is None:
            return -1 if self.is_constraint.all() else int(self.is_constraint.argmin())
        found = self.table.require(name, "row")
        name.refuse(self.is_constraint[found], "the objective {} is not a row of type N")
        return int(found[0])

    @cached_property
    def constraint_index(self) -> Any:
        """For each declared row that is a constraint, its index in the model."""
        return np.cumsum(self.is_constraint, dtype=np.int32) - 1

    def read_sides(self, lines: Lines) -> None:
        self._read(lines, self._sides)

    def read_ranges(self, lines: Lines) -> None:
        self._read(lines, self._ranges)

    def _read(self, lines: Lines, settings: Settings) -> None:
        lines = lines.without_comments(2, self.table)
        lines.expect((lines.count >= 2) & (lines.count <= 5), "one or two pairs of a row and a number")
        _, names, numerals = lines.pairs(lines.count & 1)
        settings.set(self.table.require(names, "row"), parse_numbers(numerals, self._exact), names)

    def offset(self) -> Any:
        """The objective's constant, which the file states with the opposite sign."""
        if self.objective < 0:
            return 0 if self._exact else 0.0
        value = self._sides.values[[self.objective]]
        if not is_finite(value)[0]:
            raise Refusal(f"the constant of {quote(self.table.tokens.raw(self.objective))} is infinite")
        return 0 - value.item()

    def sides(self) -> tuple[Numbers, Numbers]:
        """The lower and upper sides of the constraints."""
        keep = self.is_constraint
        types, side = self._types[keep], as_bounds(self._sides.values[keep])
        lower = np.where(types == word(b"L"), -np.inf, side)
        upper = np.where(types == word(b"G"), np.inf, side)
        ranged = np.flatnonzero(self._ranges.given[keep] & is_finite(side))
        types, width = types[ranged], as_bounds(self._ranges.values[keep][ranged])
        down = (types == word(b"L")) | ((types == word(b"E")) & (width < 0))
        lower[ranged[down]] = side[ranged[down]] - np.abs(width[down])
        upper[ranged[~down]] = side[ranged[~down]] + np.abs(width[~down])
        return lower, upper
