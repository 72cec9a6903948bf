"""Large neighborhood search: fix most of a point, and let a solver decide the rest."""

import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mipagent import solvers
from mipagent.operators.completion import is_feasible
from mipagent.operators.context import Context, Report
from mipagent.operators.neighborhoods import NEIGHBORHOODS, Around
from mipagent.operators.subproblem import subproblem
from mipagent.operators.workspace import Presolve, workspace
from mipagent.problem.problem import Problem
from mipagent.problem.reduction import Reduction
from mipagent.solvers.interface import Listener, Request
from mipverify.model import Flags, Floats

Engine = Mapping[str, Any]


def solve_part(
    context: Context,
    engine: Engine,
    part: Problem,
    listener: Listener,
    hint: Floats | None,
    cutoff: float = np.inf,
    seconds: float | None = None,
    free: Flags | None = None,
) -> bool:
    """Give a sub-MIP `seconds`, or the rest of the trial's time. Returns whether it was searched to the end.

    If it has the run's costs, `free` says which columns it has. It then learns from, and for, other such sub-MIPs.
    """
    if not part.num_columns:
        listener.on_solution(np.zeros(0))
        return True
    solver = "scip" if len(part.conditions) and engine["solver"] not in ("cpsat", "gurobi") else engine["solver"]
    options = engine["options"] if solver == engine["solver"] else {}
    history = None if free is None else workspace(context).history[:, free]
    request = Request(part, seconds or context.seconds_left, context.seed(), options, hint, cutoff, history=history)
    began = time.monotonic()
    answer = solvers.solve(solver, request, listener)
    context.solver_seconds += time.monotonic() - began
    if history is not None:
        workspace(context).history[:, free] = history
    return answer.status != "stopped"


class _Walker:
    """Offers a trial's solutions, carrying each change over to a `current` that has moved meanwhile."""

    def __init__(self, context: Context, space: Reduction, x: Floats, rough: bool, sideways: bool) -> None:
        self._context, self._space, self._last = context, space, x
        self._rough, self._sideways = rough, sideways

    def __call__(self, y: Floats) -> None:
        context, problem = self._context, self._context.problem
        x, last = problem.snap(self._space.lift(y)), self._last
        objective, before = problem.objective(x), problem.objective(last)
        moved = (x != last)[problem.integer].any()
        if not (
            objective < problem.cutoff(before) or (moved and self._sideways and problem.cutoff(objective) <= before)
        ):
            return
        self._last = x
        current = context.point("current")
        if current is not None and problem.objective(current) < problem.cutoff(before):
            merged = problem.snap(current + (x - last))
            if problem.objective(merged) < objective and is_feasible(problem, merged):
                x = merged
        context.offer(x, self._rough, role="current")


def search_neighborhood(
    context: Context,
    neighborhood: str,
    engine: Engine,
    size: float,
    fixing: str = "integer",
    grouping: int = 0,
    sideways: bool = False,
) -> Report:
    """Improve `current`. With `sideways`, a different solution that is no worse is welcome too."""
    problem, x = context.problem, context.link.board()["current"]["x"]
    around = Around(context, problem, x, size, grouping)
    sub = subproblem(around, workspace(context), NEIGHBORHOODS[neighborhood](around), fixing)
    scope = sub.scope
    if search_neighborhood not in context.memory:
        before_resuming = context.link.board().get("searched", {}).get("scopes", ())
        context.memory[search_neighborhood] = set(map(tuple, before_resuming))
    searched = context.memory[search_neighborhood]
    # An inexact engine may miss what another finds, so each engine searches a scope for itself.
    key = scope, engine["solver"]
    if key in searched and not sideways:
        return Report(exhausted=True, scope=scope, note="searched before")
    space, hint = sub.space, sub.project(x)
    part = _tilted(context, space.problem, hint) if sideways else space.problem
    walker = _Walker(context, space, x, engine["solver"] == "cpsat" or fixing == "all", sideways)
    exhausted = solve_part(context, engine, part, Listener(walker), hint, free=sub.free)
    if exhausted and len(searched) < 100_000:
        searched.add(key)
    return Report(exhausted, scope, note=str(sub))


def _tilted(context: Context, part: Problem, x: Floats) -> Problem:
    """The problem with a random reward for leaving `x`, too small in total to outweigh a real gain."""
    away = part.binary * (2 * x - 1) * context.rng.integers(0, 2, len(x))
    unit = part.objective_step or 1e-4 * max(abs(part.objective(x)), 1.0)
    return replace(part, cost=part.cost + away * unit * 10.0 ** -np.ceil(np.log10(np.abs(away).sum() + 2)))


def search_near_point(context: Context, neighborhood: str, center: str, engine: Engine, size: float) -> Report:
    """Look for a solution around the board's "relaxation" or "start", which is not one."""
    around = Around(context, context.problem, context.link.board()[center]["x"], size, 0)
    rank = NEIGHBORHOODS[neighborhood](around)
    open_columns = np.count_nonzero((rank <= -2) & context.problem.integer) / max(context.problem.integer.sum(), 1)
    around = replace(around, size=open_columns + size * (1 - open_columns))
    sub = subproblem(around, workspace(context), rank, "integer")
    if sub.dead_end:
        return Report(exhausted=True, note="the fixings contradict each other")
    space, scope = sub.space, sub.scope
    listener = Listener(lambda y: context.offer(space.lift(y), rough=engine["solver"] == "cpsat"))
    exhausted = solve_part(context, engine, space.problem, listener, None, context.cutoff())
    return Report(exhausted, scope, note=str(sub))


def polish(context: Context) -> Report:
    """The smallest neighborhood: the continuous columns of the best solution."""
    best = context.link.board()["best"]
    if context.memory.get(polish) != best["objective"]:
        context.offer(best["x"], rough=True, role="current")
        context.memory[polish] = min(best["objective"], context.own_best)
    return Report(exhausted=True)


def search_presolved(context: Context, engine: Engine, presolve: Presolve) -> Report:
    """Hand an engine the model as HiGHS's presolve leaves it. Only its solutions are used."""
    space = workspace(context, presolve).space
    listener = Listener(lambda y: context.offer(space.lift(y), rough=True))
    return Report(solve_part(context, engine, space.problem, listener, None))


def search_by_distance(context: Context, engine: Engine, size: float, proximity: bool) -> Report:
    """Local branching (Fischetti and Lodi, 2003) limits how many binary columns change.

    Proximity search (Fischetti and Monaci, 2014) minimises that number instead, and demands a better objective.
    """
    problem, x = context.problem, context.link.board()["current"]["x"]
    distance, ones = problem.binary * (1 - 2 * x), float(x[problem.binary].sum())
    if proximity:
        objective = problem.objective(x)
        wanted = problem.cutoff(objective) - 0.01 * size * abs(objective) - problem.offset
        part, hint = (
            replace(problem.with_row(problem.cost, -np.inf, wanted), cost=distance, offset=ones),
            None,
        )
    else:
        part, hint = problem.with_row(distance, -np.inf, np.ceil(2 + size * ones) - ones), x
    listener = Listener(lambda y: context.offer(y, rough=proximity or engine["solver"] == "cpsat"))
    return Report(solve_part(context, engine, part, listener, hint))
