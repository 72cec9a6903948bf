"""The closing summary of a run."""

from pathlib import Path

from mipagent.ledger import LEDGER
from mipagent.report.findings import REASONS, findings
from mipagent.run.result import Result
from mipagent.wording import printable


def summary(result: Result, folder: Path) -> str:
    lines = {"status": f"{result.status} ({REASONS[result.stop_reason or '']}, after {result.seconds:.1f} s)"}
    lines |= {finding.name: str(finding) for finding in findings(result, folder)}
    earners = sorted((arm for arm in result.arms.values() if arm.improvements), key=lambda arm: -arm.gain)
    if earners:
        lines["found by"] = ", ".join(f"{arm.arm} ({arm.improvements})" for arm in earners[:5])
    if result.llm.calls:
        lines["LLM"] = f"{result.llm.calls} calls, {result.llm.tokens} tokens, {result.llm.seconds:.1f} s"
    if result.objective is not None:
        lines["solution"] = str(folder / "best.sol")
    lines["log"] = str(folder / LEDGER)
    return printable("\n".join(f"{label:<10} {text}" for label, text in lines.items()))
