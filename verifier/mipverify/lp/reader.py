"""Reads an LP file, section by section, into a Model."""

import re

import numpy as np

from mipverify.errors import Refusal, decode
from mipverify.lp.columns import Mentions
from mipverify.lp.domains import Domains
from mipverify.lp.lexemes import Lexemes, lex, lex_chunks
from mipverify.lp.rows import Rows
from mipverify.lp.sections import LISTS, blank_comments, split_sections
from mipverify.lp.terms import EXPRESSION, Terms
from mipverify.model import Model
from mipverify.numerals import filled
from mipverify.tokens import Text

_OBJECTIVE = re.compile(rb"l?+%b(?P<open>)" % EXPRESSION)
_PROBLEM_NAME = re.compile(rb"(?:\s*+\\.*\n)*?\s*+\\\s*+Problem name\s*+:(.*)", re.IGNORECASE)


def parse_lp(raw: bytes, exact: bool) -> Model:
    name, text = _PROBLEM_NAME.match(raw), blank_comments(raw)
    if not text.isascii() and (offset := text.find("\N{NO-BREAK SPACE}".encode())) >= 0:
        raise Refusal("a no-break space may be a space or part of a name: replace it", offset)
    return _Reader(Text(text), exact).read(decode(name[1].strip()) if name else "")


class _Reader:
    def __init__(self, text: Text, exact: bool) -> None:
        self._text, self._exact = text, exact
        self._maximize = False
        self._mentions = Mentions(text)
        self._objective = Terms(self._mentions, exact)
        self._rows = Rows(text, self._mentions, exact)
        self._domains = Domains(self._mentions, exact)

    def read(self, name: str) -> Model:
        for kind, begin, end in split_sections(self._text.raw, self._mentions.includes):
            if kind in ("min", "max"):
                self._maximize = kind == "max"
                self._read_objective(lex(self._text, begin, end))
            elif kind in LISTS:
                self._domains.read_list(kind, lex(self._text, begin, end))
            else:
                for lexemes in lex_chunks(self._text, begin, end):
                    (self._domains.read_bounds if kind == "bounds" else self._rows.read)(lexemes)
        return self._model(name)

    def _read_objective(self, lexemes: Lexemes) -> None:
        lexemes.require(_OBJECTIVE, "a linear term or Subject To")
        size = len(lexemes.kinds)
        self._objective.add(lexemes, np.ones(size, np.bool_), np.zeros(size, np.int32))

    def _model(self, name: str) -> Model:
        column_of, names = self._mentions.resolve()
        rows, domains, size = self._rows, self._domains, len(names)
        costs, matrix = (
            self._objective.matrix(column_of, 1, size),
            rows.terms.matrix(column_of, rows.count, size),
        )
        cost = filled(size, 0, self._exact)
        cost[np.diff(costs.starts) > 0] = costs.values
        lower, upper = domains.bounds(column_of, size)
        row_lower, row_upper = rows.sides(matrix.constants)
        return Model(
            name=name,
            maximize=self._maximize,
            cost=cost,
            offset=costs.constants.item(),
            lower=lower,
            upper=upper,
            integer=domains.flags(column_of, size, "general", "binary"),
            semi=domains.flags(column_of, size, "semi"),
            row_lower=row_lower,
            row_upper=row_upper,
            starts=matrix.starts,
            rows=matrix.rows,
            values=matrix.values,
            column_names=names,
            row_names=rows.names(),
            indicators=rows.indicators(column_of),
            sos=rows.sets.finish(column_of),
        )
