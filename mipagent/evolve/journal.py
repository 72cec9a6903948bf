"""A search's checkpoint: every reply and measurement, saved as it arrives.

All else follows from those and the seed. So a search resumes by running again, and finds its answers here.
"""

import contextlib
import hashlib
import json
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from mipagent.ledger import Event, drop_torn_line, read_events
from mipagent.validation import adapter
from mipverify import InputError

JOURNAL = "journal.jsonl"

T = TypeVar("T")


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:16]


class Journal:
    """`require` is called before anything new is made, and may raise to stop the search.

    `fresh_seconds` is the time that making things has taken in this process.
    """

    def __init__(self, folder: Path, require: Callable[[], None]) -> None:
        self._path, self._require = folder / JOURNAL, require
        folder.mkdir(parents=True, exist_ok=True)
        self._path.touch()
        drop_torn_line(self._path)
        try:
            self._entries = {(entry["event"], entry["key"]): entry for entry in read_events(self._path)}
        except (ValueError, KeyError) as error:
            raise InputError(f"{self._path}: the search cannot go on from it: {error}") from None
        self.fresh_seconds = 0.0

    def has(self, kind: type, key: str) -> bool:
        return (kind.__name__, key) in self._entries

    def recall(self, kind: type[T], key: str, make: Callable[[], T]) -> T:
        if entry := self._entries.get((kind.__name__, key)):
            saved: T = adapter(kind).validate_python(entry["value"])
            return saved
        self._require()
        before = self.fresh_seconds
        with self.timing():
            value = make()
        seconds = round(self.fresh_seconds - before, 6)
        entry = {"event": kind.__name__, "key": key, "seconds": seconds, "value": adapter(kind).dump_python(value)}
        with self._path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(entry) + "\n")
        self._entries[kind.__name__, key] = entry
        return value

    @contextlib.contextmanager
    def timing(self) -> Iterator[None]:
        began = time.monotonic()
        try:
            yield
        finally:
            self.fresh_seconds += time.monotonic() - began

    def entries(self, *kinds: type) -> list[Event]:
        names = {kind.__name__ for kind in kinds}
        return [entry for entry in self._entries.values() if entry["event"] in names]
