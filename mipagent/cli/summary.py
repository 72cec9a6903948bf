"""The closing summary of a run."""

from pathlib import Path

from mipagent.cli.progress import number, percent
from mipagent.gap import relative_gap
from mipagent.run.result import Result

REASONS = {
    "proof": "proved",
    "budget": "the budget ran out",
    "gap": "the gap was reached",
    "target": "the target was reached",
    "stall": "the search stalled",
    "interrupted": "interrupted",
    "nothing_left": "every method had ended or failed; see trials.jsonl",
}


def summary(result: Result, folder: Path) -> str:
    lines = {"status": f"{result.status} ({REASONS[result.stop_reason or '']}, after {result.seconds:.1f} s)"}
    if result.objective is not None:
        lines["objective"] = f"{number(result.objective)} (verified)"
    if result.dual_bound is not None:
        lines["bound"] = f"{number(result.dual_bound)} (numerical)"
    if result.gap is not None:
        lines["gap"] = percent(result.gap)
    if result.start:
        lines["start"] = _compare(result, result.start["objective"], "not feasible as given")
    if baseline := result.baseline:
        found = _compare(result, baseline["objective"], "no solution")
        lines["baseline"] = f"{baseline['solver']}: {found}; its bound {number(baseline['dual_bound'])}"
    earners = sorted(
        (name for name, arm in result.arms.items() if arm.improvements), key=lambda n: -result.arms[n].gain
    )
    if earners:
        lines["found by"] = ", ".join(f"{name} ({result.arms[name].improvements})" for name in earners[:5])
    if result.llm.calls:
        lines["LLM"] = f"{result.llm.calls} calls, {result.llm.tokens} tokens, {result.llm.seconds:.1f} s"
    if result.objective is not None:
        lines["solution"] = str(folder / "best.sol")
    lines["log"] = str(folder / "trials.jsonl")
    return "\n".join(f"{label:<10} {text}" for label, text in lines.items())


def _compare(result: Result, other: float | None, otherwise: str) -> str:
    if other is None or result.objective is None:
        return otherwise if other is None else number(other)
    difference = relative_gap(result.objective, other)
    if difference < 1e-9:
        return f"{number(other)} (this run's is the same)"
    better = (result.objective > other) == result.maximize
    return f"{number(other)} (this run's is {percent(difference)} {'better' if better else 'worse'})"
