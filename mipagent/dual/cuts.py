"""Cuts that someone proposes, used only as far as they are proved."""

from dataclasses import replace

import numpy as np

from mipagent import solvers
from mipagent.problem.problem import Problem
from mipagent.solvers.interface import Listener, Request
from mipverify.model import Floats


def with_proved_cut(problem: Problem, coefficients: Floats, wanted: float, seconds: float) -> Problem:
    """Adds `coefficients @ x >= side`, where the side is `wanted`, or as much of it as a search proves in time."""
    request = Request(replace(problem, cost=coefficients, offset=0.0), seconds, cutoff=wanted)
    side = min(solvers.solve("highs", request, Listener(lambda x: None)).bound, wanted)
    return problem.with_row(coefficients, side - 1e-7 * (1 + abs(side)), np.inf)
