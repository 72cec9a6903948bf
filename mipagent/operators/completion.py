"""The best continuous columns for given integer ones."""

import math
import time
from collections.abc import Callable

import numpy as np

from mipagent.problem.problem import Problem
from mipagent.problem.reduction import restrict
from mipagent.solvers.highs import Simplex
from mipverify.model import Floats

SIMPLEX_SECONDS = 0.8
# An LP that takes fewer seconds than this afresh is not worth the memory of keeping it.
WORTH_KEEPING = 0.01


def is_feasible(problem: Problem, x: Floats) -> bool:
    """A quick screen with the verifier's tolerance; the verifier still decides."""
    violation = problem.violation(x)
    return violation <= 1e-6 or violation <= 1e-14 * np.abs(problem.values * x[problem.columns]).max(initial=0.0)


def complete(problem: Problem, x: Floats, seconds: float = math.inf) -> Floats:
    """`x` with its continuous columns solved by LP, or `x` itself where that LP has no optimum in time."""
    if problem.integer.all():
        return x
    space = restrict(problem, *problem.held(x, problem.integer))
    part = space.problem
    solver = Simplex(part, SIMPLEX_SECONDS)
    solver.allow(seconds)
    point = solver.solve(part.lower, part.upper, part.cost)
    return x if point is None else problem.snap(space.lift(point.x))


def as_solution(problem: Problem, x: Floats, completer: Callable[[Floats], Floats] | None = None) -> Floats | None:
    """`x` itself if it keeps the rows, else its completion if that does."""
    if problem.violation(x) <= 1e-7:
        return x
    x = completer(x) if completer else complete(problem, x)
    return x if is_feasible(problem, x) else None


class Completer:
    """Completes one point after another, afresh or from the last basis, whichever has been quicker lately."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._kept: Simplex | None = None
        self._afresh = self._warm = self._too_short = 0.0

    def __call__(self, x: Floats, seconds: float) -> Floats:
        """Where the time has just run out, it takes more time to try again, or a few calls."""
        if seconds < self._too_short:
            self._too_short *= 0.9
            return x
        began = time.monotonic()
        completed = self._complete(x, seconds)
        if completed is x and time.monotonic() - began >= seconds:
            self._too_short = 2 * seconds
        return completed

    def _complete(self, x: Floats, seconds: float) -> Floats:
        problem, began = self._problem, time.process_time()
        # The kept LP knows nothing of conditional rows.
        if self._afresh < max(self._warm, WORTH_KEEPING) or len(problem.conditions):
            x = complete(problem, x, seconds)
            # Points lie ever closer together as a run goes on, so the kept LP gets another chance some time.
            self._afresh, self._warm = (self._afresh + time.process_time() - began) / 2, 0.9 * self._warm
            return x
        first, self._kept = self._kept is None, self._kept or Simplex(problem, SIMPLEX_SECONDS)
        self._kept.allow(seconds if first else min(seconds, 4 * self._afresh + WORTH_KEEPING))
        point = self._kept.solve(*problem.held(x, problem.integer), problem.cost)
        took = time.process_time() - began
        self._warm = 0.0 if first else (self._warm + took) / 2
        if point is not None:
            return problem.snap(point.x)
        return x if first or self._kept.infeasible else complete(problem, x, max(seconds - took, 0.0))
