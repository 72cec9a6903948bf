"""What a worker keeps between trials about the whole problem, or about its presolved form."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from mipagent.operators.context import Context
from mipagent.problem.reduction import Reduction, identity
from mipagent.solvers import highs
from mipagent.solvers.interface import no_history
from mipagent.solvers.propagator import Propagator
from mipverify.model import Floats

# HiGHS's options for its presolve, or None for the problem as it is.
Presolve = Mapping[str, Any] | None


class Workspace:
    def __init__(self, space: Reduction) -> None:
        self.space = space
        self.problem = space.problem
        self.kept: dict[Any, Any] = {}

    @cached_property
    def _propagator(self) -> Propagator:
        return Propagator(self.problem)

    @cached_property
    def history(self) -> Floats:
        return no_history(self.problem.num_columns)

    def propagator(self) -> Propagator:
        """The propagator, with no fixings."""
        self._propagator.reset()
        return self._propagator


def workspace(context: Context, presolve: Presolve = None) -> Workspace:
    key = Workspace, presolve is None
    if key not in context.memory:
        problem = context.problem
        context.memory[key] = Workspace(identity(problem) if presolve is None else highs.presolve(problem, presolve))
    found: Workspace = context.memory[key]
    return found
