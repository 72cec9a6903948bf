"""The BOUNDS section."""

import numpy as np

from mipverify.model import Flags
from mipverify.mps.columns import Columns
from mipverify.mps.lines import Lines
from mipverify.mps.settings import Settings
from mipverify.numerals import Numbers, as_bounds, filled
from mipverify.table import parse_numbers
from mipverify.tokens import Indices, Words, word


def _is(types: Words, choices: bytes) -> Flags:
    return np.logical_or.reduce([types == word(choice) for choice in choices.split()])


class Bounds:
    """The domains of the columns."""

    def __init__(self, columns: Columns, exact: bool) -> None:
        size = len(columns.cost)
        self._columns, self._exact = columns, exact
        self._lower = Settings(size, 0, exact, "column {} has two different lower bounds")
        self._upper = Settings(size, np.inf, exact, "column {} has two different upper bounds")
        self.integer = columns.integer.copy()
        self.semi = np.zeros(size, np.bool_)

    def read(self, lines: Lines) -> None:
        lines = lines.without_comments(2, self._columns.table)
        lines.expect((lines.count >= 2) & (lines.count <= 4), "a bound type, a column and a number")
        types = lines.field(0).upper()
        lines.field(0).refuse(~_is(types, b"LO UP FX LI UI FR MI PL BV SC SI"), "{} is not a bound type")
        position = self._column_field(lines, _is(types, b"LO UP FX LI UI"))
        names = lines.field(position)
        columns = self._columns.table.require(names, "column")
        stated = np.flatnonzero(lines.count > position + 1)
        values = filled(len(lines), np.inf, self._exact)
        values[stated] = as_bounds(parse_numbers(lines[stated].field(position[stated] + 1), self._exact))

        binary = _is(types, b"BV")
        lower = np.where(_is(types, b"FR MI"), -np.inf, np.where(binary, 0, values))
        upper = np.where(_is(types, b"FR PL"), np.inf, np.where(binary, 1, values))
        which = np.flatnonzero(_is(types, b"LO LI FX FR MI BV"))
        self._lower.set(columns[which], lower[which], names[which])
        which = np.flatnonzero(~_is(types, b"LO LI MI"))
        self._upper.set(columns[which], upper[which], names[which])
        self.integer[columns[_is(types, b"LI UI BV SI")]] = True
        self.semi[columns[_is(types, b"SC SI")]] = True

    def _column_field(self, lines: Lines, needs_value: Flags) -> Indices:
        """Where each line names its column: field 2, or field 1 if the set name is left out."""
        position = np.where(lines.count == 4, 2, 1)
        three = np.flatnonzero((lines.count == 3) & ~needs_value)
        table, short = self._columns.table, lines[three]
        position[three] = 2
        unknown = np.flatnonzero(table.find(short.field(2)) < 0)
        position[three[unknown[table.find(short[unknown].field(1)) >= 0]]] = 1
        lines.expect(~needs_value | (lines.count > 2), "a bound type, a column and a number")
        return position

    def finish(self) -> tuple[Numbers, Numbers]:
        """The lower and upper bounds. A column between integer markers with no bound at all is binary."""
        lower, upper = self._lower.values, self._upper.values
        upper[self._columns.integer & ~self._lower.given & ~self._upper.given] = 1
        return lower, upper
