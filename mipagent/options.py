"""What the user asks of a run."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

LLM_BUDGET, LLM_TIMEOUT = 300_000, 600.0
# The packages whose versions decide how a run goes.
PACKAGES = ("mipagent", "highspy", "pyscipopt", "ortools")
Focus = Literal["both", "primal", "dual"]
NO_REPORT = "MIPAGENT_NO_REPORT"


def report_wanted() -> bool:
    return os.environ.get(NO_REPORT, "") in ("", "0")


@dataclass(frozen=True, kw_only=True)
class Options:
    """Times are in seconds, `memory` is in bytes, and `target` is in the model's own sense."""

    budget: float
    threads: int
    memory: int
    cluster: str | None = None
    seed: int = 0
    out: Path | None = None
    start: Path | None = None
    skills: Path | None = None
    focus: Focus = "both"
    gap: float | None = None
    target: float | None = None
    stall: float | None = None
    baseline: bool = False
    certify: bool = False
    decomposition: Path | None = None
    operators: tuple[Path, ...] = ()
    llm: tuple[str, ...] = ()
    llm_budget: int = LLM_BUDGET
    llm_timeout: float = LLM_TIMEOUT
    notes: Path | None = None
    cases: bool = True
    report: bool = field(default_factory=report_wanted)
