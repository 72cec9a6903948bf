"""Judge an arm's vectors once its job is over."""

import dataclasses
from pathlib import Path
from typing import Any

import numpy as np

from mipagent.bench.trajectory import Incumbent
from mipverify import check
from mipverify.model import Floats, Model

NEAR_INTEGER = 1e-5
NEAR_ABSOLUTE = 1e-4
NEAR_RELATIVE = 1e-6


def judge_peer_vector(model: Model, x: Floats, time: float) -> Incumbent | None:
    """The incumbent that a peer's vector earns, or None if it is infeasible even as a near miss."""
    verdict = check(model, x)
    if verdict.feasible:
        return Incumbent(time, verdict.objective)
    if not np.isfinite(x).all() or (np.abs(x - np.round(x))[model.integer] > NEAR_INTEGER).any():
        return None
    verdict = check(_widened(model, x), x)
    return Incumbent(time, verdict.objective, "near_miss") if verdict.feasible else None


def _widened(model: Model, x: Floats) -> Model:
    """The model as a solver's own tolerances see it at `x`: integers unrounded, slack growing with size."""
    terms = np.abs(model.values * np.repeat(x, np.diff(model.starts)))
    row_slack = NEAR_ABSOLUTE + NEAR_RELATIVE * np.bincount(model.rows, terms, model.num_rows)
    column_slack = NEAR_ABSOLUTE + NEAR_RELATIVE * np.abs(x)
    integer = np.zeros_like(model.integer)
    integer[[indicator.column for indicator in model.indicators]] = True
    return dataclasses.replace(
        model,
        integer=integer,
        lower=model.lower - column_slack,
        upper=model.upper + column_slack,
        row_lower=model.row_lower - row_slack,
        row_upper=model.row_upper + row_slack,
    )


def scip_accepts(model_path: Path, solution_path: Path) -> bool | None:
    """SCIP's own verdict on a solution file, from its own readers; None if it cannot read the files."""
    import pyscipopt  # not at the top: `solve --baseline` loads this module and needs no solver in-process

    scip = pyscipopt.Model()
    scip.hideOutput()
    try:
        scip.readProblem(str(model_path))
        solution = scip.readSolFile(str(solution_path))
    except OSError:
        return None
    _fill_indicator_slacks(scip, solution)
    return bool(scip.checkSol(solution, printreason=False, original=True))


def _fill_indicator_slacks(scip: Any, solution: Any) -> None:
    """SCIP's reader adds a slack column to each indicator row, of which a solution file knows nothing."""
    for constraint in scip.getConss():
        # An indicator's first variable is its switch. While that is on, the slack stays zero.
        if constraint.getConshdlrName() == "indicator" and solution[scip.getConsVars(constraint)[0]] < 0.5:
            row = scip.getLinearConsIndicator(constraint)
            terms = zip(scip.getConsVals(row), scip.getConsVars(row), strict=True)
            activity = sum(value * solution[column] for value, column in terms)
            excess = max(activity - scip.getRhs(row), scip.getLhs(row) - activity, 0.0)
            scip.setSolVal(solution, scip.getSlackVarIndicator(constraint), excess)
