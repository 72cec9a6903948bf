"""The coordinator's handles on its workers."""

import contextlib
import os
import signal
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mipagent.ipc.channel import Channel, select
from mipagent.ipc.message import Message
from mipagent.problem.problem import Problem
from mipagent.workers.launcher import Launcher
from mipagent.workers.memory import INTERVAL, MemoryGuard, private_bytes
from mipagent.workers.problem_file import write_problem

# What a trial hears of while it runs. All else it gets when it starts.
LIVE_TOPICS = ("best", "current")
# With more cores than this, it pays to delay the first trials for arrays that all workers can share.
FEW_CORES = 2


@dataclass(eq=False)
class Machine:
    """`cores` trials may run on it at once, and its memory has `room` for so many more workers."""

    cores: int
    room: int
    name: str | None = None


class Worker(ABC):
    """`seen` holds the last notice on each topic that has gone its way."""

    def __init__(self, machine: Machine, seen: dict[str, Message]) -> None:
        self.machine, self.seen = machine, seen
        self.started = self.overgrown = False

    @property
    @abstractmethod
    def backlog(self) -> bool:
        """Whether earlier messages are still waiting to reach it."""

    @abstractmethod
    def send(self, message: Message) -> None: ...

    @abstractmethod
    def pause(self, paused: bool) -> None: ...

    @abstractmethod
    def kill(self) -> None: ...


class _Process(Worker):
    def __init__(self, machine: Machine, channel: Channel) -> None:
        super().__init__(machine, {})
        self.channel = channel
        # Its own process id and its sandbox's, by the kind of message that gave them.
        self.pids: dict[str, int] = {}

    @property
    def backlog(self) -> bool:
        return self.channel.backlog

    def send(self, message: Message) -> None:
        self.channel.send(message, wait=False)

    def receive(self) -> list[Message]:
        self.channel.flush(wait=False)
        messages = self.channel.receive(wait=False)
        self.pids |= {each.kind: each["pid"] for each in messages if each.kind in ("ready", "sandbox")}
        self.started = "ready" in self.pids
        return messages + [lost("the worker died", blame=True)] * self.channel.closed

    def pause(self, paused: bool) -> None:
        self._signal(signal.SIGSTOP if paused else signal.SIGCONT)

    def kill(self) -> None:
        self._signal(signal.SIGKILL)
        self.channel.socket.close()

    def _signal(self, number: int) -> None:
        if self.started and not self.channel.closed:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pids["ready"], number)


def lost(note: str, blame: bool) -> Message:
    """A worker's last message. `blame` is whether its trial may be the cause."""
    return Message("lost", {"note": note, "blame": blame})


class Pool:
    """Workers that all map one copy of the problem, and a board of notices that each is kept up to date with.

    Trials run on `machines`, which for this class is just `here`. `news` has the fields of notes for the ledger.
    Activity on a channel in `watched` ends a `wait` too.
    """

    def __init__(self, launcher: Launcher, problem: Problem, threads: int, memory: int) -> None:
        self._launcher, self._problem_file = launcher, write_problem(problem, by_rows=threads > FEW_CORES)
        self._guard = MemoryGuard[_Process](memory, len(problem.values), few=threads <= FEW_CORES)
        self._next_look = time.monotonic() + 2 * INTERVAL
        self.here = Machine(threads, self._guard.room)
        self.machines = [self.here]
        self.workers: list[Worker] = []
        self.board: dict[str, Message] = {}
        self.news: list[dict[str, Any]] = []
        self.watched: list[Channel] = []

    @property
    def cores(self) -> int:
        return sum(machine.cores for machine in self.machines)

    def refusal(self, waits: Callable[[], bool]) -> str | None:
        """Why the machines that were asked for cannot be used, if that is so. While `waits()`, it finds out."""
        return None

    def post(self, topic: str, /, **fields: Any) -> None:
        self.board[topic] = Message(topic, fields)

    def hire(self, machine: Machine) -> Worker:
        machine.room -= 1
        self.workers.append(self._new_worker(machine))
        return self.workers[-1]

    def _new_worker(self, machine: Machine) -> Worker:
        return _Process(machine, Channel(self._launcher.fork(self._problem_file.fileno())))

    def dismiss(self, worker: Worker) -> None:
        worker.kill()
        self.workers.remove(worker)

    def assign(self, worker: Worker, task: Message) -> None:
        self._update(worker, tuple(self.board))
        worker.send(task)

    def refresh(self, worker: Worker) -> None:
        """For a worker in a trial. One that is behind skips what is out of date by the time that it has caught up."""
        if not worker.backlog:
            self._update(worker, LIVE_TOPICS)

    def _update(self, worker: Worker, topics: tuple[str, ...]) -> None:
        for topic in topics:
            if topic in self.board and worker.seen.get(topic) is not self.board[topic]:
                worker.seen[topic] = self.board[topic]
                self._notify(worker, self.board[topic])

    def _notify(self, worker: Worker, notice: Message) -> None:
        worker.send(notice)

    def wait(self, seconds: float) -> list[tuple[Worker, Message]]:
        """The messages that arrive within `seconds`. After "lost", a worker has to be dismissed."""
        processes = [worker for worker in self.workers if isinstance(worker, _Process)]
        active = select([*(process.channel for process in processes), *self.watched], seconds)
        arrived: list[tuple[Worker, Message]] = [
            (process, message) for process in processes if process.channel in active for message in process.receive()
        ]
        if time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + INTERVAL
            sizes = {process: sum(map(private_bytes, process.pids.values())) for process in processes}
            for process, size in sizes.items():
                process.overgrown = size > self._guard.allowance
            for process, blame in self._guard.surplus(private_bytes(None), sizes).items():
                arrived.append((process, lost("over the memory limit", blame)))
            self.here.room = self._guard.room
        return arrived

    def close(self) -> None:
        self._launcher.close()
        for worker in self.workers:
            if isinstance(worker, _Process):
                worker.channel.socket.close()
        self._problem_file.close()


MakePool = Callable[[Launcher, Problem, int, int], Pool]
