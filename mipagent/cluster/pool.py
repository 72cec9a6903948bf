"""The pool of a run on a cluster."""

import contextlib
import functools
import itertools
import math
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

import numpy as np

from mipagent.capacity import usable_cores
from mipagent.cluster.connection import Connection, Line, require_reachable
from mipagent.cluster.points import packed
from mipagent.ipc.message import Message, encode
from mipagent.problem.problem import Problem
from mipagent.sandbox.shelf import fetch
from mipagent.wording import count
from mipagent.workers.launcher import Launcher
from mipagent.workers.pool import FEW_CORES, Machine, MakePool, Pool, Worker, lost

# Only trials on the coordinator have a reason to send these.
NOT_FROM_AFAR = ("certified", "built")
# Seconds for which a coordinator with no core to spare searches undisturbed. Importing Dask would take one from the
# first trials, when the search gains fastest.
HEAD_START = 2.0


def on_cluster(address: str, most: int | None) -> MakePool:
    """`most` limits the cores that it takes."""
    require_reachable(address)
    return functools.partial(ClusterPool, address, most)


class _Host(Machine):
    """A notice travels to it once, and it passes that on to its workers."""

    def __init__(self, line: Line) -> None:
        super().__init__(cores=0, room=0, name=line.name)
        self.line, self.ready = line, False
        self.seen: dict[str, Message] = {}
        self.workers: dict[int, _Remote] = {}


class _Remote(Worker):
    def __init__(self, host: _Host, number: int) -> None:
        super().__init__(host, host.seen)
        self._host, self._number = host, number
        host.workers[number] = self
        self.send(Message("hire"))

    @property
    def backlog(self) -> bool:
        return self._host.line.backlog

    def send(self, message: Message) -> None:
        self._host.line.send(Message(message.kind, {**message.fields, "worker": self._number}))
        if message.kind == "task":
            self._host.line.flush()

    def pause(self, paused: bool) -> None:
        self.send(Message("pause", {"paused": paused}))

    def kill(self) -> None:
        """Numbers are never used again, so whatever it has still sent goes unheard."""
        self.send(Message("dismiss"))
        del self._host.workers[self._number]


class ClusterPool(Pool):
    """While the cluster has no worker ready, as at the start, a few of the coordinator's own cores search."""

    def __init__(
        self, address: str, most: int | None, launcher: Launcher, problem: Problem, threads: int, memory: int
    ) -> None:
        super().__init__(launcher, problem, min(threads, FEW_CORES), memory)
        self._address, self._problem, self._most, self._numbers = address, problem, most, itertools.count()
        self._connect_at = time.monotonic() + (HEAD_START if usable_cores() <= self.here.cores else 0.0)
        self._to_close = contextlib.ExitStack()
        self._hosts: dict[Line, _Host] = {}
        self._unfurnished: deque[Line] = deque()
        self._frames: dict[str, tuple[Message, bytes]] = {}
        self._usable = False
        self._refusal: str | None = None
        self._told: tuple[int, str | None] | None = None
        self._tell_after = 0.0

    @functools.cached_property
    def _connection(self) -> Connection:
        connection = Connection(self._address, "trial_host", self._most, lambda text: self.news.append({"text": text}))
        return self._to_close.enter_context(contextlib.closing(connection))

    def refusal(self, waits: Callable[[], bool]) -> str | None:
        """A cluster that fails only later is no reason to stop."""
        while waits() and not self._usable and not self._refusal:
            self._judge(self._connection.receive(0.2))
        return self._refusal

    def _judge(self, events: list[tuple[Line, Message]]) -> None:
        if not self._usable and (events or self._connection.called):
            self._refusal = None if events else self._connection.failure
            self._usable = not self._refusal

    def _new_worker(self, machine: Machine) -> Worker:
        return _Remote(machine, next(self._numbers)) if isinstance(machine, _Host) else super()._new_worker(machine)

    def _notify(self, worker: Worker, notice: Message) -> None:
        if not isinstance(worker.machine, _Host):
            return super()._notify(worker, notice)
        if self._frames.get(notice.kind, (None,))[0] is not notice:
            self._frames[notice.kind] = notice, b"".join(encode(_for_hosts(notice)))
        worker.machine.line.send_frame(self._frames[notice.kind][1])

    def wait(self, seconds: float) -> list[tuple[Worker, Message]]:
        if time.monotonic() < self._connect_at:
            return super().wait(seconds)
        connection = self._connection
        while self._unfurnished and not connection.congested:
            line = self._unfurnished.popleft()
            line.send(Message("setup", {"cores": line.cores, "memory": line.memory, **self._problem.arrays()}))
        connection.flush()
        self.watched = [] if connection.channel.closed else [connection.channel]
        arrived, events = super().wait(seconds), connection.receive(0)
        self._judge(events)
        for line, message in events:
            try:
                arrived += self._take(line, message)
            except (KeyError, TypeError, ValueError):
                connection.drop(line, "has broken the protocol")
        self._tell_size()
        return arrived

    def _take(self, line: Line, message: Message) -> list[tuple[Worker, Message]]:
        if message.kind == "joined":
            self._hosts[line] = _Host(line)
            self._unfurnished.append(line)
            return []
        host = self._hosts[line]
        if message.kind == "left":
            del self._hosts[line]
            self._unfurnished = deque(each for each in self._unfurnished if each is not line)
            self._share_out()
            return [(worker, lost("its machine was lost", blame=False)) for worker in host.workers.values()]
        if message.kind == "room":
            host.room = int(message["room"])
            if not host.ready:
                host.ready = True
                self._share_out()
            return []
        if (worker := host.workers.get(message.fields.pop("worker"))) is None:
            return []
        worker.started |= message.kind == "ready"
        return [(worker, screened(message, self._problem))]

    def _share_out(self) -> None:
        """Hosts keep the cores that they have, so no machine with trials on it is ever left without."""
        hosts = [host for host in self._hosts.values() if host.ready]
        left = (self._most or math.inf) - sum(host.cores for host in hosts)
        for host in hosts:
            more = int(min(host.line.cores - host.cores, left))
            host.cores, left = host.cores + more, left - more
        self.machines = [host for host in hosts if host.cores] or [self.here]

    def _tell_size(self) -> None:
        """At most once a second, since hundreds may join at a time."""
        remote = 0 if self.machines[0] is self.here else len(self.machines)
        state = remote, None if remote else self._connection.failure
        starting = not remote and (self._hosts or not self._connection.called)
        if state == self._told or starting or not self._usable or time.monotonic() < self._tell_after:
            return
        self._told, self._tell_after = state, time.monotonic() + 1.0
        alone = f"{state[1] or 'the cluster has no free worker'}; this machine searches meanwhile"
        size = f"searching on {count(remote, 'worker')} of the cluster, with {count(self.cores, 'core')}"
        self.news.append({"text": size if remote else alone, "cores": self.cores})

    def close(self) -> None:
        self._to_close.close()
        super().close()


def _for_hosts(notice: Message) -> Message:
    if notice.kind != "proposals":
        return packed(notice)
    # A host lays out a shelf of its own, and knows for itself whether it has a sandbox.
    return Message(notice.kind, {"trusted": notice["trusted"], **fetch(Path(notice["shelf"]), "names").fields})


def screened(message: Message, problem: Problem) -> Message:
    """A worker's message, without its word for anything that can be worked out here. Raises ValueError."""
    if message.kind in NOT_FROM_AFAR:
        raise ValueError(f"{message.kind} from another machine")
    if message.kind == "solution" or "x" in message.fields:
        x = message["x"]
        if not isinstance(x, np.ndarray) or x.shape != problem.cost.shape or x.dtype.kind != "f":
            raise ValueError("not a point of this problem")
    if message.kind == "solution":
        return Message("solution", {**message.fields, "objective": problem.objective(x)})
    return message
