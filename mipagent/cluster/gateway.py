"""What runs inside a Dask worker: it starts a host, and passes bytes between that and the coordinator.

A Dask task could neither stream nor be stopped, and Dask would run it again elsewhere after a loss. So the work goes
through a handler on the worker's own port, under the cluster's TLS, and the only tasks are those that hold threads.
"""

import asyncio
import os
import subprocess
import tempfile
from typing import Any

from distributed import get_worker

from mipagent.capacity import usable_cores, usable_memory
from mipagent.cluster.versions import versions
from mipagent.cluster.wire import BEAT, PIECE, WINDOW
from mipagent.ipc.process import SINGLE_THREADED, spawn

NAME = "mipagent"
# Seconds for a host to end its processes once its socket has closed.
PARTING = 10.0


def install(dask_worker: Any) -> dict[str, str]:
    if NAME not in dask_worker.extensions:
        dask_worker.extensions[NAME] = gateway = Gateway(dask_worker)
        dask_worker.handlers[NAME] = gateway.serve
    return versions()


async def hold_thread() -> None:
    """As a task, this keeps others off a core that is lent, and shows Dask that the worker is not idle."""
    await get_worker().extensions[NAME].free.wait()


class Gateway:
    """It lends the worker to one command at a time."""

    def __init__(self, worker: Any) -> None:
        self._worker = worker
        self.free = asyncio.Event()
        self.free.set()

    async def serve(self, comm: Any, host: str) -> None:
        """The first reply is None if the worker is taken, and else what it offers."""
        if not self.free.is_set():
            await comm.write(None)
            return
        self.free.clear()
        try:
            # Dask clears this folder away, even after a kill.
            with tempfile.TemporaryDirectory(dir=self._worker.local_directory, ignore_cleanup_errors=True) as folder:
                await comm.write(self._offer())
                await _run_host(comm, host, folder)
        finally:
            self.free.set()
            comm.abort()

    def _offer(self) -> dict[str, int]:
        limit = self._worker.memory_manager.memory_limit
        memory = min(usable_memory(), int(0.8 * limit)) if limit else usable_memory()
        return {"cores": min(self._worker.state.nthreads, usable_cores()), "memory": memory}


async def _run_host(comm: Any, host: str, folder: str) -> None:
    # Not `multiprocessing`, which refuses children to the daemonic process that a Dask worker is.
    environment = {**os.environ, **SINGLE_THREADED}
    process, ours = spawn(f"mipagent.cluster.{host}", cwd=folder, env=environment, start_new_session=True)
    reader, writer = await asyncio.open_connection(sock=ours, limit=PIECE)
    try:
        await _Pipe(comm, reader, writer).run()
    finally:
        writer.transport.abort()
        try:
            await asyncio.to_thread(process.wait, PARTING)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


class _Pipe:
    """Besides the host's bytes, it sends the number of bytes that have arrived: as a receipt, and as a sign of life."""

    def __init__(self, comm: Any, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._comm, self._reader, self._writer = comm, reader, writer
        self._arrived = self._confirmed = 0

    async def run(self) -> None:
        """Until either end is gone."""
        tasks = [asyncio.create_task(part()) for part in (self._to_host, self._from_host, self._beat)]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _to_host(self) -> None:
        while True:
            data = await self._comm.read()
            self._writer.write(data)
            await self._writer.drain()
            self._arrived += len(data)
            if self._arrived - self._confirmed > WINDOW // 2:
                await self._confirm()

    async def _from_host(self) -> None:
        while data := await self._reader.read(PIECE):
            await self._comm.write(data)

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(BEAT)
            await self._confirm()

    async def _confirm(self) -> None:
        self._confirmed = self._arrived
        await self._comm.write(self._arrived)
