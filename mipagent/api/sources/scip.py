"""PySCIPOpt's `Model`, as it was stated, even if it has been solved since."""

from functools import cached_property
from typing import Any

import pyscipopt

from mipagent.api.sources.draft import Draft, Source, not_a_model, unsupported


def convert(model: Any) -> Source:
    if not isinstance(model, pyscipopt.Model):
        raise not_a_model(model)
    return Source(_Reader(model).read().finish())


class _Reader:
    """SCIP states an indicator as a linear constraint with a slack column, which is left out here."""

    def __init__(self, scip: Any) -> None:
        self._scip, self._constraints = scip, scip.getConss(transformed=False)
        indicators = [each for each in self._constraints if each.getConshdlrName() == "indicator"]
        self._indicator_of = {scip.getLinearConsIndicator(each).ptr(): each for each in indicators}
        slacks = {scip.getSlackVarIndicator(each).ptr() for each in indicators}
        # SCIP lists its variables by type; their indices keep the order in which they were made.
        variables = sorted(scip.getVars(transformed=False), key=lambda variable: variable.getIndex())
        self._variables = [variable for variable in variables if variable.ptr() not in slacks]
        self._columns = {variable.ptr(): column for column, variable in enumerate(self._variables)}
        self._draft = Draft(scip.getProbName(), scip.getObjectiveSense() == "maximize", scip.getObjoffset())

    def read(self) -> Draft:
        for each in self._variables:
            integer = each.vtype() in ("BINARY", "INTEGER")
            self._draft.add_column(each.name, each.getLbOriginal(), each.getUbOriginal(), integer, each.getObj())
        for constraint in self._constraints:
            kind = constraint.getConshdlrName()
            if constraint.isLinearType():
                self._add_linear(constraint)
            elif kind in ("SOS1", "SOS2"):
                members = [self._literal(each, constraint) for each in self._scip.getConsVars(constraint)]
                if not all(positive for _, positive in members):
                    raise unsupported("the set", constraint.name, "has a negated member")
                self._draft.add_sos(constraint.name, int(kind[-1]), [column for column, _ in members])
            elif kind != "indicator":
                raise unsupported("the constraint", constraint.name, f"is of the type {kind}")
        return self._draft

    def _add_linear(self, constraint: Any) -> None:
        scip, indicator = self._scip, self._indicator_of.get(constraint.ptr())
        slack = indicator and scip.getSlackVarIndicator(indicator).ptr()
        columns, values, constant = [], [], 0.0
        for variable, value in zip(scip.getConsVars(constraint) or (), scip.getConsVals(constraint) or (), strict=True):
            if variable.ptr() != slack:
                column, positive = self._literal(variable, constraint)
                columns.append(column)
                values.append(value if positive else -value)
                constant += 0.0 if positive else value
        sides = scip.getLhs(constraint) - constant, scip.getRhs(constraint) - constant
        self._draft.add_row((indicator or constraint).name, columns, values, *sides)
        if indicator:
            column, positive = self._literal(scip.getConsVars(indicator)[0], indicator)
            self._draft.condition_last_row(column, int(positive))

    @cached_property
    def _negations(self) -> dict[str, list[int]]:
        """PySCIPOpt links a negated variable to its original by name alone."""
        named: dict[str, list[int]] = {}
        for column, variable in enumerate(self._variables):
            named.setdefault(f"{variable.name}_neg", []).append(column)
        return named

    def _literal(self, variable: Any, constraint: Any) -> tuple[int, bool]:
        """The column, and False where the variable stands for one minus it."""
        if (column := self._columns.get(variable.ptr())) is not None:
            return column, True
        originals = self._negations.get(variable.name, [])
        if variable.getStatus() != "NEGATED" or len(originals) != 1:
            reason = f"uses {variable.name!r}, an indicator's slack or the negation of an ambiguous name"
            raise unsupported("the constraint", constraint.name, reason)
        return originals[0], False
