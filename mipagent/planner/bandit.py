"""Shares time among competitors by what each has earned lately."""

import math
from collections import defaultdict
from collections.abc import Mapping

from mipagent.planner.skill import Tuning


class Bandit:
    """Each competitor is owed a share of time: its prior, plus its part of the recent and the lasting gains.

    A competitor that earns more per second gains more in its time, so its share grows at the others' cost.
    Memories are fractions of the time elapsed, since a run changes fast at first and slowly later.
    """

    def __init__(self, tuning: Tuning) -> None:
        self._tuning = tuning
        self._spent: dict[str, float] = defaultdict(float)
        self._recent: dict[str, float] = defaultdict(float)
        self._lasting: dict[str, float] = defaultdict(float)
        self._freshness = 0.0
        self._now = 0.0

    def advance(self, now: float) -> None:
        aged = (self._now + 2) / (now + 2)
        self._now = now
        self._freshness *= aged ** (0.5 / self._tuning.recent_memory)
        for table, memory in (
            (self._spent, self._tuning.time_memory),
            (self._recent, self._tuning.recent_memory),
            (self._lasting, 2 * self._tuning.time_memory),
        ):
            factor = aged ** (1 / memory)
            for name in table:
                table[name] *= factor

    def charge(self, name: str, seconds: float) -> None:
        self._spent[name] += seconds

    def reward(self, name: str, gain: float) -> None:
        self._recent[name] += gain
        self._lasting[name] += gain / (sum(self._recent.values()) + 1e-300)
        self._freshness = 1.0

    def shares(self, priors: Mapping[str, float]) -> dict[str, float]:
        total = sum(priors.values())
        recent = self._tuning.recent_weight * self._freshness / (sum(self._recent.values()) + 1e-300)
        lasting = self._tuning.lasting_weight / (sum(self._lasting.values()) + 1)
        weights = {
            name: prior / total + recent * self._recent[name] + lasting * self._lasting[name]
            for name, prior in priors.items()
        }
        total = math.fsum(weights.values())
        return {name: weight / total for name, weight in weights.items()}

    def most_owed(self, shares: Mapping[str, float], costs: Mapping[str, float]) -> str:
        """Of those with a cost, the one that would still be furthest below its share after paying it."""
        return max(costs, key=lambda name: shares[name] / (self._spent[name] + costs[name]))
