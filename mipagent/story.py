"""A run told by hypothesis, derived from its ledger. The log, the casebook and an LLM all read this."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mipagent.ledger import STATED, Event, read_events
from mipverify import InputError

FAULTS = ("error", "timeout", "invalid")


@dataclass
class Chapter:
    """All about one arm. `gain` sums its relative gains; `last` is its last trial, with scope and size."""

    arm: str
    planner: str
    stated: dict[str, str] = field(default_factory=dict)
    file: str | None = None
    selection: dict[str, Any] | None = None
    outcomes: dict[str, int] = field(default_factory=dict)
    seconds: float = 0.0
    improvements: int = 0
    gain: float = 0.0
    last_gain_at: float | None = None
    last: dict[str, Any] = field(default_factory=dict)
    last_fault: str | None = None
    withdrawn: bool = False

    def apply(self, event: Event) -> None:
        match event["event"]:
            case "proposal" | "hypothesis":
                self.stated = {name: event[name] for name in STATED if name in event} | self.stated
                self.file, self.selection = (
                    event.get("file", self.file),
                    event.get("selection", self.selection),
                )
            case "incumbent":
                self.improvements, self.last_gain_at = self.improvements + 1, event["time"]
            case "withdrawn":
                self.withdrawn = True
            case "trial":
                self.outcomes[event["outcome"]] = self.outcomes.get(event["outcome"], 0) + 1
                self.seconds = round(self.seconds + event["seconds"], 3)
                self.gain = round(self.gain + event.get("gain", 0.0), 9)
                self.last = {name: event[name] for name in ("outcome", "size", "scope", "note") if name in event}
                if event["outcome"] in FAULTS:
                    self.last_fault = event.get("note")


def tell(events: Iterable[Event]) -> list[Chapter]:
    """One chapter for each hypothesis, those that earned most first."""
    chapters: dict[str, Chapter] = {}
    for event in events:
        if event["event"] in ("proposal", "hypothesis"):
            chapters.setdefault(event["arm"], Chapter(event["arm"], event["planner"]))
        if event.get("arm") in chapters:
            chapters[event["arm"]].apply(event)
    return sorted(chapters.values(), key=lambda each: (-each.gain, -each.improvements, -each.seconds))


def run_events(run: Path) -> list[Event]:
    try:
        return read_events(run / "trials.jsonl")
    except (OSError, ValueError):
        raise InputError(f"{run}: not a run folder: it has no readable trials.jsonl") from None
