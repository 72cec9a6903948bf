"""Reads an MPS file, section by section, into a Model."""

import re
from functools import cached_property

from mipverify.errors import Refusal, decode, quote
from mipverify.model import Indicator, Model
from mipverify.mps.bounds import Bounds
from mipverify.mps.columns import ColumnEntries, Columns
from mipverify.mps.lines import Lines
from mipverify.mps.rows import RowDeclarations, Rows
from mipverify.mps.sections import split_sections
from mipverify.mps.special import Sets, read_indicators
from mipverify.tokens import Text, Tokens

_MAXIMIZE = {b"MAX", b"MAXIMIZE", b"MAXIMISE", b"MAXIMUM"}
_MINIMIZE = {b"MIN", b"MINIMIZE", b"MINIMISE", b"MINIMUM"}
_PULP_MAXIMIZE = re.compile(rb"(?:\s*+\*.*\n)*?\s*+\*\s*SENSE:\s*max", re.IGNORECASE)


def parse_mps(raw: bytes, exact: bool) -> Model:
    """Read free format or, failing that, fixed format, which differs only in allowing spaces in names."""
    failures = []
    for fixed in (False, True):
        reader = _Reader(Text(raw), exact)
        try:
            return reader.read(fixed)
        except Refusal as refusal:
            failures.append(((reader.progress, refusal.offset or 0), refusal.with_traceback(None)))
    # The reading that came further is the one the author meant.
    raise max(failures, key=lambda failure: failure[0])[1]


class _Reader:
    """Each cached property closes the sections it is made from: lines that add to them are refused."""

    def __init__(self, text: Text, exact: bool) -> None:
        self._text, self._exact = text, exact
        self.progress = 0
        self._name = ""
        self._maximize: bool | None = None
        self._objective: Tokens | None = None
        self._declarations = RowDeclarations()
        self._sets = Sets()
        self._indicators: list[Indicator] = []

    @cached_property
    def _rows(self) -> Rows:
        return Rows(self._text, self._declarations, self._objective, self._exact)

    @cached_property
    def _entries(self) -> ColumnEntries:
        return ColumnEntries(self._text, self._rows, self._exact)

    @cached_property
    def _columns(self) -> Columns:
        return self._entries.finish()

    @cached_property
    def _bounds(self) -> Bounds:
        return Bounds(self._columns, self._exact)

    def read(self, fixed: bool) -> Model:
        for section, lines in split_sections(self._text, fixed):
            self._read_section(section, lines)
            self.progress += 1
        return self._model()

    def _read_section(self, section: bytes, lines: Lines) -> None:
        rows_open, columns_open = "_rows" not in vars(self), "_columns" not in vars(self)
        match section:
            case b"NAME" if len(lines) == 1 and not self._name:
                self._name = decode(b" ".join(lines.words(0)))
            case b"" | b"NAME":
                found = quote(b" ".join(lines.words(0)))
                raise Refusal(f"expected an MPS section such as ROWS, found {found}", lines.offset(0))
            case b"OBJSENSE" | b"OBJSENS":
                self._read_sense(lines)
            case b"OBJNAME" if rows_open:
                lines.expect(lines.without_comments(1).count == 1, "the name of the objective")
                self._objective = lines[:1].field(0)
            case b"ROWS" | b"LAZYCONS" | b"USERCUTS" if rows_open:
                self._declarations.read(lines)
            case b"COLUMNS" if columns_open:
                self._entries.read(lines)
            case b"RHS":
                self._rows.read_sides(lines)
            case b"RANGES":
                self._rows.read_ranges(lines)
            case b"BOUNDS":
                self._bounds.read(lines)
            case b"SOS" | b"SETS":
                self._sets.read(lines, self._columns.table)
            case b"INDICATORS":
                self._indicators += read_indicators(lines, self._rows, self._columns.table)
            case _:
                raise Refusal(f"section {decode(section)} is out of order", lines.offset(0))

    def _read_sense(self, lines: Lines) -> None:
        lines = lines.without_comments(1)
        for line in range(len(lines)):
            sense = b" ".join(lines.words(line))
            if sense.upper() not in _MAXIMIZE | _MINIMIZE:
                raise Refusal(f"expected MIN or MAX, found {quote(sense)}", lines.offset(line))
            maximize = sense.upper() in _MAXIMIZE
            if self._maximize not in (None, maximize):
                raise Refusal("the objective has two different senses", lines.offset(line))
            self._maximize = maximize

    def _model(self) -> Model:
        rows, columns, bounds = self._rows, self._columns, self._bounds
        lower, upper = bounds.finish()
        row_lower, row_upper = rows.sides()
        return Model(
            name=self._name,
            maximize=bool(_PULP_MAXIMIZE.match(self._text.raw)) if self._maximize is None else self._maximize,
            cost=columns.cost,
            offset=rows.offset(),
            lower=lower,
            upper=upper,
            integer=bounds.integer,
            semi=bounds.semi,
            row_lower=row_lower,
            row_upper=row_upper,
            starts=columns.starts,
            rows=columns.rows,
            values=columns.values,
            column_names=columns.table.tokens.names(),
            row_names=rows.table.tokens[rows.is_constraint].names(),
            indicators=tuple(self._indicators),
            sos=self._sets.finish(),
        )
