"""Fix-and-propagate: a complete point from a wish for each column, with local search to mend what is left."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from mipagent.operators.context import Context, Report
from mipagent.solvers.propagator import Propagator
from mipagent.operators.walk import Walker, walk_on
from mipagent.operators.workspace import Workspace, workspace
from mipagent.problem.problem import Problem
from mipverify.model import Floats

Order = NDArray[np.int64]


def fix_all(problem: Problem, domain: Propagator, order: Order, target: Floats, attempts: int) -> Floats:
    """Fix the integer columns in `order`, then the rest. Each new attempt starts with the columns that failed."""
    best, fewest = target, np.inf
    for attempt in range(attempts):
        if attempt:
            domain.reset()
        stuck = domain.fix(order, target, force=True)
        if len(stuck) < fewest:
            domain.fix(np.flatnonzero(~problem.integer), target, force=True)
            best, fewest = domain.lower.copy(), len(stuck)
        if not fewest:
            break
        order = np.concatenate([stuck, order])
    return best


def mend(context: Context, place: Workspace, x: Floats, style: Mapping[str, float], seconds: float) -> None:
    """Offer a constructed point, after a short walk that repairs it or drops what it does not need."""
    problem = place.problem
    mendable_by_lp = not problem.integer.all() and problem.violation(x) > 1e-7
    if mendable_by_lp and context.offer(place.space.lift(x)):
        return
    walker = Walker(context, problem, style)
    walker.restart(x)
    walk_on(context, place, walker, seconds * (1 + len(problem.values) / 2e5), until_feasible=True)


def _loosest(problem: Problem) -> Floats:
    """For each column, the bound that fewer rows object to."""
    rows, positive = problem.rows, problem.values > 0
    capped, floored = np.isfinite(problem.row_upper)[rows], np.isfinite(problem.row_lower)[rows]
    against_up = problem.column_sums(np.where(positive, capped, floored))
    against_down = problem.column_sums(np.where(positive, floored, capped))
    up = (against_up < against_down) | ((against_up == against_down) & (problem.cost < 0))
    return np.where(up, problem.upper, problem.lower)


def construct(
    context: Context, wish: str, style: Mapping[str, float], mend_seconds: float, presolved: bool = False
) -> Report:
    """`wish` is "loosest" (the safest bound), "cheapest" (the best for the objective) or "greedy" (cheap ones up)."""
    place = workspace(context, presolved)
    problem, rng = place.problem, context.rng
    order = np.flatnonzero(problem.integer)
    if (construct, wish) in place.kept:
        order = rng.permutation(order)
    place.kept[construct, wish] = True
    target = _loosest(problem)
    if wish == "cheapest":
        target = np.where(problem.cost == 0, target, np.where(problem.cost > 0, problem.lower, problem.upper))
        order = order[np.argsort(-np.abs(problem.cost[order]), kind="stable")]
    elif wish == "greedy":
        in_equation = problem.column_sums((problem.row_lower == problem.row_upper)[problem.rows]) > 0
        target = np.where(problem.binary & in_equation, 1.0, target)
        order = order[
            np.argsort((problem.cost / np.maximum(np.diff(problem.starts), 1))[order], kind="stable")
        ]
    order = order[np.argsort(~problem.binary[order], kind="stable")]
    target = np.where(problem.integer, target, np.where(problem.cost < 0, problem.upper, problem.lower))
    mend(context, place, fix_all(problem, place.propagator(), order, target, attempts=3), style, mend_seconds)
    return Report()
