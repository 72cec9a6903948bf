"""A problem in whole numbers only, as CP-SAT needs it: exactly where that can be done, else approximately."""

from dataclasses import dataclass, replace

import numpy as np

from mipagent.problem.problem import Problem, is_whole
from mipverify.model import Floats, Ints

# Row sums stay below this, well within both 64-bit integers and the whole numbers that floats hold exactly.
LARGEST_SUM = 2.0**52
WIDEST_DOMAIN = 1e9
GRID_POINTS = 1e5


@dataclass(frozen=True)
class IntegerForm:
    """A point y of `problem` stands for `y * grid`, with the objective value `y @ cost / cost_scale + offset`."""

    problem: Problem
    grid: Floats
    cost_scale: float
    exact: bool


def integer_form(problem: Problem, hint: Floats | None) -> IntegerForm:
    grid = _grid(problem, hint)
    center = np.clip(0.0 if hint is None else hint, problem.lower, problem.upper) / grid
    lower = np.ceil(np.maximum(problem.lower / grid, center - WIDEST_DOMAIN) - 1e-6)
    upper = np.maximum(np.floor(np.minimum(problem.upper / grid, center + WIDEST_DOMAIN) + 1e-6), lower)
    reach = np.maximum(np.maximum(np.abs(lower), np.abs(upper)), 1.0)
    values = problem.values * grid[problem.columns]
    scale, rows_exact = _scales(values, reach[problem.columns], problem.rows, problem.num_rows)
    scaled = values * scale[problem.rows]
    # A row gets the slack that rounding its coefficients and its finely gridded columns can use up.
    error = np.abs(scaled - np.rint(scaled)) * np.maximum(np.abs(center), 1.0)[problem.columns]
    slack = problem.row_sums(
        np.where(rows_exact[problem.rows], 0, error) + np.abs(scaled) * (grid < 1)[problem.columns] / 2
    )
    slack += 1e-7 * scale
    cost = problem.cost * grid
    cost_scale, cost_exact = _scales(cost, reach, np.zeros(len(cost), np.int32), 1)

    def side(sides: Floats, rows: Ints | slice, sign: int) -> Floats:
        return sign * np.floor(np.clip(sign * sides * scale[rows] + slack[rows], -2 * LARGEST_SUM, 2 * LARGEST_SUM))

    conditions = problem.conditions.copy()
    conditions["lower"] = side(conditions["lower"], conditions["row"], -1)
    conditions["upper"] = side(conditions["upper"], conditions["row"], 1)
    whole = replace(
        problem,
        cost=np.rint(cost * cost_scale),
        lower=lower,
        upper=upper,
        row_lower=side(problem.row_lower, slice(None), -1),
        row_upper=side(problem.row_upper, slice(None), 1),
        values=np.rint(scaled),
        conditions=conditions,
    )
    same_domains = problem.integer.all() and (lower == problem.lower).all() and (upper == problem.upper).all()
    return IntegerForm(whole, grid, float(cost_scale[0]), bool(same_domains and rows_exact.all() and cost_exact[0]))


def _grid(problem: Problem, hint: Floats | None) -> Floats:
    """The spacing of each column's values: 1 where that loses little, else a finer power of ten."""
    continuous = ~problem.integer
    odd_rows = problem.row_sums(~is_whole(problem.values)) > 0
    odd_rows |= ~is_whole(problem.row_lower) | ~is_whole(problem.row_upper)
    width = problem.upper - problem.lower
    delicate = (problem.row_lower == problem.row_upper)[problem.rows] | (width < 100)[problem.columns]
    odd = problem.column_sums(delicate & (odd_rows[problem.rows] | (np.abs(problem.values) != 1))) > 0
    if hint is not None:
        odd |= np.abs(hint - np.rint(hint)) > 1e-6
    if not (odd & continuous).any():
        return np.ones(problem.num_columns)
    return np.where(continuous, 10.0 ** np.floor(np.log10(np.clip(width, 1e-2, 100) / GRID_POINTS)), 1.0)


def _scales(values: Floats, reach: Floats, groups: Ints, count: int) -> tuple[Floats, np.ndarray]:
    """For each group, the least power of ten that makes its values whole, or else the most that is safe."""
    largest, sums = np.full(count, 1e-300), np.bincount(groups, np.abs(values) * reach, count)
    np.maximum.at(largest, groups, np.abs(values))
    safe = 10.0 ** np.floor(
        np.log10(np.minimum(LARGEST_SUM / np.maximum(sums, 1e-9), 1e10 / np.maximum(largest, 1e-9)))
    )
    scale, exact = safe.copy(), np.zeros(count, bool)
    for power in 10.0 ** np.arange(10):
        fits = ~exact & (power <= safe) & (np.bincount(groups, ~is_whole(values * power), count) == 0)
        scale[fits], exact[fits] = power, True
        values, groups = values[~exact[groups]], groups[~exact[groups]]
    return scale, exact
