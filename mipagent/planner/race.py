"""Shares the bound's time among arms by the bound that each is heading for."""

import bisect
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from mipagent.planner.skill import RaceTuning


@dataclass(frozen=True)
class Racer:
    """`seconds` is the core time that it has had. The cases of one split form a `team`."""

    name: str
    team: str
    prior: float
    seconds: float


class Race:
    """Only the best bound counts, so an arm that is still behind earns nothing, however fast it catches up.

    Each arm's own bound is therefore followed over its own time. Bounds tend to grow by equal steps for each
    doubling of that time, which gives the bound that it would have after as many more seconds as the run is old.
    """

    def __init__(self, tuning: RaceTuning) -> None:
        self._tuning = tuning
        self._seconds: dict[str, list[float]] = defaultdict(list)
        self._bounds: dict[str, list[float]] = defaultdict(list)
        self.best = -math.inf

    def record(self, name: str, seconds: float, bound: float) -> None:
        times, bounds = self._seconds[name], self._bounds[name]
        if not math.isfinite(bound) or (bounds and bound <= bounds[-1]):
            return
        if len(times) > 1 and seconds < 1.02 * times[-2]:
            del times[-1], bounds[-1]
        times.append(seconds)
        bounds.append(bound)

    def _heading_for(self, racer: Racer, horizon: float) -> float:
        times, bounds = self._seconds[racer.name], self._bounds[racer.name]
        if not bounds:
            return -math.inf
        before = bounds[max(bisect.bisect(times, racer.seconds / 2) - 1, 0)]
        return bounds[-1] + (bounds[-1] - before) * math.log2(1 + horizon / (racer.seconds + 0.1))

    def is_behind(self, racer: Racer, racers: Sequence[Racer], elapsed: float) -> bool:
        """Whether it has a bound, and is heading for less than another team has now."""
        teams = dict[str, float]()
        for rival in racers:
            if rival.team != racer.team:
                reached = max(self._bounds[rival.name][-1:], default=-math.inf)
                teams[rival.team] = min(teams.get(rival.team, self.best), reached)
        return -math.inf < self._heading_for(racer, elapsed) < max(teams.values(), default=-math.inf)

    def shares(self, racers: Sequence[Racer], elapsed: float) -> dict[str, float]:
        """A team is as good as its worst case, and a case that is already past that can wait."""
        tuning, heading = self._tuning, dict[str, float]()
        for racer in racers:
            heading[racer.team] = min(heading.get(racer.team, math.inf), self._heading_for(racer, elapsed))
        noise = 1e-6 * max(abs(self.best), 1.0) if self.best > -math.inf else 0.0
        hopeful = sorted((team for team in heading if heading[team] > self.best + noise), key=lambda t: -heading[t])
        weights = {}
        for racer in racers:
            ahead = self._bounds[racer.name][-1:] > [heading[racer.team]]
            if racer.team in hopeful and not ahead:
                weight = tuning.lead ** (1 / (1 + hopeful.index(racer.team)))
            else:
                behind = -math.inf < heading[racer.team] < self.best - noise
                weight = (tuning.lag if behind else 1.0) / (1 + racer.seconds / (tuning.patience * (elapsed + 10)))
            weights[racer.name] = racer.prior * weight
        total = sum(weights.values())
        return {name: weight / total for name, weight in weights.items()}
