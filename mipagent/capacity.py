"""The cores and the memory that this process may use."""

import contextlib
import math
import os
from pathlib import Path

_CGROUP = Path("/sys/fs/cgroup")


def _container_limits(*names: str) -> list[float]:
    """The limits in these files of this process's control group and its parents, divided by any period."""
    groups = [_CGROUP]
    with contextlib.suppress(OSError):
        own = _CGROUP / Path("/proc/self/cgroup").read_text().rpartition("::/")[2].strip()
        groups += [group for group in (own, *own.parents) if group.is_relative_to(_CGROUP)]
    limits = []
    for group in groups:
        with contextlib.suppress(OSError, ValueError):
            amount, *period = (float(word) for name in names for word in (group / name).read_text().split())
            limits += [amount / math.prod(period)] * (amount > 0)
    return limits


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quotas = _container_limits("cpu.max") + _container_limits("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us")
    return math.ceil(min(cores, *quotas, math.inf))


def usable_memory() -> int:
    """Most of the memory that this process may use."""
    installed = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    limits = _container_limits("memory.max") + _container_limits("memory/memory.limit_in_bytes")
    return int(0.8 * min(installed, *limits, math.inf))
