"""PuLP's `LpProblem`, in PuLP 3 and, from Python 3.12 on, PuLP 4."""

from collections.abc import Iterable
from typing import Any

import pulp

from mipagent.api.sources.draft import Draft, Source, not_a_model

PULP_4 = hasattr(pulp, "LpSolveStats")


def convert(model: Any) -> Source:
    if not isinstance(model, pulp.LpProblem):
        raise not_a_model(model)
    sets = _sets(model)
    # PuLP 3 leaves out a variable that occurs only in a set. Its hash is its identity; `==` makes a constraint.
    mentioned = [*model.variables(), *(variable for _, _, members in sets for variable in members)]
    variables = list({hash(variable): variable for variable in mentioned}.values())
    column_of = {hash(variable): column for column, variable in enumerate(variables)}.__getitem__

    def columns(members: Iterable[Any]) -> list[int]:
        return list(map(column_of, map(hash, members)))

    draft = Draft(model.name, model.sense == pulp.LpMaximize)
    for each in variables:
        draft.add_column(each.name or "", each.lowBound, each.upBound, each.cat == pulp.LpInteger)
    if (objective := model.objective) is not None:
        draft.offset = objective.constant
        draft.add_costs(columns(objective.keys()), objective.values())
    for row in model.constraints():
        draft.add_row(row.name or "", columns(row.keys()), row.values(), row.getLb(), row.getUb())
    for name, kind, members in sets:
        draft.add_sos(str(name), kind, columns(members), list(members.values()))
    return Source(draft.finish(), variables)


def _sets(model: Any) -> list[tuple[Any, int, dict[Any, float]]]:
    """Each set's name, kind, and weights by variable."""
    if not PULP_4:
        return [(name, kind, each) for kind, sets in ((1, model.sos1), (2, model.sos2)) for name, each in sets.items()]
    # PuLP 4 has no public way to read its sets back.
    variables = {variable.id: variable for variable in model.variables()} if model.has_sos() else {}
    return [
        (name or "", kind, {variables[number]: weight for number, weight in members})
        for kind, name, members in model._model.sos_export()
    ]
