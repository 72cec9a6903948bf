"""What worked in a run, and what became of each hypothesis."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

from mipagent.gap import relative_gap
from mipagent.report.account import Account
from mipagent.story import Chapter
from mipagent.wording import count, number, percent, span

MOST_EARNERS = 3
# Any method gains much from a poor first solution, so what counts is the gain after this share of the run.
OPENING = 0.1


def late_gains(account: Account) -> dict[str, float]:
    """Each arm's summed relative gain once the opening was over."""
    gains: dict[str, float] = defaultdict(float)
    for before, event in itertools.pairwise(account.of("incumbent")):
        if event["time"] > OPENING * account.result.seconds:
            gains[event["arm"]] += relative_gap(before["objective"], event["objective"])
    return {arm: gain for arm, gain in gains.items() if gain}


def what_worked(account: Account) -> Iterator[tuple[str, str]]:
    """The arms that mattered most, each with what it did."""
    arms, incumbents, late = account.result.arms, account.of("incumbent"), late_gains(account)
    gains = late or {name: arm.gain for name, arm in arms.items() if arm.gain}
    whole = f"the gain after {span(OPENING * account.result.seconds)}" if late else "the gain"
    spent = sum(arm.seconds for arm in arms.values()) or 1
    for name in sorted(gains, key=gains.__getitem__, reverse=True)[:MOST_EARNERS]:
        share = gains[name] / sum(gains.values())
        yield name, f"{share:.0%} of {whole}, in {arms[name].seconds / spent:.0%} of the time"
        whole = "it"
    if incumbents:
        first, last = incumbents[0], incumbents[-1]
        yield first["arm"], f"the first solution, {number(first['objective'])}, after {span(first['time'])}"
        if last is not first:
            yield last["arm"], f"the last improvement, after {span(last['time'])}"


def earned(chapter: Chapter) -> str:
    parts = []
    if chapter.improvements:
        parts.append(f"{count(chapter.improvements, 'improvement')}, gain {percent(chapter.gain)}")
    if chapter.bounds or chapter.bound_gain:
        gain = f", gain {percent(chapter.bound_gain)}" if chapter.bound_gain else ""
        parts.append(f"{count(chapter.bounds, 'bound')}{gain}")
    return "; ".join(parts) or "no gain"


def outcomes(chapter: Chapter) -> str:
    ranked = sorted(chapter.outcomes.items(), key=lambda item: -item[1])
    return ", ".join(f"{amount:,} {outcome}" for outcome, amount in ranked) or "none has ended"


def fate(chapter: Chapter, account: Account) -> str:
    """Why the arm was dropped, as far as the ledger tells."""
    dropped, last = chapter.dropped or {}, chapter.last_trial
    if dropped.get("event") == "withdrawn":
        return f"withdrawn at {span(dropped['time'])}, since its trials ended as {dropped['outcome']}"
    if dropped.get("event") == "retired":
        return f"retired after {count(dropped['errors'], 'error')}"
    if "not solution" in chapter.when and account.result.objective is not None:
        return "not needed once there was a solution"
    if not last:
        return "no trial of it has ended"
    if last.get("note") == "still open when the run ended":
        return "in use until the end"
    if dropped:
        return f"parked at {span(dropped['time'])}: too many trials in a row gained nothing"
    if chapter.stated.get("switch") == "after one trial":
        return "done after its one trial"
    return f"kept, and last tried at {span(last['time'])}"
