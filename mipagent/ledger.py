"""The append-only record of a run. Results, logs and reports are all derived from its events."""

import fcntl
import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

FORMAT = 1
# The words of a "hypothesis" event.
STATED = ("observation", "action", "invariants", "released", "completion", "validation", "switch")

Event = dict[str, Any]
Observer = Callable[[Event], None]


class Ledger:
    """Writes one JSON object per line, under a lock that keeps a second writer out."""

    def __init__(self, path: Path, clock: Callable[[], float], observers: Sequence[Observer] = ()) -> None:
        self._file = path.open("a", encoding="utf-8", buffering=1)
        fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        self._clock = clock
        self._observers = observers
        self.write("start", format=FORMAT, unix_time=time.time())

    def write(self, event: str, /, **fields: Any) -> None:
        record = {"event": event, "time": round(self._clock(), 4), **fields}
        self._file.write(json.dumps(record, allow_nan=False) + "\n")
        for observer in self._observers:
            observer(record)

    def close(self) -> None:
        self._file.close()


def read_events(path: Path) -> list[Event]:
    """The complete events in a ledger. A last line that a crash cut off is left out."""
    return [json.loads(line) for line in path.read_bytes().split(b"\n")[:-1]]
