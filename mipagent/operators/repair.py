"""Repair: neighborhood search that minimises the violation of a point that is not yet a solution."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mipagent.operators.completion import as_solution
from mipagent.operators.context import Context, Report
from mipagent.operators.lns import Engine, solve_part
from mipagent.operators.neighborhoods import Around, any_groups, binding_graph, diffusion, value_window, violation
from mipagent.operators.subproblem import Subproblem, subproblem
from mipagent.operators.workspace import Workspace
from mipagent.problem.problem import Problem, violated_rows
from mipagent.problem.reduction import elastic, identity
from mipagent.solvers.interface import Listener
from mipverify.model import Flags, Floats

# Building an elastic problem costs more than a small sub-MIP, so each lasts for this many failures in a row.
FAILURES_PER_SOFTENING = 4


class _Progress:
    """A point of an elastic problem, and weights for the rows that its slack columns belong to."""

    def __init__(self, problem: Problem, x: Floats) -> None:
        self._problem = problem
        largest = np.full(problem.num_rows, 1e-9)
        np.maximum.at(largest, problem.rows, np.abs(problem.values))
        self._scale, self.weights = 1 / np.sqrt(largest), np.ones(problem.num_rows)
        self.fewest, self.failures = violated_rows(problem.excess(x)), 0
        self.soften(x, np.zeros(problem.num_rows, bool))

    def soften(self, x: Floats, soft: Flags) -> None:
        relaxed, self.x = elastic(self._problem, x, soft)
        self.place = Workspace(identity(relaxed))

    def slack_costs(self) -> Floats:
        return (self._scale * self.weights)[self.place.problem.rows[len(self._problem.values) :]]


def _progress(context: Context, from_empty: bool) -> _Progress:
    """This worker's point. Unless it began empty, the board's replaces it when that is nearer than it has been."""
    problem = context.problem
    progress: _Progress | None = context.memory.get(_Progress)
    if from_empty:
        progress = progress or _Progress(problem, problem.snap(np.zeros(problem.num_columns)))
    elif progress is None or context.link.board()["near"]["violated"] < progress.fewest:
        progress = _Progress(problem, context.link.board()["near"]["x"])
    context.memory[_Progress] = progress
    return progress


def _search(context: Context, engine: Engine, progress: _Progress, sub: Subproblem, cost: Floats) -> bool:
    """Move the point to the best of the sub-MIP under this cost. Returns whether that was searched to the end."""
    part, found = replace(sub.space.problem, cost=sub.project(cost)), [sub.project(progress.x)]
    exhausted = solve_part(context, engine, part, Listener(found.append), found[0])
    if (y := as_solution(part, part.snap(found[-1]))) is not None:
        progress.x = sub.space.lift(y)
    return exhausted


def _fixing(context: Context) -> str:
    """A few general integer columns among many binary ones are usually counts that follow from those."""
    problem = context.problem
    return "binary" if problem.binary.sum() > 0.9 * problem.integer.sum() and context.rng.random() < 0.7 else "integer"


def _rank(around: Around, *neighborhoods: Callable[[Around], Floats]) -> Floats:
    """The ranks of one of these neighborhoods at random or, where groupings are known, at times of their groups."""
    rng = around.context.rng
    if "groupings" in around.context.link.board() and rng.random() < 0.35:
        return any_groups(around)
    return neighborhoods[int(rng.integers(len(neighborhoods)))](around)


def economise(context: Context, engine: Engine, size: float, noise: float) -> Report:
    """Lower the cost of the point built up so far, with its violations held: a cheaper plan tends to leave room.

    `noise` adds random costs, in units of a typical one, which keeps the plan moving where no cheaper one is near.
    """
    problem, progress = context.problem, _progress(context, from_empty=True)
    relaxed = progress.place.problem
    paid = np.abs(problem.cost[problem.cost != 0])
    blur = noise * (np.median(paid) if len(paid) else 1.0) * problem.binary * context.rng.random(problem.num_columns)
    cost = np.pad(problem.cost + blur, (0, relaxed.num_columns - problem.num_columns))
    priced = relaxed.with_cost(cost)
    around = Around(context, priced, progress.x, size, 0)
    rank = _rank(around, diffusion, binding_graph, value_window)
    sub = subproblem(around, progress.place, rank, _fixing(context), held=np.flatnonzero(relaxed.cost))
    exhausted = _search(context, engine, progress, sub, cost)
    return Report(exhausted, note=f"cost {problem.objective(progress.x[: problem.num_columns]):.6g}")


def repair(
    context: Context, engine: Engine, size: float, from_empty: bool, softening: float, heaviest: float
) -> Report:
    """Rows that stay violated weigh ever more, until it pays to pass their violation on to other soft rows.

    With `heaviest` below 2, one violation is never traded for two. From the empty point, the soft rows are those
    that demand something. With `softening`, neighbours of the violated rows become soft too, more of them with each
    failure.
    """
    problem, progress = context.problem, _progress(context, from_empty)
    cost, before = np.concatenate([np.zeros(problem.num_columns), progress.slack_costs()]), progress.x
    around = Around(context, progress.place.problem, before, size, 0)
    rank = _rank(around, violation, violation, diffusion, diffusion, binding_graph)
    exhausted = _search(context, engine, progress, subproblem(around, progress.place, rank, _fixing(context)), cost)
    x, improved = progress.x[: problem.num_columns], cost @ progress.x < cost @ before - 1e-6
    excess = problem.excess(x)
    progress.fewest = min(progress.fewest, violated := violated_rows(excess))
    progress.failures = 0 if improved else progress.failures + 1
    if not violated:
        context.offer(x, rough=True)
    context.offer_near(x)
    if not improved:
        _press(context, progress, x, np.abs(excess) > 1e-6, softening, heaviest)
    return Report(exhausted, note=f"{violated} rows violated")


def _press(
    context: Context, progress: _Progress, x: Floats, violated: Flags, softening: float, heaviest: float
) -> None:
    problem = context.problem
    progress.weights[violated] *= 1 + 0.3 / max(violated.sum(), 1)
    progress.weights = np.minimum(progress.weights**0.99, heaviest)
    if softening and progress.failures % FAILURES_PER_SOFTENING == 0:
        touched = problem.column_sums(violated[problem.rows]) > 0
        neighbours = problem.row_sums(touched[problem.columns]) > 0
        progress.soften(
            x, neighbours & (context.rng.random(problem.num_rows) < min(softening * progress.failures, 0.6))
        )
