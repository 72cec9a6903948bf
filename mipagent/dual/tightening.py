"""Column bounds that hold for every solution better than a cutoff."""

from dataclasses import dataclass, replace

import numpy as np

from mipagent.problem.problem import Problem
from mipverify.model import Floats

ROUNDS = 12


@dataclass(frozen=True)
class Prices:
    """From an LP's duals: every solution x has an objective of at least `base + reduced_cost @ x`."""

    reduced_cost: Floats
    base: float


def tighten(problem: Problem, cutoff: float, prices: Prices | None = None) -> Problem:
    """Propagate the rows, the objective and the reduced costs, each step with a margin for rounding errors.

    Where nothing beats the cutoff, bounds meet rather than cross, so the result is only a superset.
    """
    rows = problem
    if cutoff < np.inf:
        rows = rows.with_row(problem.cost, -np.inf, cutoff - problem.offset)
        if prices is not None:
            rows = rows.with_row(prices.reduced_cost, -np.inf, cutoff - prices.base + 1e-6 * (1 + abs(cutoff)))
    lower, upper = problem.lower, problem.upper
    for _ in range(ROUNDS):
        before = lower, upper
        for sign, side in ((1.0, rows.row_upper), (-1.0, -rows.row_lower)):
            lower, upper = _implied(rows, sign * rows.values, side, lower, upper)
        if np.allclose(before, (lower, upper), rtol=1e-3, atol=1e-3):
            break
    return replace(problem, lower=lower, upper=upper)


def _implied(problem: Problem, values: Floats, side: Floats, lower: Floats, upper: Floats) -> tuple[Floats, Floats]:
    """What the rows `values @ x <= side` leave of each column's range."""
    rows, columns = problem.rows, problem.columns
    least = values * np.where(values > 0, lower[columns], upper[columns])
    infinite = np.isinf(least)
    least[infinite] = 0.0
    room = side - problem.row_sums(least) + 1e-9 * (1 + problem.row_sums(np.abs(least)))
    limit = (room[rows] + least) / values
    usable = (problem.row_sums(infinite)[rows] == infinite) & (np.abs(limit) < 1e12)
    new_lower, new_upper = lower.copy(), upper.copy()
    np.maximum.at(new_lower, columns[usable & (values < 0)], limit[usable & (values < 0)])
    np.minimum.at(new_upper, columns[usable & (values > 0)], limit[usable & (values > 0)])
    new_lower = np.minimum(np.where(problem.integer, np.ceil(new_lower - 1e-6), new_lower), upper)
    return new_lower, np.maximum(np.where(problem.integer, np.floor(new_upper + 1e-6), new_upper), new_lower)
