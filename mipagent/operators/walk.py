"""Local search: single-column moves, guided by row weights, without any LP."""

import time
from collections.abc import Mapping

import numpy as np

from mipagent.kernels import local_search as kernel
from mipagent.operators.context import Context, Report
from mipagent.operators.workspace import workspace
from mipagent.problem.problem import Problem
from mipagent.problem.reduction import Reduction
from mipverify.model import Floats


class Walker:
    """One walk. Its weights outlast `restart`, since they describe which rows are hard."""

    def __init__(self, context: Context, problem: Problem, style: Mapping[str, float]) -> None:
        self._problem = problem
        n, m = problem.num_columns, problem.num_rows
        paid = np.abs(problem.cost[problem.cost != 0])
        self._cost_unit = float(paid.mean()) if len(paid) else 1.0
        self._style = kernel.Style(**style, objective_step=problem.objective_step / self._cost_unit)
        candidates = int((self._style.rows_sampled + 1) * self._style.moves_per_row)
        lengths = np.diff(problem.matrix.row_starts)
        self._walk = kernel.Walk(
            cost=problem.cost / self._cost_unit,
            lower=problem.lower,
            upper=problem.upper,
            x=np.zeros(n),
            best=np.zeros(n),
            activity=np.zeros(m),
            weights=np.ones(m),
            row_scale=lengths / np.maximum(problem.row_sums(np.abs(problem.values)), 1e-9),
            violated=np.zeros(m, np.int32),
            violated_at=np.full(m, -1, np.int32),
            improvable=np.zeros(n, np.int32),
            improvable_at=np.full(n, -1, np.int32),
            moved_at=np.zeros(n, np.int32),
            candidate_columns=np.zeros(candidates, np.int32),
            candidate_moves=np.zeros(candidates),
            counts=np.zeros(5, np.int32),
            numbers=np.array([0.0, np.inf, 1.0, 0.0, 0.0]),
            random=context.kernel_random(),
        )
        self.objective = np.inf

    @property
    def best(self) -> Floats:
        """The best solution of this walk or, without one, its point with the fewest violated rows."""
        return self._walk.best.copy()

    def restart(self, x: Floats) -> None:
        walk = self._walk
        walk.x[:] = walk.best[:] = x
        walk.moved_at[:] = walk.counts[kernel.STEP] = 0
        walk.counts[kernel.FEWEST_VIOLATED] = 2 * self._problem.num_rows
        walk.numbers[kernel.CUTOFF] = self.objective = np.inf

    def aim_below(self, cutoff: float) -> None:
        """From now on, only what costs less is a solution."""
        numbers = self._walk.numbers
        numbers[kernel.CUTOFF] = min(numbers[kernel.CUTOFF], (cutoff - self._problem.offset) / self._cost_unit)

    def advance(self) -> bool:
        """Walk for some milliseconds. Returns whether `best` is a new solution."""
        work = 1e6 + 4 * len(self._problem.values)
        found = kernel.walk(self._problem.matrix, self._walk, self._style, work) > 0
        if found:
            self.objective = self._problem.objective(self._walk.best)
        return found


def walk_on(context: Context, space: Reduction, walker: Walker, seconds: float, until_feasible: bool) -> None:
    """Walk for `seconds` of CPU time and offer what is found, or else the nearest miss."""
    end = time.process_time() + seconds
    while True:
        if walker.advance() and (until_feasible or walker.objective < context.cutoff()):
            context.offer(space.lift(walker.best), rough=True)
        if time.process_time() > end or (until_feasible and walker.objective < np.inf):
            break
    if walker.objective == np.inf and context.point("best") is None:
        nearest = context.problem.snap(space.lift(walker.best))
        context.offer_near(nearest)
        context.offer(nearest)


def local_search(context: Context, style: Mapping[str, float], from_near: float) -> Report:
    """Go on with this style's walk, from the incumbent if that has overtaken it.

    Before there is one, `from_near` is the chance of starting again from the run's nearest miss.
    """
    place = workspace(context)
    key = Walker, tuple(style.values())
    if key not in place.kept:
        place.kept[key] = Walker(context, place.problem, style)
        place.kept[key].restart(place.problem.snap(np.zeros(place.problem.num_columns)))
    walker, best = place.kept[key], context.point("best")
    if best is not None and place.problem.objective(best) < place.problem.cutoff(walker.objective):
        walker.restart(best)
    elif best is None and (near := context.point("near")) is not None and context.rng.random() < from_near:
        walker.restart(near)
    walk_on(context, place.space, walker, context.seconds_left, until_feasible=False)
    return Report()
