"""What the verifier's tests and the reader experiments share."""

from dataclasses import replace
from pathlib import Path

import highspy
import numpy as np
import scipy.sparse

from mipverify import Model

SAMPLES = Path(__file__).parent / "samples"
SHARED = Path(__file__).parents[3] / "shared"

HIGHS_SMALLEST_COEFFICIENT = 1e-9

_ARRAYS = ("cost", "lower", "upper", "integer", "semi", "row_lower", "row_upper")


def matrix(model: Model) -> scipy.sparse.csc_array:
    shape = (model.num_rows, model.num_columns)
    return scipy.sparse.csc_array((model.values, model.rows, model.starts), shape=shape, copy=True)


def differences(ours: Model, theirs: Model) -> list[str]:
    """The fields in which two models differ."""
    different = [key for key in _ARRAYS if not np.array_equal(getattr(ours, key), getattr(theirs, key))]
    different += [k for k in ("maximize", "offset", "indicators", "sos") if getattr(ours, k) != getattr(theirs, k)]
    different += [k for k in ("column_names", "row_names") if [*getattr(ours, k)] != [*getattr(theirs, k)]]
    if matrix(ours).shape != matrix(theirs).shape or (matrix(ours) != matrix(theirs)).nnz:
        different.append("matrix")
    return different


def without_tiny_coefficients(model: Model) -> Model:
    """HiGHS drops them while reading; the verifier keeps them."""
    return replace(model, values=np.where(np.abs(model.values) > HIGHS_SMALLEST_COEFFICIENT, model.values, 0))


def quiet_highs() -> highspy.Highs:
    highs = highspy.Highs()
    highs.silent()
    highs.setOptionValue("threads", 1)
    return highs


def read_with_highs(path: Path) -> Model:
    highs = quiet_highs()
    assert highs.readModel(str(path)) != highspy.HighsStatus.kError
    lp, kinds = highs.getLp(), highspy.HighsVarType
    types = np.array([int(kind) for kind in lp.integrality_] or [0] * lp.num_col_)
    return Model(
        name=lp.model_name_,
        maximize=lp.sense_ == highspy.ObjSense.kMaximize,
        cost=np.array(lp.col_cost_),
        offset=lp.offset_,
        lower=np.array(lp.col_lower_),
        upper=np.array(lp.col_upper_),
        integer=np.isin(types, [int(kinds.kInteger), int(kinds.kSemiInteger)]),
        semi=np.isin(types, [int(kinds.kSemiContinuous), int(kinds.kSemiInteger)]),
        row_lower=np.array(lp.row_lower_),
        row_upper=np.array(lp.row_upper_),
        starts=np.array(lp.a_matrix_.start_, np.int32),
        rows=np.array(lp.a_matrix_.index_, np.int32),
        values=np.array(lp.a_matrix_.value_),
        column_names=lp.col_names_,
        row_names=lp.row_names_,
    )


def convert_with_highs(path: Path, target: Path) -> None:
    """HiGHS writes column names that are numbers as they are, which no LP reader can tell from constants."""
    highs = quiet_highs()
    highs.readModel(str(path))
    lp = highs.getLp()
    lp.col_names_ = [f"x{name}" if name[0] in "0123456789." else name for name in lp.col_names_]
    highs.passModel(lp)
    assert highs.writeModel(str(target)) != highspy.HighsStatus.kError
