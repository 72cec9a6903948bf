"""A fresh interpreter that speaks the workers' protocol and dies with its parent."""

import ctypes
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

from mipagent.workers.channel import Channel
from mipagent.workers.message import Message

PR_SET_PDEATHSIG = 1


class Child:
    """Runs `module` as a program. `settings` go to `subprocess.Popen`."""

    def __init__(self, module: str, **settings: Any) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", module],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                **settings,
            )
        self.channel = Channel(ours)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


def attach() -> tuple[Channel, Iterator[Message]]:
    """The child's end: its channel, and the parent's messages until the parent is gone."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    channel = Channel(socket.socket(fileno=0))
    return channel, (message for batch in iter(lambda: channel.receive(wait=True), []) for message in batch)
