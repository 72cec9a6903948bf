"""What worked in a run, and what became of each hypothesis."""

from collections.abc import Iterator

from mipagent.report.account import Account
from mipagent.story import Chapter
from mipagent.wording import count, number, percent, span

MOST_EARNERS = 3


def what_worked(account: Account) -> Iterator[tuple[str, str]]:
    """The arms that mattered most, each with what it did."""
    arms, incumbents = account.result.arms.values(), account.of("incumbent")
    gained, spent = sum(arm.gain for arm in arms), sum(arm.seconds for arm in arms)
    for arm in [chapter for chapter in account.chapters if chapter.gain][:MOST_EARNERS]:
        share = f"{arm.gain / gained:.0%} of the gain in {arm.seconds / (spent or 1):.0%} of the time"
        yield arm.arm, f"{count(arm.improvements, 'improvement')}, {share}"
    if incumbents:
        first, last = incumbents[0], incumbents[-1]
        yield first["arm"], f"the first solution, {number(first['objective'])}, after {span(first['time'])}"
        if last is not first:
            yield last["arm"], f"the last improvement, after {span(last['time'])}"


def earned(chapter: Chapter) -> str:
    parts = [f"{chapter.improvements} improvements, gain {percent(chapter.gain)}"] if chapter.improvements else []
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
        return f"withdrawn after {span(dropped['time'])}, since its trials ended as {dropped['outcome']}"
    if dropped.get("event") == "retired":
        return f"retired after {count(dropped['errors'], 'error')}"
    if "not solution" in chapter.when and account.result.objective is not None:
        return "not needed once there was a solution"
    if not last:
        return "no trial of it has ended"
    if last.get("note") == "still open when the run ended":
        return "in use until the end"
    if dropped:
        return f"parked after {span(dropped['time'])}: too many trials in a row gained nothing"
    if chapter.stated.get("switch") == "after one trial":
        return "done after its one trial"
    return f"not dropped; last tried after {span(last['time'])}"
