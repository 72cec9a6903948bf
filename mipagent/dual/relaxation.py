"""Relaxations that are valid by construction, and that take back what their optimum violates."""

from dataclasses import dataclass, replace

import numpy as np

from mipagent.problem.problem import Problem
from mipverify.model import Flags, Floats


@dataclass(frozen=True)
class Relaxation:
    """Leaves out the `dropped` rows and the integrality of the `continuous` columns."""

    dropped: Flags
    continuous: Flags

    def apply(self, problem: Problem) -> Problem:
        return replace(
            problem,
            row_lower=np.where(self.dropped, -np.inf, problem.row_lower),
            row_upper=np.where(self.dropped, np.inf, problem.row_upper),
            integer=problem.integer & ~self.continuous,
        )

    def restored(self, problem: Problem, points: list[Floats]) -> "Relaxation | None":
        """Without what any of these points makes use of; None if they use nothing."""
        violated = self.dropped & np.any([np.abs(problem.excess(x)) > 1e-6 for x in points], axis=0)
        fractional = self.continuous & problem.integer & np.any([np.abs(x - np.rint(x)) > 1e-6 for x in points], axis=0)
        if not violated.any() and not fractional.any():
            return None
        return Relaxation(self.dropped & ~violated, self.continuous & ~fractional)

    def describe(self) -> str:
        return f"with {self.dropped.sum()} rows dropped and {self.continuous.sum()} integer columns made continuous"


def with_sum(problem: Problem, rows: Flags) -> Problem:
    """With one more row: the sum of `rows`, each turned so that its finite side is the upper one."""
    weights = rows * np.where(np.isfinite(problem.row_upper), 1.0, -1.0 * np.isfinite(problem.row_lower))
    used = np.flatnonzero(weights)
    ends = weights[used] * problem.row_lower[used], weights[used] * problem.row_upper[used]
    coefficients = problem.column_sums(problem.values * weights[problem.rows])
    return problem.with_row(coefficients, np.minimum(*ends).sum(), np.maximum(*ends).sum())


def without_unbounded(problem: Problem) -> Problem | None:
    """Drops the rows of the columns with an infinite range, and fixes those at their cheaper end, if it is finite."""
    unbounded, cheapest = np.isinf(problem.upper - problem.lower), problem.cheapest_point()
    if np.isinf(cheapest).any():
        return None
    dropped = problem.row_sums(unbounded[problem.columns]) > 0
    return replace(
        Relaxation(dropped, np.zeros_like(unbounded)).apply(problem),
        lower=np.where(unbounded, cheapest, problem.lower),
        upper=np.where(unbounded, cheapest, problem.upper),
        conditions=problem.conditions[~dropped[problem.conditions["row"]]],
    )
