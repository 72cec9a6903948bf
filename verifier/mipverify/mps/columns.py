"""The COLUMNS section."""

from dataclasses import dataclass

import numpy as np

from mipverify.model import Flags, Ints
from mipverify.mps.lines import Lines
from mipverify.mps.rows import Rows
from mipverify.numerals import Numbers, filled, is_finite
from mipverify.table import Table, parse_numbers
from mipverify.tokens import Indices, Text, Tokens, word


@dataclass(frozen=True)
class Columns:
    """The finished section."""

    table: Table
    integer: Flags
    cost: Numbers
    starts: Ints
    rows: Ints
    values: Numbers


class ColumnEntries:
    """Collects the lines of COLUMNS."""

    def __init__(self, text: Text, rows: Rows, exact: bool) -> None:
        self._text, self._rows, self._exact = text, rows, exact
        self._count = 0
        self._stored = 0
        self._in_marker = False
        self._last_name: Tokens | None = None
        # For each row, the last column of an earlier chunk that had an entry in it.
        self._last_column = np.full(len(rows.table.tokens), -1, np.int32)
        self._names: list[Tokens] = []
        self._integer = [np.empty(0, np.bool_)]
        self._starts: list[Indices] = []
        self._entry_rows = [np.empty(0, np.int32)]
        self._values = [filled(0, 0, exact)]
        self._costs: list[tuple[Indices, Numbers]] = []

    def read(self, lines: Lines) -> None:
        lines, integer = self._strip_markers(lines.without_comments(3, self._rows.table))
        if not len(lines):
            return
        lines.expect((lines.count == 3) | (lines.count == 5), "a column and pairs of a row and a number")
        line, row_names, numerals = lines.pairs(1)
        opens = self._open_columns(lines.field(0), integer)
        columns = (np.cumsum(opens) + (self._count - 1))[line]
        rows = self._rows.table.require(row_names, "row")
        values = parse_numbers(numerals, self._exact)
        numerals.refuse(~is_finite(values), "the coefficient {} is infinite")
        self._refuse_repeats(columns, rows, row_names)
        self._store(columns, rows, values)

    def _strip_markers(self, lines: Lines) -> tuple[Lines, Flags]:
        """The lines that are not markers, and which of them lie between integer markers."""
        lines.expect(lines.count >= 3, "a column, a row and a number")
        is_marker = lines.field(1).head == word(b"'MARKER'")
        if not is_marker.any():
            return lines, np.full(len(lines), self._in_marker)
        kinds = lines[is_marker].field(2)
        opens = kinds.upper() == word(b"'INTORG'")
        kinds.refuse(~opens & (kinds.upper() != word(b"'INTEND'")), "the marker {} is not supported")
        state = np.append(self._in_marker, opens)
        self._in_marker = bool(state[-1])
        return lines[~is_marker], state[np.cumsum(is_marker)][~is_marker]

    def _open_columns(self, names: Tokens, integer: Flags) -> Flags:
        """Record the columns that start on these lines, and return the lines that start one."""
        continued = self._last_name is not None and self._last_name.equals(names[:1])[0]
        opens = ~np.append(continued, names[1:].equals(names[:-1]))
        self._last_name = names[[-1]]
        which = np.flatnonzero(opens)
        self._names.append(names[which])
        self._integer.append(integer[which])
        return opens

    def _refuse_repeats(self, columns: Indices, rows: Indices, names: Tokens) -> None:
        repeated = self._last_column[rows] == columns
        self._last_column[rows] = columns
        keys = columns * len(self._last_column) + rows
        if not np.diff(np.sort(keys)).all():
            order = np.argsort(keys, kind="stable")
            repeated[order[1:][np.diff(keys[order]) == 0]] = True
        names.refuse(repeated, "the column has two entries in row {}")

    def _store(self, columns: Indices, rows: Indices, values: Numbers) -> None:
        costs = np.flatnonzero(rows == self._rows.objective)
        self._costs.append((columns[costs], values[costs]))
        keep = np.flatnonzero(self._rows.is_constraint[rows] & (values != 0))
        self._entry_rows.append(self._rows.constraint_index[rows[keep]])
        self._values.append(values[keep])
        count = int(columns[-1]) + 1
        self._starts.append(np.searchsorted(columns[keep], np.arange(self._count, count)) + self._stored)
        self._count = count
        self._stored += len(keep)

    def finish(self) -> Columns:
        table = Table(Tokens.join(self._text, self._names))
        table.refuse_duplicates("column {} is declared twice: the lines of a column must be adjacent")
        cost = filled(self._count, 0, self._exact)
        for columns, values in self._costs:
            cost[columns] = values
        starts = np.concatenate([*self._starts, [self._stored]]).astype(np.int32)
        rows, values = np.concatenate(self._entry_rows), np.concatenate(self._values)
        return Columns(table, np.concatenate(self._integer), cost, starts, rows, values)
