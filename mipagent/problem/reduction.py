"""Maps from a problem down to another one, and back."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from mipagent.problem.problem import Problem, offsets, spans
from mipverify.model import Flags, Floats


@dataclass(frozen=True)
class Reduction:
    """`problem` stands in for a parent problem, whose objective values it has, times `scale`.

    `lift` maps a point to the parent, and `project`, where there is one, maps a point of the parent down.
    Only if `keeps_bounds` is a bound or a status of `problem` also one of the parent.
    """

    problem: Problem
    lift: Callable[[Floats], Floats]
    project: Callable[[Floats], Floats] | None
    keeps_bounds: bool
    scale: float = 1.0


def identity(problem: Problem) -> Reduction:
    return Reduction(problem, lambda x: x, lambda x: x, keeps_bounds=True)


def restrict(problem: Problem, lower: Floats, upper: Floats) -> Reduction:
    """The problem within tighter bounds, less the columns that they fix and the rows that cannot bind.

    A row left without columns is dropped even if it is violated: lifted points still need their check.
    """
    free = np.flatnonzero(lower < upper)
    fixed = np.where(lower < upper, 0.0, lower)
    used = problem.activity(fixed)
    row_lower, row_upper = problem.sides(lower, upper)
    entries, starts = spans(problem.starts, free)
    conditions = problem.conditions[(lower < upper)[problem.conditions["column"]]]
    conditions["column"] = np.searchsorted(free, conditions["column"])
    conditions["lower"] -= used[conditions["row"]]
    conditions["upper"] -= used[conditions["row"]]
    smaller = Problem(
        cost=problem.cost[free],
        offset=problem.objective(fixed),
        lower=lower[free],
        upper=upper[free],
        integer=problem.integer[free],
        row_lower=row_lower - used,
        row_upper=row_upper - used,
        starts=starts,
        rows=problem.rows[entries],
        values=problem.values[entries],
        conditions=conditions,
    )

    def lift(x: Floats) -> Floats:
        whole = fixed.copy()
        whole[free] = x
        return whole

    return Reduction(
        without_idle_rows(_with_singletons_as_bounds(smaller)), lift, lambda x: x[free], keeps_bounds=False
    )


def _with_singletons_as_bounds(problem: Problem) -> Problem:
    """Most big-M rows have one continuous column left once their binary is fixed."""
    alone = (np.bincount(problem.rows, minlength=problem.num_rows) == 1)[problem.rows]
    entries = np.flatnonzero(alone & ~problem.integer[problem.columns])
    rows, columns, values = problem.rows[entries], problem.columns[entries], problem.values[entries]
    ends = problem.row_lower[rows] / values, problem.row_upper[rows] / values
    lower, upper = problem.lower.copy(), problem.upper.copy()
    np.maximum.at(lower, columns, np.minimum(*ends))
    np.minimum.at(upper, columns, np.maximum(*ends))
    return replace(problem, lower=np.minimum(lower, upper), upper=upper)


def without_idle_rows(problem: Problem) -> Problem:
    least, most = problem.activity_range()
    keep = (least < most) & ((least < problem.row_lower - 1e-9) | (most > problem.row_upper + 1e-9))
    keep[problem.conditions["row"]] = True
    renumbered = (np.cumsum(keep) - 1).astype(np.int32)
    entries = keep[problem.rows]
    conditions = problem.conditions.copy()
    conditions["row"] = renumbered[conditions["row"]]
    return replace(
        problem,
        row_lower=problem.row_lower[keep],
        row_upper=problem.row_upper[keep],
        starts=offsets(entries)[problem.starts],
        rows=renumbered[problem.rows[entries]],
        values=problem.values[entries],
        conditions=conditions,
    )


def with_tight_coefficients(problem: Problem) -> Problem:
    """The same integer points, and a tighter relaxation: no integer column counts for more than its row can exceed.

    That is the least big-M that the column bounds allow. It needs them finite, and leaves rows with two live sides.
    """
    least, most = problem.activity_range()
    above, below = most - problem.row_upper, problem.row_lower - least
    capped = below <= 0
    excess = np.maximum(np.where(capped, above, np.where(above <= 0, below, np.inf)), 1e-6)[problem.rows]
    surplus = np.maximum(np.abs(problem.values) - excess, 0) * problem.integer[problem.columns]
    # Next to nothing would be left of such an entry but rounding errors.
    surplus[surplus > 1e7 * excess] = 0.0
    cut = np.sign(problem.values) * surplus
    worst = np.where(
        (problem.values > 0) == capped[problem.rows], problem.upper[problem.columns], problem.lower[problem.columns]
    )
    shift = problem.row_sums(cut * worst)
    moved = problem.row_sums(surplus) > 0
    row_lower = np.where(moved & capped, -np.inf, problem.row_lower - shift)
    row_upper = np.where(moved & ~capped, np.inf, problem.row_upper - shift)
    return replace(problem, values=problem.values - cut, row_lower=row_lower, row_upper=row_upper)


def elastic(problem: Problem, x: Floats, soft: Flags) -> tuple[Problem, Floats]:
    """The problem of minimising the violation of the `soft` rows and of those that `x` violates.

    Slack columns follow the columns of `problem`. Also returns `x` with its slacks, which is feasible.
    """
    excess = problem.excess(x)
    above = np.flatnonzero((excess > 1e-7) | (soft & np.isfinite(problem.row_upper)))
    below = np.flatnonzero((excess < -1e-7) | (soft & np.isfinite(problem.row_lower)))
    rows, signs = np.concatenate([above, below]), np.repeat([-1.0, 1.0], [len(above), len(below)])
    relaxed = replace(problem, cost=np.zeros(problem.num_columns), offset=0.0).extended(
        (rows, problem.num_columns + np.arange(len(rows)), signs),
        cost=np.ones(len(rows)),
        lower=np.zeros(len(rows)),
        upper=np.full(len(rows), np.inf),
        integer=np.zeros(len(rows)),
    )
    return relaxed, np.concatenate([x, np.maximum(-signs * excess[rows], 0.0)])
