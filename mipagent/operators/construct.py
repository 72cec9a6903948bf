"""Fix-and-propagate: a complete point from a wish for each column, with local search to mend what is left."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from mipagent.operators.context import Context, Report
from mipagent.operators.walk import Walker, walk_on
from mipagent.operators.workspace import Presolve, Workspace, workspace
from mipagent.problem.problem import Problem, violated_rows
from mipagent.solvers.propagator import Propagator
from mipverify.model import Floats, Ints

Order = NDArray[np.int64]


def fix_all(
    context: Context, problem: Problem, domain: Propagator, order: Order, target: Floats, attempts: int
) -> Floats:
    """Fix the integer columns in `order`, then the rest, and return the point with the fewest violated rows.

    Each new attempt starts with what went wrong: the columns that had no value left, or else, for each violated
    row, a move that helps it.
    """
    best, fewest, target = target, np.inf, target.copy()
    by_rows = context.rng.random() < 0.6
    for attempt in range(attempts):
        if attempt:
            domain.reset()
        first = domain.fix(order, target, force=True)
        domain.fix(np.flatnonzero(~problem.integer), target, force=True)
        x = domain.lower.copy()
        excess = problem.excess(x)
        if (violated := violated_rows(excess)) < fewest:
            best, fewest = x, violated
        if not len(first) or not violated:
            return x
        if by_rows:
            first, steps = _helpful_moves(context, problem, x, excess)
            target[first] = x[first] + steps
        order = np.concatenate([first, order])
    return best


def _helpful_moves(context: Context, problem: Problem, x: Floats, excess: Floats) -> tuple[Ints, Floats]:
    """For each violated row, a random integer column and the unit step of it that lessens the violation."""
    entries = context.rng.permutation(np.flatnonzero((np.abs(excess) > 1e-6)[problem.rows]))
    rows, columns = problem.rows[entries], problem.columns[entries]
    steps = -np.sign(problem.values[entries] * excess[rows])
    room = np.where(steps > 0, problem.upper[columns] - x[columns], x[columns] - problem.lower[columns])
    possible = np.flatnonzero(problem.integer[columns] & (room > 0))
    picked = possible[np.unique(rows[possible], return_index=True)[1]]
    return columns[picked], steps[picked]


def mend(context: Context, place: Workspace, x: Floats, style: Mapping[str, float], seconds: float) -> None:
    """Offer a constructed point, after a short walk that repairs it or drops what it does not need."""
    problem = place.problem
    walker = Walker(context, problem, style)
    walker.restart(x)
    walk_on(context, place.space, walker, seconds * (1 + len(problem.values) / 2e5), until_feasible=True)


def _loosest(problem: Problem) -> Floats:
    """For each column, the bound that fewer rows object to."""
    against_up, against_down = problem.locks()
    up = (against_up < against_down) | ((against_up == against_down) & (problem.cost < 0))
    return np.where(up, problem.upper, problem.lower)


def construct(
    context: Context,
    wish: str,
    attempts: int,
    style: Mapping[str, float],
    mend_seconds: float,
    presolve: Presolve = None,
) -> Report:
    """`wish` is "loosest" (the safest bound), "cheapest" (the best for the objective) or "greedy" (cheap ones up)."""
    place = workspace(context, presolve)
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
        order = order[np.argsort((problem.cost / np.maximum(np.diff(problem.starts), 1))[order], kind="stable")]
    order = order[np.argsort(~problem.binary[order], kind="stable")]
    target = np.where(problem.integer, target, np.where(problem.cost < 0, problem.upper, problem.lower))
    mend(
        context,
        place,
        fix_all(context, problem, place.propagator(), order, target, attempts),
        style,
        mend_seconds,
    )
    return Report()
