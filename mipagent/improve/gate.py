"""The holdout gate. Its numbers are code, so that no skill version can move them.

It starts no run and has no clock: it asks a `Compare` for pairs of runs, and judges them.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from mipagent.improve.statistics import log_gain, models_needed, summarise
from mipagent.skillstore.records import Gain, Validation, Verdict

LEAST_MODELS = 5
# After each number of seeds: the share of alpha that may accept, and the p-value above which the test gives up.
LOOKS = ((1, 0.3, 0.35), (2, 0.3, 0.15), (4, 0.4, 0.0))
# Within the first seed, a candidate is dropped once this many models show a loss with this p-value.
EARLIEST_STOP, HOPELESS = 3, 0.85
# A model on which the candidate looks this much worse gets further seeds, which alone decide if it is clearly worse.
SUSPECT, CLEARLY_WORSE, CONFIRMING_SEEDS = 1.3, 1.5, (4, 5, 6)
SEEDS = max(CONFIRMING_SEEDS) + 1
NOT_RUN = "the logs show that the change never ran"


@dataclass(frozen=True)
class Reading:
    """One run. `integral` is the one that the candidate is judged by."""

    integral: float
    other_integral: float
    solved: bool
    failed: bool


@dataclass(frozen=True)
class Pair:
    """Two runs with the same model, seed and limits. `ran` is whether their logs show the change in play."""

    parent: Reading
    candidate: Reading
    ran: bool

    @property
    def gain(self) -> float:
        return log_gain(self.parent.integral, self.candidate.integral)


Pairs = Mapping[str, Sequence[Pair]]
# For each of the models, a pair for each of the seeds. Asking again must not run anything again.
Compare = Callable[[Sequence[str], Sequence[int]], Pairs]


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    reason: str
    validation: Validation


def judge(compare: Compare, holdout: Sequence[str], regression: Sequence[str], alpha: float) -> Decision:
    """Accept a candidate that is no better than its parent with a chance of at most `alpha`."""
    if len(holdout) < LEAST_MODELS:
        reason = f"the gate needs at least {LEAST_MODELS} validation models, and has {len(holdout)}"
        return Decision("not_enough_evidence", reason, Validation(0.0, models_needed=LEAST_MODELS))
    for count in range(EARLIEST_STOP, len(holdout)):
        pairs = compare(holdout[:count], [0])
        if _gain(pairs).p_value > HOPELESS:
            return Decision("rejected", f"it is behind after {count} models", _validation(pairs, alpha))
    for seeds, share, give_up in LOOKS:
        pairs = compare(holdout, range(seeds))
        if not any(pair.ran for each in pairs.values() for pair in each):
            return Decision("rejected", NOT_RUN, _validation(pairs, alpha))
        if (p_value := _gain(pairs).p_value) <= alpha * share:
            return _unless_harmful(compare, pairs, regression, alpha)
        if p_value > give_up:
            break
    needed = models_needed(_by_model(pairs), alpha * share)
    validation = replace(_validation(pairs, alpha), models_needed=needed)
    if needed is None:
        return Decision("rejected", "it shows no gain", validation)
    return Decision(
        "not_enough_evidence", f"about {needed} models would tell a gain of this size from noise", validation
    )


def _unless_harmful(compare: Compare, pairs: Pairs, regression: Sequence[str], alpha: float) -> Decision:
    """These checks can only reject, so they spend nothing of alpha."""
    others = compare(regression, [0]) if regression else {}
    overall = _gain(others) if others else None
    validation = replace(_validation(pairs, alpha), regression_set=overall)
    if overall and overall.high is not None and overall.high < 1:
        return Decision("rejected", "it is worse on the regression set", validation)
    if harm := next(_harms(compare, {**pairs, **others}), None):
        return Decision("rejected", harm, validation)
    return Decision("accepted", "the gain is beyond noise, and no harm shows", validation)


def _harms(compare: Compare, pairs: Pairs) -> Iterator[str]:
    """Among many models one always looks bad by chance, so each suspicion is tested on new seeds."""
    for model, seen in pairs.items():
        if _lost(seen) > 0 or _failures(seen) > 0 or fmean(pair.gain for pair in seen) < -math.log(SUSPECT):
            fresh = compare([model], CONFIRMING_SEEDS)[model]
            gains = [pair.gain for pair in fresh]
            if _failures([*seen, *fresh]) > 0:
                yield f"more of its runs fail on {model}"
            if _lost(fresh) > 1:
                yield f"it loses feasibility on {model}"
            if max(gains) < 0 and fmean(gains) < -math.log(CLEARLY_WORSE):
                yield f"it is clearly worse on {model}"


def _lost(pairs: Sequence[Pair]) -> int:
    return sum(pair.parent.solved - pair.candidate.solved for pair in pairs)


def _failures(pairs: Sequence[Pair]) -> int:
    return sum(pair.candidate.failed - pair.parent.failed for pair in pairs)


def _by_model(pairs: Pairs) -> list[float]:
    return [fmean(pair.gain for pair in each) for each in pairs.values()]


def _gain(pairs: Pairs) -> Gain:
    return summarise(_by_model(pairs), sum(map(len, pairs.values())))


def _validation(pairs: Pairs, alpha: float) -> Validation:
    gain = _gain(pairs)
    other = [fmean(log_gain(p.parent.other_integral, p.candidate.other_integral) for p in e) for e in pairs.values()]
    return Validation(alpha, gain, summarise(other, gain.pairs))
