"""Run one timed process on a fixed set of cores, and leave nothing of it behind."""

import contextlib
import os
import signal
import subprocess
from collections.abc import Iterator, Sequence
from typing import IO

import psutil


def run_confined(
    arguments: Sequence[str], threads: int, seconds: float, output: IO[bytes] | int = subprocess.DEVNULL
) -> int | None:
    """Run a command on the first `threads` cores. Return its exit status, or None if its time ran out."""
    with _confined(threads):
        process = subprocess.Popen(
            arguments, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True
        )
    try:
        return process.wait(seconds)
    except subprocess.TimeoutExpired:
        return None
    finally:
        _kill_tree(process)


@contextlib.contextmanager
def _confined(threads: int) -> Iterator[None]:
    """A child inherits the affinity of the thread that starts it, so it never runs anywhere else."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(cores)[:threads])
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def _kill_tree(process: subprocess.Popen[bytes]) -> None:
    """The group holds the orphans; the list of descendants holds those that left the group."""
    descendants = psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    for descendant in descendants:
        with contextlib.suppress(psutil.NoSuchProcess):
            descendant.kill()
    process.wait()
