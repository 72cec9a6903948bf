"""A run told by hypothesis, derived from its ledger. The result, the log, the casebook and an LLM all read this."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mipagent.ledger import FORMAT, LEDGER, STATED, Event, read_batches

FAULTS = ("error", "timeout", "invalid")


@dataclass
class Chapter:
    """All about one arm. `gain` and `bound_gain` sum relative gains, and `bounds` counts the bounds that it gave.

    A source of solutions or bounds that is no hypothesis, such as the start, has no `planner`.
    `dropped` is the event that took the arm out of the search, for as long as it stays out.
    """

    arm: str
    planner: str | None = None
    stated: dict[str, str] = field(default_factory=dict)
    when: list[str] = field(default_factory=list)
    file: str | None = None
    selection: dict[str, Any] | None = None
    outcomes: dict[str, int] = field(default_factory=dict)
    seconds: float = 0.0
    improvements: int = 0
    gain: float = 0.0
    bounds: int = 0
    bound_gain: float = 0.0
    last_gain_at: float | None = None
    last_trial: Event = field(default_factory=dict)
    last_fault: str | None = None
    dropped: Event | None = None

    @property
    def trials(self) -> int:
        return sum(self.outcomes.values())

    @property
    def last(self) -> dict[str, Any]:
        return {name: self.last_trial[name] for name in ("outcome", "size", "scope", "note") if name in self.last_trial}

    @property
    def withdrawn(self) -> bool:
        return self.dropped is not None and self.dropped["event"] == "withdrawn"

    def add_trial(self, event: Event) -> None:
        outcome = event["outcome"]
        self.outcomes[outcome] = self.outcomes.get(outcome, 0) + 1
        self.seconds += event["seconds"]
        self.gain += event.get("gain", 0.0)
        self.bound_gain += event.get("bound_gain", 0.0)
        self.last_trial = event
        if outcome in FAULTS:
            self.last_fault = event.get("note")
        if self.dropped and self.dropped["event"] == "parked":
            self.dropped = None

    def state(self, event: Event) -> None:
        self.stated = {name: event[name] for name in STATED if name in event} | self.stated
        self.planner, self.when, self.dropped = event["planner"], event.get("when", self.when), None
        self.file, self.selection = event.get("file", self.file), event.get("selection", self.selection)


class Chapters(dict[str, Chapter]):
    """The chapters by arm. Feed it the events in order, and it is up to date after each."""

    def __init__(self) -> None:
        super().__init__()
        # The core time that open trials had in slices, which their own events will count again.
        self._sliced: dict[int, float] = {}
        self._bound: float | None = None

    def __missing__(self, arm: str) -> Chapter:
        return self.setdefault(arm, Chapter(arm))

    def apply(self, event: Event) -> None:
        match event["event"]:
            case "trial":
                chapter = self[event["arm"]]
                chapter.add_trial(event)
                chapter.seconds -= self._sliced.pop(event["trial"], 0.0)
            case "slice":
                self[event["arm"]].seconds += event["seconds"]
                self._sliced[event["trial"]] = self._sliced.get(event["trial"], 0.0) + event["seconds"]
            case "incumbent":
                chapter = self[event["arm"]]
                chapter.improvements, chapter.last_gain_at = chapter.improvements + 1, event["time"]
            case "bound":
                if event["source"] in self and event["bound"] != self._bound:
                    self[event["source"]].bounds += 1
                self._bound = event["bound"]
            case "proposal" | "hypothesis":
                self[event["arm"]].state(event)
            case "parked" | "retired" | "withdrawn" if not self[event["arm"]].withdrawn:
                self[event["arm"]].dropped = event

    def told(self) -> list[Chapter]:
        """One chapter for each hypothesis, those that earned most first."""
        hypotheses = (chapter for chapter in self.values() if chapter.planner)
        return sorted(hypotheses, key=lambda c: (-c.gain, -c.improvements, -c.bound_gain, -c.bounds, -c.seconds))


def tell(events: Iterable[Event]) -> list[Chapter]:
    chapters = Chapters()
    for event in events:
        chapters.apply(event)
    return chapters.told()


def run_events(run: Path) -> list[Event]:
    return [event for batch in run_batches(run) for event in batch]


def run_batches(run: Path) -> Iterator[list[Event]]:
    try:
        for batch in read_batches(run / LEDGER):
            for event in batch:
                if event["event"] == "start" and event.get("format") != FORMAT:
                    raise unusable(run, f"its format is {event.get('format')}, and this release reads format {FORMAT}")
            yield batch
    except OSError:
        raise unusable(run, f"not a run folder: it has no readable {LEDGER}") from None
    except ValueError as error:
        raise unusable(run / LEDGER, str(error)) from None


@contextlib.contextmanager
def reading(run: Path) -> Iterator[None]:
    """Within this, a record that lacks a field or has one of the wrong type is bad input."""
    try:
        yield
    except (KeyError, TypeError) as error:
        raise unusable(run, f"its records are damaged ({type(error).__name__}: {error})") from None


def unusable(path: Path, cause: str) -> Exception:
    # Imported only now, since it brings NumPy with it, and `log` should not wait for that.
    from mipverify import InputError

    return InputError(f"{path}: {cause}")
