"""MathOpt's `ModelProto`, whose ids have gaps where something was deleted."""

from typing import Any

import numpy as np

from mipagent.api.sources.draft import Draft, unsupported


def draft_of(proto: Any) -> Draft:
    _refuse_nonlinear(proto)
    variables, rows, matrix = proto.variables, proto.linear_constraints, proto.linear_constraint_matrix
    column_of = {number: column for column, number in enumerate(variables.ids)}.__getitem__
    draft = Draft(
        name=proto.name,
        maximize=proto.objective.maximize,
        offset=proto.objective.offset,
        cost=[0.0] * len(variables.ids),
        lower=variables.lower_bounds,
        upper=variables.upper_bounds,
        integer=variables.integers,
        column_names=list(variables.names) or [""] * len(variables.ids),
        row_lower=list(rows.lower_bounds),
        row_upper=list(rows.upper_bounds),
        row_names=list(rows.names) or [""] * len(rows.ids),
        entry_rows=np.searchsorted(rows.ids, matrix.row_ids).tolist(),
        entry_columns=np.searchsorted(variables.ids, matrix.column_ids).tolist(),
        entry_values=list(matrix.coefficients),
    )
    costs = proto.objective.linear_coefficients
    draft.add_costs(map(column_of, costs.ids), costs.values)
    for _, each in sorted(proto.indicator_constraints.items()):
        # MathOpt ignores an indicator constraint whose variable was deleted.
        if each.HasField("indicator_id"):
            terms = each.expression
            draft.add_row(each.name, map(column_of, terms.ids), terms.values, each.lower_bound, each.upper_bound)
            draft.condition_last_row(column_of(each.indicator_id), int(not each.activate_on_zero))
    return draft


def _refuse_nonlinear(proto: Any) -> None:
    if proto.objective.quadratic_coefficients.coefficients:
        raise unsupported("the objective of", proto.name or "the model", "is quadratic")
    for part, parts, reason in (
        ("the objective", proto.auxiliary_objectives, "is a second one"),
        ("the constraint", proto.quadratic_constraints, "is quadratic"),
        ("the constraint", proto.second_order_cone_constraints, "is a cone"),
        ("the set", proto.sos1_constraints, "is over expressions"),
        ("the set", proto.sos2_constraints, "is over expressions"),
    ):
        for each in parts.values():
            raise unsupported(part, each.name, reason)
