"""Paired log ratios, one for each model, and the error budget of a holdout."""

import bisect
import math
from collections.abc import Sequence
from statistics import fmean

from scipy.special import stdtr, stdtrit

from mipagent.bench.score import SHIFT
from mipagent.skillstore.records import Gain

# The chance that any useless candidate is ever accepted on one holdout.
ERROR_BUDGET = 0.05
# The k-th candidate gets the share SPREAD / ((k + SPREAD - 1) (k + SPREAD)) of it. These shares sum to 1.
SPREAD = 5
# Log ratios that happen to agree more closely than this are not taken at their word.
LEAST_DEVIATION = 0.01
POWER, MOST_MODELS = 0.8, 1000


def log_gain(parent: float, candidate: float) -> float:
    return math.log((parent + SHIFT) / (candidate + SHIFT))


def summarise(gains: Sequence[float], pairs: int) -> Gain:
    """Student's test on one log gain for each model."""
    mean, count = fmean(gains), len(gains)
    if count < 2:
        return Gain(round(math.exp(mean), 4), None, None, 1.0, count, pairs)
    error = _deviation(gains) / math.sqrt(count)
    reach = stdtrit(count - 1, 0.975) * error
    ratio, low, high = (round(math.exp(value), 4) for value in (mean, mean - reach, mean + reach))
    return Gain(ratio, low, high, float(stdtr(count - 1, -mean / error)), count, pairs)


def models_needed(gains: Sequence[float], alpha: float) -> int | None:
    """How many models would show a gain of this size and spread four times in five, if any sane number would."""
    effect, counts = fmean(gains) / _deviation(gains), range(len(gains) + 1, MOST_MODELS)

    def enough(count: int) -> bool:
        return effect * math.sqrt(count) >= stdtrit(count - 1, 1 - alpha) + stdtrit(count - 1, POWER)

    first = bisect.bisect_left(counts, True, key=enough)
    return counts[first] if first < len(counts) else None


def next_alpha(spent: Sequence[tuple[float, bool]]) -> float:
    """The level of the next test, given the level of each earlier one on the holdout and whether it accepted.

    An acceptance hands its level on: the fallback procedure, which keeps the bound on any false acceptance.
    """
    position = len(spent) + SPREAD
    handed_on = spent[-1][0] if spent and spent[-1][1] else 0.0
    return ERROR_BUDGET * SPREAD / (position * (position + 1)) + handed_on


def _deviation(gains: Sequence[float]) -> float:
    return max(math.dist(gains, [fmean(gains)] * len(gains)) / math.sqrt(len(gains) - 1), LEAST_DEVIATION)
