"""Keeps the process tree within its memory limit."""

import contextlib
from collections.abc import Sequence

from mipagent.workers.pool import Worker

INTERVAL = 0.5


class MemoryGuard:
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._next_look = 2 * INTERVAL
        self.has_room = True

    def offender(self, now: float, workers: Sequence[Worker]) -> Worker | None:
        """The largest worker, if all processes together are over the limit."""
        if now < self._next_look:
            return None
        self._next_look = now + INTERVAL
        sizes = {
            worker: sum(_private_bytes(pid) for pid in (worker.pid, worker.sandbox_pid) if pid is not None)
            for worker in workers
            if worker.pid is not None
        }
        total = _private_bytes(None) + sum(sizes.values())
        self.has_room = not sizes or total + total / (len(sizes) + 1) < self._limit
        return max(sizes, key=sizes.__getitem__) if sizes and total > self._limit else None


def _private_bytes(pid: int | None) -> int:
    """Resident memory without mapped files, which the libraries and the problem are: all workers share those."""
    import psutil

    with contextlib.suppress(psutil.Error):
        usage = psutil.Process(pid).memory_info()
        return int(usage.rss - getattr(usage, "shared", 0))
    return 0
