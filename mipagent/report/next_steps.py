"""What to try after a run. These are rules of thumb on its ledger, each with the observation behind it."""

import math
import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from mipagent.gap import relative_gap
from mipagent.report.account import Account
from mipagent.story import FAULTS
from mipagent.wording import count, percent, span

# A run counts as still improving if the objective moved by this much, relatively, in the last share of its time.
LATE, NOTABLE = 1 / 3, 1e-5
MOST_STEPS = 3


@dataclass(frozen=True)
class Step:
    reason: str
    command: str | None = None


def next_steps(account: Account) -> list[Step]:
    run = shlex.quote(str(account.name))
    if account.live:
        return [Step("The run is still going.", f"mipagent log {run} --follow")]
    return [*_faults(account, run), *_by_status(account, run)][:MOST_STEPS]


def _faults(account: Account, run: str) -> Iterator[Step]:
    """Only a user's own operator is theirs to mend."""
    faults = {c.arm: sum(c.outcomes.get(fault, 0) for fault in FAULTS) for c in account.chapters if c.planner == "user"}
    if any(faults.values()):
        arm = max(faults, key=faults.__getitem__)
        yield Step(f"{count(faults[arm], 'trial')} of {arm} failed.", f"mipagent log {run} --arm {shlex.quote(arm)}")


def _by_status(account: Account, run: str) -> Iterator[Step]:
    result = account.result
    resume = f"mipagent resume {run} --budget {_duration(result.seconds)}"
    if result.status == "unbounded":
        yield Step("The objective can improve without end: look for a missing bound or row, or the wrong sense.")
    elif result.status in ("optimal", "infeasible"):
        if result.conflict:
            yield Step("Relax or correct one of the conflicting rows or bounds, and solve again.")
        if result.certified == result.status:
            yield Step("No more search is needed: the answer is certified.")
        elif result.certified or result.certified_note:
            yield Step("No more search is needed, though the certificate falls short of the numerical answer.")
        else:
            yield Step("No more search is needed. To try for a proof in exact arithmetic:", f"{resume} --certify")
    elif result.stop_reason in (None, "interrupted"):
        yield Step("The run stopped early, and can go on from where it was.", resume)
    elif result.objective is None:
        yield Step("No solution yet. Give the search for one all of the time:", f"{resume} --focus primal")
        yield Step("A plan of your own helps, even a partial or infeasible one:", f"{resume} --start plan.sol")
    else:
        yield from _with_a_gap(account, resume)


def _with_a_gap(account: Account, resume: str) -> Iterator[Step]:
    result, incumbents = account.result, account.of("incumbent")
    assert result.objective is not None
    if result.stop_reason in ("gap", "target"):
        yield Step(f"The run stopped at its --{result.stop_reason}, as asked. To search on:", resume)
        return
    earlier = [event["objective"] for event in incumbents if event["time"] <= (1 - LATE) * result.seconds]
    late_gain = relative_gap(earlier[-1], result.objective) if earlier else math.inf
    if late_gain >= NOTABLE:
        news = f"gained {percent(late_gain)}" if earlier else "found the first solution"
        yield Step(f"The last third of the run {news}, so more time is likely to pay.", resume)
        return
    quiet = f"Solutions have stalled: the last {span(LATE * result.seconds)} gained next to nothing."
    gap = "There is no bound yet" if result.gap is None else f"The gap of {percent(result.gap)} may lie in the bound"
    yield Step(f"{quiet} {gap}:", f"{resume} --focus dual")
    idea = "A better solution may take a new idea: your own --operator, or an LLM's."
    yield Step(idea, f"{resume} --focus primal --llm NAME")


def _duration(seconds: float) -> str:
    """About as long again, and at least a minute."""
    minutes = max(round(seconds / 60), 1)
    return f"{minutes}m" if minutes < 55 else f"{round(minutes / 60)}h"
