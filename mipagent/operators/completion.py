"""The best continuous columns for given integer ones."""

import numpy as np

from mipagent.problem.problem import Problem
from mipagent.problem.reduction import restrict
from mipagent.solvers import highs
from mipagent.solvers.interface import Listener, Request
from mipverify.model import Floats


def is_feasible(problem: Problem, x: Floats) -> bool:
    """A quick screen with the verifier's tolerance; the verifier still decides."""
    violation = problem.violation(x)
    return violation <= 1e-6 or violation <= 1e-14 * np.abs(problem.values * x[problem.columns]).max()


def complete(problem: Problem, x: Floats) -> Floats:
    """`x` with its continuous columns solved by LP, or `x` itself where that LP has no optimum."""
    if problem.integer.all():
        return x
    space = restrict(
        problem, np.where(problem.integer, x, problem.lower), np.where(problem.integer, x, problem.upper)
    )
    found: list[Floats] = []
    answer = highs.solve(Request(space.problem), Listener(found.append))
    return problem.snap(space.lift(found[-1])) if found and answer.status == "optimal" else x
