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
    """A point y of `problem` stands for `y * grid`, with the objective value `y @ cost / cost_scale + offset`.

    It is `outer` if it relaxes the original problem, and `exact` if the two are the same.
    """

    problem: Problem
    grid: Floats
    cost_scale: float
    exact: bool
    outer: bool

    def bound(self, own: float) -> float:
        """What a bound on this form proves of the original."""
        return own / self.cost_scale + self.problem.offset if self.outer else -np.inf


def integer_form(problem: Problem, hint: Floats | None) -> IntegerForm:
    """Close to the problem around `hint`, for finding solutions."""
    grid = _grid(problem, hint)
    center = np.clip(0.0 if hint is None else hint, problem.lower, problem.upper) / grid
    lower = np.ceil(np.maximum(problem.lower / grid, center - WIDEST_DOMAIN) - 1e-6)
    upper = np.maximum(np.floor(np.minimum(problem.upper / grid, center + WIDEST_DOMAIN) + 1e-6), lower)
    fine = problem.row_sums(np.abs(problem.values) * np.where(grid < 1, grid, 0.0)[problem.columns])
    return _form(problem, grid, lower, upper, np.maximum(np.abs(center), 1.0), fine / 2 + 1e-7)[0]


def outer_form(problem: Problem, points: float) -> IntegerForm:
    """A relaxation of a problem whose columns are all bounded, for finding bounds.

    Shift all continuous columns of a solution by one random part of the grid's spacing, and round them down. On
    average that keeps the objective, so some shift does. A row moves by less than the spacing times the larger of
    its sums of positive and of negative coefficients. So with whole data, a row such as x - y <= 5 loses nothing.
    """
    continuous = ~problem.integer
    grid = np.where(continuous, _outer_spacing(problem, points), 1.0)
    lower, upper = np.floor(problem.lower / grid + 1e-9), np.ceil(problem.upper / grid - 1e-9)
    moves = problem.values * (grid * continuous)[problem.columns]
    most = np.maximum(problem.row_sums(np.maximum(moves, 0)), problem.row_sums(np.maximum(-moves, 0)))
    slack = np.where(most > 0, most - np.minimum(1e-6 * most, 1e-7), 1e-7)
    form, cost_error = _form(problem, grid, lower, upper, np.maximum(np.abs(lower), np.abs(upper)), slack)
    return replace(form, problem=replace(form.problem, offset=problem.offset - cost_error), outer=True)


def _outer_spacing(problem: Problem, points: float) -> float:
    """1 if that loses nothing, and else the power of ten that gives a typical column `points` values."""
    continuous = (~problem.integer)[problem.columns]
    touched = problem.row_sums(continuous) > 0
    data = problem.values[touched[problem.rows]], problem.row_lower[touched], problem.row_upper[touched]
    weights = (problem.row_sums(continuous * np.maximum(sign * problem.values, 0)) for sign in (1, -1))
    widths = (problem.upper - problem.lower)[~problem.integer & (problem.lower < problem.upper)]
    if not len(widths) or (all(is_whole(each).all() for each in data) and all((each <= 1).all() for each in weights)):
        return 1.0
    return float(10.0 ** np.floor(np.log10(np.median(widths) / points + 1e-9)))


def _form(
    problem: Problem, grid: Floats, lower: Floats, upper: Floats, size: Floats, slack: Floats
) -> tuple[IntegerForm, float]:
    """Each row gets `slack`, and what rounding its coefficients can use up in columns of that `size`.

    Also returns how far rounding the costs can move the objective.
    """
    reach = np.maximum(np.maximum(np.abs(lower), np.abs(upper)), 1.0)
    values = problem.values * grid[problem.columns]
    scale, rows_exact = _scales(values, reach[problem.columns], problem.rows, problem.num_rows)
    scaled = values * scale[problem.rows]
    error = np.abs(scaled - np.rint(scaled)) * size[problem.columns]
    slack = slack * scale + np.where(rows_exact, 0, problem.row_sums(error))
    cost = problem.cost * grid
    (cost_scale,), (cost_exact,) = _scales(cost, reach, np.zeros(len(cost), np.int32), 1)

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
    exact = bool(same_domains and rows_exact.all() and cost_exact)
    cost_error = 0.0 if cost_exact else float(np.abs(cost - whole.cost / cost_scale) @ size)
    return IntegerForm(whole, grid, float(cost_scale), exact, outer=exact), cost_error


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
