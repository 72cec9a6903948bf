"""Bounds from searches of something other than the plain problem: a target, a relaxation, a case, blocks."""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mipagent import solvers
from mipagent.dual.cases import Split, case, key_splits
from mipagent.dual.relaxation import Relaxation, without_unbounded
from mipagent.dual.tightening import Prices, tighten
from mipagent.operators.completion import is_feasible
from mipagent.operators.context import BoundSink, Context, Report
from mipagent.operators.lns import Engine
from mipagent.operators.tree import search_whole
from mipagent.problem.problem import Problem
from mipagent.solvers import highs
from mipagent.solvers.first_order import FirstOrder
from mipagent.solvers.interface import Listener, Request
from mipverify.model import Floats

# A search starts afresh for each target, so it should take this many times as long as the one before.
SLOWDOWN = 3.0


def tightened(context: Context, cutoff: float) -> Problem:
    notice = context.link.board().get("prices")
    prices = Prices(notice["reduced_cost"], notice["base"]) if notice and notice["exact"] else None
    return tighten(context.problem, cutoff, prices)


@dataclass
class Stride:
    """How far the next target lies above the bound, and the CPU seconds that the last one took."""

    rise: float
    seconds: float = 0.0

    def adapt(self, seconds: float, growth: float) -> None:
        """Each rise tends to multiply the time by the same factor, which is thus steered towards `SLOWDOWN`."""
        if self.seconds:
            slowdown = max(seconds / self.seconds, 1.01)
            self.rise *= min(max(math.log(SLOWDOWN, slowdown), 0.5), growth)
        self.seconds = max(seconds, 1e-3)


def refute(context: Context, engine: Engine, first_step: float, growth: float) -> Report:
    """Search for a solution below a target between the bound and the incumbent. Failing to find one is the gain.

    The first target lies the share `first_step` of the gap above the bound. That rise grows by `growth` at most.
    """
    problem, known, incumbent = context.problem, context.link.board()["bound"]["bound"], context.cutoff()
    gap = incumbent - known if incumbent < math.inf else 0.1 * max(abs(known), 1.0)
    stride: Stride = context.memory.setdefault(Stride, Stride(first_step * gap))
    rise = stride.rise = min(stride.rise, gap)
    began = time.process_time()
    if step := problem.objective_step:
        rise = (math.floor(rise / step) + 0.5) * step
    target = min(known + rise, incumbent)
    sink = BoundSink(context, "a search for solutions below a target, with bounds tightened against it", target)
    # HiGHS makes little use of a cutoff until it has a solution below it, so the target is also a row.
    below = tightened(context, target).with_row(problem.cost, -np.inf, target - problem.offset)
    report = search_whole(context, engine, below, sink)
    stride.adapt(time.process_time() - began, growth)
    return report


def grid_tree(context: Context, engine: Engine, points: Sequence[float]) -> Report:
    """CP-SAT on a relaxation with the continuous columns on a grid, which is made finer each time it is solved."""
    cutoff = context.cutoff()
    problem = without_unbounded(tightened(context, cutoff))
    if problem is None:
        return Report(exhausted=True, note="a costly column has no finite bound, even below the incumbent")
    sink = BoundSink(context, "CP-SAT on an integer relaxation, with bounds tightened against the incumbent", cutoff)
    listener = Listener(lambda x: context.offer(x, rough=True), sink.stream)
    for count in points:
        request = Request(problem, seed=context.seed(), options=engine["options"], grid_points=count)
        answer = solvers.solve("cpsat", replace(request, hint=context.point("best"), cutoff=cutoff), listener)
        sink.send(answer.bound)
        if answer.exact or answer.status != "optimal":
            break
    return Report(exhausted=answer.status != "stopped")


def first_order_bound(context: Context, presolve: Mapping[str, Any], iterations: int, patience: int) -> Report:
    """Approximate duals give a bound at any stage, once every column has a finite range.

    It ends after `patience` rounds of `iterations` in a row without gain.
    """
    problem = tighten(highs.presolve(context.problem, presolve).problem, math.inf)
    solver, sink = FirstOrder(problem, iterations, 0), BoundSink(context, "first-order duals of the presolved LP")
    best, idle = -math.inf, 0
    # No solution costs more than this. Past it, the duals of an infeasible LP would grow for ever.
    dearest = problem.objective(problem.with_cost(-problem.cost).cheapest_point())
    while idle < patience and best <= dearest and (point := solver.solve(problem.lower, problem.upper, problem.cost)):
        bound = point.duals()[1]
        best, idle = max(best, bound), 0 if bound - 1e-5 * abs(bound) > best else idle + 1
        sink.send(bound)
        solver.rewind()
    return Report(exhausted=True)


def relaxed_tree(context: Context, engine: Engine, drop: str | None = None, continuous: str | None = None) -> Report:
    """`drop` may name the "slack" rows of the LP's optimum, and `continuous` the "costless" integer columns."""
    problem = context.problem
    dropped, relaxed = np.zeros(problem.num_rows, bool), np.zeros(problem.num_columns, bool)
    if drop is not None:
        x = context.point("relaxation")
        assert x is not None
        activity = problem.activity(x)
        dropped = {"slack": np.minimum(activity - problem.row_lower, problem.row_upper - activity) > 1e-6}[drop]
    if continuous is not None:
        relaxed = {"costless": problem.integer & (problem.cost == 0)}[continuous]
    if not (dropped.any() or relaxed.any()) or relaxed.sum() == problem.integer.sum():
        return Report(exhausted=True, note="this leaves the whole model, or only its LP")
    return search_relaxation(
        context, engine, problem, Relaxation(dropped, relaxed), BoundSink(context, "a tree search")
    )


def search_relaxation(
    context: Context, engine: Engine, problem: Problem, relaxation: Relaxation, sink: BoundSink
) -> Report:
    """Solve the relaxation, take back what its solutions violate, and so on until its optimum is feasible."""
    about, points = sink.derivation, list[Floats]()

    def note(x: Floats) -> None:
        points.append(x)
        if is_feasible(context.problem, context.problem.snap(x)):
            context.offer(x)

    while True:
        sink.derivation, sink.cutoff = f"{about} {relaxation.describe()}", min(sink.cutoff, context.cutoff())
        request = Request(relaxation.apply(problem), seed=context.seed(), options=engine["options"], cutoff=sink.cutoff)
        answer = solvers.solve(engine["solver"], request, Listener(note, sink.stream))
        sink.send(answer.bound)
        tighter = relaxation.restored(problem, points) if points and answer.status == "optimal" else None
        if tighter is None:
            return Report(exhausted=answer.status != "stopped", note=f"the last relaxation is {answer.status}")
        relaxation = tighter
        points.clear()


def choose_cases(context: Context, depth: int, candidates: int, simplex_seconds: float) -> Report:
    splits = key_splits(context.problem, highs.Simplex(context.problem, simplex_seconds), depth, candidates)
    if splits:
        context.link.send("cases", splits=splits)
    return Report(exhausted=True, note=f"splits on the columns {[column for column, _ in splits]}")


def case_tree(context: Context, engine: Engine, splits: Sequence[Split], part: Mapping[str, Any]) -> Report:
    """`part` names the split and numbers this case, so that the run can take the worst of them."""
    sink = BoundSink(context, f"the worst of {2 ** len(splits)} exhaustive cases, each by a tree search", part=part)
    problem = case(context.problem, splits, part["number"])
    if problem is None:
        return empty_case(sink)
    nothing = Relaxation(np.zeros(problem.num_rows, bool), np.zeros(problem.num_columns, bool))
    return search_relaxation(context, engine, problem, nothing, sink)


def empty_case(sink: BoundSink) -> Report:
    sink.send(math.inf)
    return Report(exhausted=True, note="this case is empty")
