"""What a worker keeps between trials about the whole problem, or about its presolved form."""

from functools import cached_property
from typing import Any

from mipagent.operators.context import Context
from mipagent.solvers.propagator import Propagator
from mipagent.problem.reduction import Reduction, identity
from mipagent.solvers import highs


class Workspace:
    def __init__(self, space: Reduction) -> None:
        self.space = space
        self.problem = space.problem
        self.kept: dict[Any, Any] = {}

    @cached_property
    def _propagator(self) -> Propagator:
        return Propagator(self.problem)

    def propagator(self) -> Propagator:
        """The propagator, with no fixings."""
        self._propagator.reset()
        return self._propagator


def workspace(context: Context, presolved: bool = False) -> Workspace:
    key = Workspace, presolved
    if key not in context.memory:
        context.memory[key] = Workspace((highs.presolve if presolved else identity)(context.problem))
    found: Workspace = context.memory[key]
    return found
