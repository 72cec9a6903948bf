"""A run's result, derived from its ledger and from nothing else."""

from dataclasses import asdict, dataclass, field
from typing import Any

from mipagent.gap import relative_gap
from mipagent.ledger import FORMAT, Event


@dataclass
class ArmRecord:
    trials: int = 0
    improvements: int = 0
    seconds: float = 0.0
    gain: float = 0.0


@dataclass
class LlmUse:
    calls: int = 0
    tokens: int = 0
    seconds: float = 0.0


@dataclass
class Result:
    """Values are in the model's own sense. Feed it the events in order, and it is up to date after each."""

    status: str = "unknown"
    objective: float | None = None
    dual_bound: float | None = None
    stop_reason: str | None = None
    seconds: float = 0.0
    maximize: bool = False
    start: dict[str, Any] | None = None
    baseline: dict[str, Any] | None = None
    arms: dict[str, ArmRecord] = field(default_factory=dict)
    llm: LlmUse = field(default_factory=LlmUse)

    @property
    def gap(self) -> float | None:
        if self.objective is None or self.dual_bound is None:
            return None
        return relative_gap(self.objective, self.dual_bound)

    def apply(self, event: Event) -> None:
        self.seconds = event["time"]
        match event["event"]:
            case "incumbent":
                self.status, self.objective = "feasible", event["objective"]
                self.arms.setdefault(event["arm"], ArmRecord()).improvements += 1
            case "bound":
                self.dual_bound = event["bound"]
            case "trial":
                record = self.arms.setdefault(event["arm"], ArmRecord())
                record.trials += 1
                record.seconds = round(record.seconds + event["seconds"], 3)
                record.gain += event.get("gain", 0.0)
            case "llm_call":
                self.llm.calls += 1
                self.llm.tokens += event["tokens"]
                self.llm.seconds = round(self.llm.seconds + event["seconds"], 3)
            case "frozen":
                self.maximize, self.start, self.baseline = (
                    event["maximize"],
                    event["start"],
                    event["baseline"],
                )
            case "end":
                self.status, self.stop_reason = event["status"] or self.status, event["stop_reason"]
                if self.status in ("infeasible", "unbounded"):
                    self.objective = self.dual_bound = None

    def as_json(self) -> dict[str, Any]:
        fields = asdict(self)
        headline = {name: fields.pop(name) for name in ("status", "objective", "dual_bound")}
        evidence = None if self.dual_bound is None else "numerical"
        return {"format": FORMAT, **headline, "gap": self.gap, "bound_evidence": evidence, **fields}
