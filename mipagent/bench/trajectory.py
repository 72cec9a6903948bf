"""What one job achieved over time. Times are seconds since its spawn; values are in the model's sense."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Evidence = Literal["verified", "near_miss", "logged"]


@dataclass(frozen=True)
class Incumbent:
    time: float
    objective: float
    evidence: Evidence = "verified"


@dataclass(frozen=True)
class Bound:
    """Replaces the bound before it; a value of None withdraws that one."""

    time: float
    value: float | None


@dataclass(frozen=True)
class Trajectory:
    """Ever better incumbents and the successive bounds, all from within the budget.

    `rejected` counts vectors that failed a check; `notes` say in words what went wrong.
    """

    maximize: bool
    budget: float
    incumbents: tuple[Incumbent, ...] = ()
    bounds: tuple[Bound, ...] = ()
    claims_infeasible: bool = False
    rejected: int = 0
    notes: tuple[str, ...] = ()

    @property
    def objective(self) -> float | None:
        return self.incumbents[-1].objective if self.incumbents else None

    @property
    def bound(self) -> float | None:
        return self.bounds[-1].value if self.bounds else None


def is_better(value: float, other: float, maximize: bool) -> bool:
    return value > other if maximize else value < other


def improvements(found: Iterable[Incumbent], maximize: bool, budget: float) -> tuple[Incumbent, ...]:
    """Those incumbents that came within the budget and beat all before them."""
    kept: list[Incumbent] = []
    for incumbent in found:
        improves = not kept or is_better(incumbent.objective, kept[-1].objective, maximize)
        if improves and incumbent.time <= budget:
            kept.append(incumbent)
    return tuple(kept)
