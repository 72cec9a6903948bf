"""Keeps a machine's processes within its memory limit, by having fewer workers."""

import contextlib
from collections.abc import Mapping
from typing import Generic, TypeVar

W = TypeVar("W")

# Seconds between two looks.
INTERVAL = 0.5
# Bytes that a worker is taken to need until it has been measured: in any case, and for each nonzero.
FIRST_GUESS, GUESS_PER_NONZERO = 20 << 20, 64
# Likewise, the bytes beyond which a worker is overgrown. A fresh search needs a fraction of them.
ALLOWANCE, ALLOWANCE_PER_NONZERO = 256 << 20, 2000


class MemoryGuard(Generic[W]):
    """`room` is the number of further workers that fit. With `few` cores, no worker is there only to widen a search."""

    def __init__(self, limit: int, nonzeros: int, few: bool = False) -> None:
        self._few = few
        self._limit, self._guess = limit, FIRST_GUESS + GUESS_PER_NONZERO * nonzeros
        self._seen: set[W] = set()
        self.allowance = ALLOWANCE + ALLOWANCE_PER_NONZERO * nonzeros
        self.room = limit // self._guess - 1

    def surplus(self, own: int, sizes: Mapping[W, int]) -> dict[W, bool]:
        """The workers to end, and for each whether it is to blame. `sizes` lists the oldest first.

        The largest goes if cores are few, or if it holds more than all the others. Otherwise there are just too many,
        and the youngest have least to lose. The largest is always to blame, or its arm would restart for ever.
        """
        kept, surplus = dict(sizes), {}
        while kept and own + sum(kept.values()) > self._limit:
            largest = max(kept, key=kept.__getitem__)
            greedy = self._few or 2 * kept[largest] > sum(kept.values())
            worker = largest if greedy else next(reversed(kept))
            surplus[worker] = worker == largest
            del kept[worker]
        grown = [size for worker, size in kept.items() if worker in self._seen]
        usual = max(sum(grown) // len(grown), 1) if grown else self._guess
        promised = sum(size if worker in self._seen else max(size, usual) for worker, size in kept.items())
        self.room = 0 if surplus else (self._limit - own - promised) // usual
        self._seen = set(kept)
        return surplus


def private_bytes(pid: int | None) -> int:
    """Resident memory without mapped files, which the libraries and the problem are: all workers share those."""
    import psutil

    with contextlib.suppress(psutil.Error):
        usage = psutil.Process(pid).memory_info()
        return int(usage.rss - getattr(usage, "shared", 0))
    return 0
