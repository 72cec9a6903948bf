"""highspy's `Highs`, `HighsModel` and `HighsLp`."""

from typing import Any

import highspy
import numpy as np

from mipagent.api.sources.draft import Draft, Source, not_a_model, unsupported

_KIND = highspy.HighsVarType


def convert(model: Any) -> Source:
    lp = _linear_part(model)
    count, height, matrix = lp.num_col_, lp.num_row_, lp.a_matrix_
    kinds = np.array(list(map(int, lp.integrality_)) or [0] * count)
    starts = np.array(matrix.start_)
    outer, inner = np.repeat(np.arange(len(starts) - 1), np.diff(starts)), matrix.index_[: starts[-1]]
    by_column = matrix.format_ == highspy.MatrixFormat.kColwise
    draft = Draft(
        name=lp.model_name_,
        maximize=lp.sense_ == highspy.ObjSense.kMaximize,
        offset=lp.offset_,
        cost=lp.col_cost_,
        lower=lp.col_lower_,
        upper=lp.col_upper_,
        integer=np.isin(kinds, [int(_KIND.kInteger), int(_KIND.kSemiInteger)]),
        semi=np.isin(kinds, [int(_KIND.kSemiContinuous), int(_KIND.kSemiInteger)]),
        column_names=(lp.col_names_ + [""] * count)[:count],
        row_lower=lp.row_lower_,
        row_upper=lp.row_upper_,
        row_names=(lp.row_names_ + [""] * height)[:height],
        entry_rows=inner if by_column else outer,
        entry_columns=outer if by_column else inner,
        entry_values=matrix.value_[: starts[-1]],
    )
    return Source(draft.finish())


def _linear_part(model: Any) -> Any:
    if isinstance(model, highspy._core._Highs):
        if model.getNumLinearObjectives():
            raise unsupported("the model", model.getLp().model_name_, "has a list of objectives")
        model = model.getModel()
    if isinstance(model, highspy.HighsModel):
        if any(model.hessian_.value_):
            raise unsupported("the objective of", model.lp_.model_name_ or "the model", "is quadratic")
        model = model.lp_
    if not isinstance(model, highspy.HighsLp):
        raise not_a_model(model)
    return model
