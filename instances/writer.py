"""Writes a generated model as MPS."""

from pathlib import Path

import highspy

from mipverify.model import Model


def write_mps(model: Model, path: Path) -> None:
    """Write to a path that ends in `.mps`. Raises OSError if that fails."""
    lp = highspy.HighsLp()
    lp.model_name_ = model.name
    lp.num_col_, lp.num_row_ = model.num_columns, model.num_rows
    lp.col_cost_, lp.col_lower_, lp.col_upper_ = model.cost, model.lower, model.upper
    lp.row_lower_, lp.row_upper_ = model.row_lower, model.row_upper
    lp.col_names_, lp.row_names_ = list(model.column_names), list(model.row_names)
    kinds = highspy.HighsVarType.kContinuous, highspy.HighsVarType.kInteger
    lp.integrality_ = [kinds[integer] for integer in model.integer.tolist()]
    lp.a_matrix_.start_, lp.a_matrix_.index_, lp.a_matrix_.value_ = model.starts, model.rows, model.values

    path.touch()  # HiGHS would not say why it cannot write.
    highs = highspy.Highs()
    highs.silent()
    if highspy.HighsStatus.kError in (highs.passModel(lp), highs.writeModel(str(path))):
        raise OSError(f"HiGHS could not write {path}")
