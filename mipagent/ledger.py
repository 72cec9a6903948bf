"""The append-only record of a run. Results, logs and reports are all derived from its events."""

import contextlib
import fcntl
import gc
import json
import os
import time
from collections.abc import Callable, Iterator, Sequence
from io import FileIO
from pathlib import Path
from typing import IO, Any

FORMAT = 1
LEDGER = "trials.jsonl"
# The words of a "hypothesis" event.
STATED = ("observation", "action", "invariants", "released", "completion", "validation", "switch")
# Bytes. The events of a block this small stay in the processor's cache, and the next block's reuse their memory.
BLOCK = 1 << 17

Event = dict[str, Any]
Observer = Callable[[Event], None]

_encode = json.JSONEncoder(allow_nan=False, separators=(",", ":")).encode


class Ledger:
    """Writes one JSON object per line to a file from `locked`. It has numbered `trials` trials so far."""

    def __init__(
        self, file: FileIO, clock: Callable[[], float], observers: Sequence[Observer] = (), trials: int = 0
    ) -> None:
        self._file, self._clock, self._observers = file, clock, observers
        self.trials = trials
        self.write("start", format=FORMAT, unix_time=time.time())

    def write(self, event: str, /, **fields: Any) -> None:
        record = {"event": event, "time": round(self._clock(), 4), **fields}
        self._append((_encode(record) + "\n").encode())
        for observer in self._observers:
            observer(record)

    def _append(self, line: bytes) -> None:
        """All of the line or, on a full disk, none of it."""
        written = 0
        try:
            while written < len(line):
                written += os.write(self._file.fileno(), line[written:])
        except OSError:
            with contextlib.suppress(OSError):
                self._file.truncate(self._file.seek(0, os.SEEK_END) - written)
            raise


@contextlib.contextmanager
def locked(path: Path) -> Iterator[FileIO]:
    """The file, to append to, under the lock that keeps a second writer out. Raises BlockingIOError if it is held."""
    with FileIO(path, "a") as file:
        # A reader that asks `is_live` holds the lock for an instant.
        deadline = time.monotonic() + 0.3
        while not _lock(file, fcntl.LOCK_EX):
            if time.monotonic() > deadline:
                raise BlockingIOError(0, "another process is writing to this run", str(path.parent))
            time.sleep(0.01)
        yield file


def is_live(path: Path) -> bool:
    """Whether a process is writing to this ledger."""
    with path.open("rb") as file:
        return not _lock(file, fcntl.LOCK_SH)


def _lock(file: IO[bytes], kind: int) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def drop_torn_line(path: Path) -> None:
    """Take off a last line that a crash cut short, so that the next one starts on a line of its own."""
    os.truncate(path, path.read_bytes().rfind(b"\n") + 1)


def read_events(path: Path) -> list[Event]:
    """The complete events in a ledger. A last line that a crash cut off is left out."""
    return [event for batch in read_batches(path) for event in batch]


def read_batches(path: Path) -> Iterator[list[Event]]:
    """The same events, a block at a time, which is much faster for a reader that keeps few of them."""
    first_line = 1
    with path.open("rb") as file:
        while text := file.read(BLOCK) + file.readline():
            yield (events := parse_events(text, first_line))
            # The rest of a line that is being written would be taken for a line of its own.
            if not text.endswith(b"\n"):
                return
            first_line += len(events)


def parse_events(text: bytes, first_line: int = 1) -> list[Event]:
    """Raises ValueError, with the number of the first line that is no event."""
    from pydantic_core import from_json

    lines = text.split(b"\n")[:-1]
    # The collector would only scan the new events again and again.
    collecting = gc.isenabled()
    gc.disable()
    try:
        events: list[Event] = from_json(b"[%b]" % b",".join(lines))
        if all(event["event"] for event in events):
            return events
    except (ValueError, KeyError, TypeError):
        pass
    finally:
        if collecting:
            gc.enable()
    # The fast parser cannot name the line, and it refuses lone surrogates, which a file name may hold.
    return [_parse_line(line, number) for number, line in enumerate(lines, first_line)]


def _parse_line(line: bytes, number: int) -> Event:
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(event := json.loads(line), dict) and "event" in event:
            return event
    raise ValueError(f"line {number} is damaged")
