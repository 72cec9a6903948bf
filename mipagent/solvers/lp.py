"""What a dive needs from an LP solver."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from mipverify.model import Floats


@dataclass(frozen=True)
class LpPoint:
    """`duals` gives the reduced costs and a lower bound on the LP. It holds until the solver's next call."""

    x: Floats
    duals: Callable[[], tuple[Floats, float]]


class LpSolver(Protocol):
    # Whether points are optimal, or only approximate and perhaps a little infeasible.
    exact: bool

    def solve(self, lower: Floats, upper: Floats, cost: Floats) -> LpPoint | None:
        """The optimum within these bounds, or None where there is none."""

    def rewind(self) -> None:
        """Start the next solve from the state after the first."""
