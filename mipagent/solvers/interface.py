"""What every solver adapter is given and gives back."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from mipagent.problem.problem import Problem
from mipverify.model import Floats

# "unbounded" stands for "unbounded or infeasible": solvers often cannot tell which.
Status = Literal["optimal", "infeasible", "unbounded", "stopped"]


@dataclass(frozen=True)
class Request:
    """With `grid_points`, CP-SAT solves a relaxation that has about so many values for a continuous column.

    `history` is what branching has gained in other searches. The quick engine starts from it, and updates it in place.
    """

    problem: Problem
    seconds: float = math.inf
    seed: int = 0
    options: Mapping[str, Any] = field(default_factory=dict)
    hint: Floats | None = None
    cutoff: float = math.inf
    grid_points: float | None = None
    history: Floats | None = None


def no_history(columns: int) -> Floats:
    """The mean gains per unit of change and then their counts, each by column and by direction."""
    return np.zeros((2, columns, 2))


@dataclass(frozen=True)
class Listener:
    """`on_bound` and `newer` are for long searches; `newer` returns a better solution found elsewhere, once."""

    on_solution: Callable[[Floats], object]
    on_bound: Callable[[float], object] | None = None
    newer: Callable[[], Floats | None] | None = None


@dataclass(frozen=True)
class Answer:
    """`bound` holds for the solutions below the cutoff, however the search ended; it is infinite if there are none.

    Unless `exact`, the solver saw only an approximation, and its status proves nothing.
    """

    status: Status
    bound: float = -math.inf
    exact: bool = True
