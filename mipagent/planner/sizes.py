"""Neighborhood sizes that adapt to what the solvers can finish."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence


class Sizes:
    """A size is a share of the columns. Its log-odds are a sum of one term per trait of the trial.

    The traits are the arm, the engine and so on, so one trial teaches all the combinations that share any.
    """

    def __init__(self) -> None:
        self._terms: dict[str, float] = defaultdict(float)
        self._updates = Counter[str]()

    def _log_odds(self, first: float, traits: Sequence[str]) -> float:
        return math.log(first / (1 - first)) + sum(self._terms[trait] for trait in traits)

    def size(self, first: float, traits: Sequence[str]) -> float:
        return 1 / (1 + math.exp(-self._log_odds(first, traits)))

    def adapt(self, first: float, traits: Sequence[str], step: float) -> None:
        """Move the log-odds by about `step`, mostly through the traits that have been seen least."""
        now = self._log_odds(first, traits)
        doubts = [1 / math.sqrt(1 + min(self._updates[trait], 15)) for trait in traits]
        step = min(max(now + step * (0.4 + max(doubts)), -9), 4) - now
        for trait, doubt in zip(traits, doubts, strict=True):
            self._terms[trait] += step * doubt / sum(doubts)
            self._updates[trait] += 1
