"""The cheap test on dev, which spares the holdout the candidates that have no chance. It proves nothing."""

import math
from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean

from mipagent.improve.gate import NOT_RUN, Pair
from mipagent.improve.policy import Policy
from mipagent.improve.statistics import summarise
from mipagent.skillstore.records import Gain


def screen(pairs: Iterable[tuple[str, Pair]], count: int, policy: Policy) -> tuple[Gain, str | None]:
    """Takes up to `count` pairs, each with its model. Returns the gain so far, and the reason to reject, if any.

    The bar rises with each run to `least_gain`, so most losers cost a run or two.
    """
    by_model: dict[str, list[float]] = defaultdict(list)
    gains, ran, reason = [], False, None
    for model, pair in pairs:
        by_model[model].append(pair.gain)
        gains.append(pair.gain)
        ran |= pair.ran
        leeway = policy.leeway * (len(gains) ** -0.5 - count**-0.5)
        if pair.candidate.failed > pair.parent.failed:
            reason = "a run fails on dev"
        elif fmean(gains) < math.log(policy.least_gain) - leeway:
            reason = "it gains too little on dev"
        if reason:
            break
    if not reason and not ran:
        reason = NOT_RUN
    if not reason and count > 1 and summarise(gains, count).p_value > policy.screen_p_value:
        reason = "its gain on dev is within the noise"
    return summarise([fmean(each) for each in by_model.values()], len(gains)), reason
