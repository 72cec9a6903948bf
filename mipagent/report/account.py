"""A run folder, read once for telling: whether it has ended, was killed, or is still going."""

import gc
from dataclasses import dataclass
from pathlib import Path

from mipagent.ledger import LEDGER, Event, is_live
from mipagent.manifest import Manifest, read_manifest
from mipagent.report.findings import REASONS
from mipagent.run.result import Result
from mipagent.story import Chapter, run_events
from mipagent.wording import count, span


@dataclass(frozen=True)
class Account:
    """`folder` is where the files are, and `name` is what the user calls it. `chapters` are best first."""

    folder: Path
    name: Path
    manifest: Manifest | None
    result: Result
    chapters: list[Chapter]
    events: dict[str, list[Event]]
    live: bool

    def of(self, kind: str) -> list[Event]:
        return self.events.get(kind, [])

    @property
    def model_name(self) -> str:
        return self.manifest.model.name if self.manifest else self.folder.resolve().name

    @property
    def state(self) -> str:
        return "running" if self.live else "ended" if self.result.stop_reason else "cut off"

    @property
    def ending(self) -> str:
        after = span(self.result.seconds)
        if legs := len(self.of("resumed")):
            after += f" in {count(legs + 1, 'leg')}"
        if reason := self.result.stop_reason:
            return f"{REASONS.get(reason, reason)}, after {after}"
        return f"still running, after {after}" if self.live else f"cut off after {after}: the run did not reach its end"

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(event["text"] for event in self.of("note")))


def read_account(folder: Path, name: Path | None = None) -> Account:
    # Asked first, so that a run that ends meanwhile does not look killed.
    live = (folder / LEDGER).is_file() and is_live(folder / LEDGER)
    events = run_events(folder)
    # The events stay until the command ends, so the collector need not scan them.
    gc.freeze()
    result, by_kind = Result.of(events), dict[str, list[Event]]()
    for event in events:
        by_kind.setdefault(event["event"], []).append(event)
    return Account(folder, name or folder, read_manifest(folder), result, result.arms.told(), by_kind, live)
