"""The outcome of a check."""

from collections.abc import Sequence
from dataclasses import dataclass

WORST_KEPT = 10


@dataclass(frozen=True)
class Violation:
    """`name` misses its requirement by `amount`, which is infinite where no distance can be given.

    `kind` is one of: bound, integrality, row, indicator, sos, semi, not finite, unknown name, objective.
    """

    kind: str
    name: str
    amount: float


@dataclass(frozen=True)
class Verdict:
    """`violations` holds the worst few of all `count`, worst first. `objective` is in the model's sense."""

    feasible: bool
    objective: float
    violations: tuple[Violation, ...]
    count: int


def verdict_of(objective: float, violations: Sequence[Violation], count: int) -> Verdict:
    worst = sorted(violations, key=lambda violation: -violation.amount)[:WORST_KEPT]
    return Verdict(count == 0, objective, tuple(worst), count)
