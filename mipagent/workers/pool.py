"""The coordinator's handles on its workers."""

import contextlib
import os
import selectors
import signal
import tempfile
from typing import Any

from mipagent.problem.problem import Problem
from mipagent.workers.channel import Channel
from mipagent.workers.launcher import Launcher
from mipagent.workers.message import Message, encode

# Polling needs no kernel object for each wait, but some builds of Python for macOS lack it.
_Selector = getattr(selectors, "PollSelector", selectors.DefaultSelector)


class Worker:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.pid: int | None = None
        self.sandbox_pid: int | None = None
        self.seen: dict[str, Message] = {}

    def signal(self, number: int) -> None:
        if self.pid is not None and not self.channel.closed:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, number)


class Pool:
    """Workers that all map one copy of the problem, and a board of notices that each is kept up to date with."""

    def __init__(self, launcher: Launcher, problem: Problem) -> None:
        self._launcher = launcher
        # The file has no name, so not even `kill -9` leaves it behind.
        self._problem_file = tempfile.TemporaryFile()  # noqa: SIM115
        self._problem_file.writelines(encode(Message("problem", problem.arrays())))
        self._problem_file.flush()
        self.workers: list[Worker] = []
        self.board: dict[str, Message] = {}

    def post(self, topic: str, /, **fields: Any) -> None:
        self.board[topic] = Message(topic, fields)

    def hire(self) -> Worker:
        self.workers.append(Worker(Channel(self._launcher.fork(self._problem_file.fileno()))))
        return self.workers[-1]

    def dismiss(self, worker: Worker) -> None:
        worker.signal(signal.SIGKILL)
        worker.channel.socket.close()
        self.workers.remove(worker)

    def update(self, worker: Worker, topics: list[str]) -> None:
        """Send the worker those notices on `topics` that it has not seen."""
        for topic in topics:
            if topic in self.board and worker.seen.get(topic) is not self.board[topic]:
                worker.seen[topic] = self.board[topic]
                worker.channel.send(self.board[topic], wait=False)

    def wait(self, seconds: float) -> list[tuple[Worker, Message]]:
        """The messages that arrive within `seconds`. A worker that has died yields a last one, "lost"."""
        with _Selector() as selector:
            for channel in (worker.channel for worker in self.workers):
                selector.register(channel.socket, selectors.EVENT_READ | selectors.EVENT_WRITE * channel.backlog)
            ready = {key.fd for key, _ in selector.select(seconds)}
        arrived = []
        for worker in (worker for worker in self.workers if worker.channel.socket.fileno() in ready):
            worker.channel.flush(wait=False)
            for message in worker.channel.receive(wait=False):
                if message.kind == "ready":
                    worker.pid = message["pid"]
                arrived.append((worker, message))
            if worker.channel.closed:
                arrived.append((worker, Message("lost")))
        return arrived

    def close(self) -> None:
        self._launcher.close()
        for worker in self.workers:
            worker.channel.socket.close()
        self._problem_file.close()
