"""From what an operator returned, a set of columns or a point, to solutions for the verifier."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mipagent.operators.completion import as_solution
from mipagent.operators.context import Context, Report
from mipagent.operators.lns import Engine, solve_part
from mipagent.problem.problem import Problem
from mipagent.problem.reduction import restrict
from mipagent.sandbox.box import Fault
from mipagent.solvers.interface import Listener
from mipverify.model import Flags, Floats

ROWS_NAMED = 6


def search_columns(context: Context, engine: Engine, x: Floats, free: Flags, fix_continuous: bool) -> Report:
    problem = context.problem
    if free.shape != x.shape or free.dtype != bool or not free.any():
        raise Fault("invalid", "the neighborhood frees no column")
    fixed = ~free & (problem.integer | fix_continuous)
    scope = hashlib.blake2b(np.where(fixed, x, np.inf).tobytes(), digest_size=6).hexdigest()
    searched = context.memory.setdefault(search_columns, set())
    if scope in searched:
        return Report(exhausted=True, scope=scope, note="searched before")
    space = restrict(problem, *problem.held(x, fixed))
    assert space.project is not None
    rough = fix_continuous or engine["solver"] == "cpsat"
    listener = Listener(lambda y: context.offer(space.lift(y), rough, role="current"))
    exhausted = solve_part(context, engine, space.problem, listener, space.project(x))
    if exhausted:
        searched.add(scope)
    note = f"{space.problem.integer.sum()} integer of {space.problem.num_columns} columns"
    return Report(exhausted, scope, note=note)


def take_point(context: Context, engine: Engine, point: Floats, row_names: Sequence[str]) -> Report:
    """Complete a point whose open columns are NaN. Raises `Fault` if it cannot be made a solution."""
    problem = context.problem
    if point.shape != (problem.num_columns,) or point.dtype != np.float64 or np.isinf(point).any():
        raise Fault("invalid", f"a point needs {problem.num_columns} finite or NaN values; got {point.shape}")
    given = ~np.isnan(point)
    x = problem.snap(np.where(given, point, 0.0))
    lower, upper = problem.held(x, given & problem.integer)
    excess = _unavoidable_excess(problem, lower, upper)
    if given[problem.integer].all():
        # Where the integer columns alone break a row, no LP can help.
        if (solved := as_solution(problem, x, (lambda x: x) if excess.any() else None)) is not None:
            context.offer(solved, rough=solved is x)
            return Report(note=f"a solution of value {problem.objective(solved):.10g} (minimised)")
        context.offer_near(x)
        raise Fault("invalid", _violations(excess if excess.any() else problem.excess(x), row_names))
    if excess.any():
        raise Fault("invalid", _violations(excess, row_names))
    return _fill_in(context, engine, lower, upper)


def _fill_in(context: Context, engine: Engine, lower: Floats, upper: Floats) -> Report:
    space, values = restrict(context.problem, lower, upper), []

    def offer(y: Floats) -> None:
        values.append(space.problem.objective(y))
        context.offer(space.lift(y), rough=engine["solver"] == "cpsat")

    exhausted = solve_part(context, engine, space.problem, Listener(offer), None)
    if values:
        return Report(exhausted, note=f"completed to a value of {min(values):.10g} (minimised)")
    left = f"the {space.problem.integer.sum()} open integer columns"
    if exhausted:
        raise Fault("invalid", f"no values of {left} complete the point")
    raise Fault("invalid", f"the solver found no values of {left} in time")


def _unavoidable_excess(problem: Problem, lower: Floats, upper: Floats) -> Floats:
    """How far each row misses its sides whatever the columns that are still open do."""
    least, most = replace(problem, lower=lower, upper=upper).activity_range()
    row_lower, row_upper = problem.sides(lower, upper)
    excess = np.maximum(least - row_upper, 0.0) + np.minimum(most - row_lower, 0.0)
    return np.where(np.abs(excess) > 1e-6, excess, 0.0)


def _violations(excess: Floats, row_names: Sequence[str]) -> str:
    rows = np.flatnonzero(np.abs(excess) > 1e-6)
    worst = rows[np.argsort(-np.abs(excess[rows]), kind="stable")[:ROWS_NAMED]]
    named = (f"{row_names[r]} (#{r}) too {'high' if excess[r] > 0 else 'low'} by {abs(excess[r]):.4g}" for r in worst)
    return f"{len(rows)} rows are violated: {', '.join(named)}"
