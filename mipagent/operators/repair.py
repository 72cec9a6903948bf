"""Repair: neighborhood search that minimises the violation of a nearly feasible point."""

from dataclasses import dataclass

import numpy as np

from mipagent.operators.context import Context, Report
from mipagent.operators.lns import Engine, solve_part
from mipagent.operators.neighborhoods import Around, violation
from mipagent.operators.subproblem import subproblem
from mipagent.operators.workspace import Workspace
from mipagent.problem.reduction import elastic, identity
from mipagent.solvers.interface import Listener
from mipverify.model import Floats


@dataclass
class _Progress:
    x: Floats
    weights: Floats
    fewest: int
    failures: int = 0


def _progress(context: Context) -> _Progress:
    """This worker's point, replaced by the board's if that is nearer than its own has ever been."""
    near, problem = context.link.board()["near"], context.problem
    progress: _Progress | None = context.memory.get(_Progress)
    if progress is None or near["violated"] < progress.fewest:
        largest = np.full(problem.num_rows, 1e-9)
        np.maximum.at(largest, problem.rows, np.abs(problem.values))
        progress = context.memory[_Progress] = _Progress(near["x"], 1 / np.sqrt(largest), near["violated"])
    return progress


def repair(context: Context, engine: Engine, size: float, fixing: str = "integer") -> Report:
    """Rows that stay violated weigh ever more, until it pays to pass their violation on to their neighbours."""
    problem, progress = context.problem, _progress(context)
    violated = np.abs(problem.excess(progress.x)) > 1e-7
    touched = problem.column_sums(violated[problem.rows]) > 0
    neighbours = problem.row_sums(touched[problem.columns]) > 0
    soft = neighbours & (context.rng.random(problem.num_rows) < min(0.1 * progress.failures, 0.6))
    relaxed, x = elastic(problem, progress.x, progress.weights, soft)
    around = Around(context, relaxed, x, size, 0)
    sub = subproblem(around, Workspace(identity(relaxed)), violation(around), fixing)
    space, found = sub.space, [sub.project(x)]
    exhausted = solve_part(context, engine, space.problem, Listener(found.append), found[0])
    improved = space.problem.objective(found[-1]) < relaxed.objective(x) * (1 - 1e-6)
    progress.x = problem.snap(space.lift(found[-1])[: problem.num_columns])
    violated = np.abs(problem.excess(progress.x)) > 1e-6
    progress.fewest = min(progress.fewest, int(violated.sum()))
    progress.failures = 0 if improved else progress.failures + 1
    if not improved:
        progress.weights[violated] *= 1.5
    if not violated.any() or (improved and engine["solver"] == "cpsat"):
        context.offer(progress.x, rough=True)
    context.offer_near(progress.x)
    return Report(exhausted, note=f"{violated.sum()} rows violated")
