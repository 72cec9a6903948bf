"""OR-Tools: `pywraplp.Solver`, `model_builder.Model` and their `MPModelProto`, MathOpt and CP-SAT."""

from typing import Any

from mipagent.api.sources import cpsat, mathopt
from mipagent.api.sources.draft import Draft, Source, not_a_model, unsupported


def convert(model: Any) -> Source:
    """Told apart by their methods, since importing each of OR-Tools' interfaces takes long."""
    if hasattr(model, "ExportModelToProto"):
        from ortools.linear_solver.linear_solver_pb2 import MPModelProto

        model.ExportModelToProto(proto := MPModelProto())
        draft = _draft(proto)
    elif hasattr(model, "export_to_proto"):
        draft = _draft(model.export_to_proto())
    elif hasattr(model, "general_constraint"):
        draft = _draft(model)
    elif hasattr(model, "export_model"):
        draft = mathopt.draft_of(model.export_model())
    elif hasattr(model, "add_bool_or"):
        draft = cpsat.draft_of(model.proto)
    else:
        raise not_a_model(model)
    return Source(draft.finish())


def _draft(proto: Any) -> Draft:
    if proto.quadratic_objective.coefficient:
        raise unsupported("the objective of", proto.name or "the model", "is quadratic")
    draft = Draft(proto.name, proto.maximize, proto.objective_offset)
    for each in proto.variable:
        draft.add_column(each.name, each.lower_bound, each.upper_bound, each.is_integer, each.objective_coefficient)

    def add(name: str, row: Any) -> None:
        draft.add_row(name, row.var_index, row.coefficient, row.lower_bound, row.upper_bound)

    for row in proto.constraint:
        add(row.name, row)
    for general in proto.general_constraint:
        kind = general.WhichOneof("general_constraint")
        if kind == "indicator_constraint":
            indicator = general.indicator_constraint
            add(general.name or indicator.constraint.name, indicator.constraint)
            draft.condition_last_row(indicator.var_index, indicator.var_value)
        elif kind == "sos_constraint":
            sos = general.sos_constraint
            draft.add_sos(general.name, sos.type + 1, sos.var_index, sos.weight)
        else:
            raise unsupported("the constraint", general.name, f"is of the type {kind}")
    return draft
