"""Reads an LP file, section by section, into a Model."""

import re

import numpy as np

from mipverify.errors import Refusal, decode
from mipverify.lp.columns import Columns
from mipverify.lp.expressions import Expressions, refuse_malformed
from mipverify.lp.grammar import LABEL, pattern, skip_space
from mipverify.lp.rows import Rows
from mipverify.lp.sections import LISTS, blank_comments, split_sections
from mipverify.model import Model
from mipverify.numerals import filled

_LABEL = pattern(rf"{LABEL}\s*+")
_SEVERAL_OBJECTIVES = re.compile(rb"multi-objectives", re.IGNORECASE)
_PROBLEM_NAME = re.compile(rb"(?:\s*+\\.*\n)*?\s*+\\\s*+Problem name\s*+:(.*)", re.IGNORECASE)


def parse_lp(raw: bytes, exact: bool) -> Model:
    text, columns = blank_comments(raw), Columns()
    objective, rows = Expressions(text, columns, exact), Rows(text, columns, exact)
    maximize = False
    for kind, begin, end in split_sections(text, columns.index):
        if kind in ("min", "max"):
            maximize = kind == "max"
            objective.add(_objective_span(text, begin, end))
            objective.flush()
        elif kind == "bounds":
            columns.read_bounds(text, begin, end)
        elif kind in LISTS:
            columns.read_list(kind, text, begin, end)
        else:
            rows.read(begin, end)
    name = _PROBLEM_NAME.match(raw)
    return _model(decode(name[1].strip()) if name else "", maximize, objective, rows, columns, exact)


def _objective_span(text: bytes, begin: int, end: int) -> tuple[int, int]:
    begin = skip_space(text, begin, end)
    if _SEVERAL_OBJECTIVES.match(text, begin):
        raise Refusal("a second objective is not supported", begin)
    if label := _LABEL.match(text, begin, end):
        begin = label.end()
    if text.find(b"=", begin, end) >= 0:
        refuse_malformed(text, begin, end)
    return begin, end


def _model(
    name: str, maximize: bool, objective: Expressions, rows: Rows, columns: Columns, exact: bool
) -> Model:
    costs, matrix = objective.finish(), rows.expressions.finish()
    cost = filled(len(columns), 0, exact)
    cost[np.diff(costs.starts) > 0] = costs.values
    lower, upper = columns.bounds(exact)
    row_lower, row_upper = rows.sides(matrix.constants)
    return Model(
        name=name,
        maximize=maximize,
        cost=cost,
        offset=costs.constants.item(),
        lower=lower,
        upper=upper,
        integer=columns.flags("general", "binary"),
        semi=columns.flags("semi"),
        row_lower=row_lower,
        row_upper=row_upper,
        starts=matrix.starts,
        rows=matrix.rows,
        values=matrix.values,
        column_names=columns.names(),
        row_names=rows.names(),
        indicators=tuple(rows.indicators),
        sos=tuple(rows.sets),
    )
