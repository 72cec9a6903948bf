"""A thread-free process that imports the solvers once and forks a worker on each request."""

import gc
import importlib
import os
import select
import signal
import socket
import sys

from mipagent.ipc.process import die_with_parent
from mipagent.workers.launcher import WITH_RECEIPT

# Imported while no request waits, since the first trials do without them.
LATER = ["numpy.ma", "mipagent.solvers.cpsat", "mipagent.solvers.scip"]


def main() -> None:
    requests = socket.socket(fileno=0)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    # Imports leave no garbage, and looking for it would take a tenth of their time.
    gc.disable()
    from mipagent.kernels.native import load_built
    from mipagent.workers.worker import serve

    load_built()
    # NumPy imports this on first use, which would be in every worker.
    importlib.import_module("numpy.random")
    later = list(LATER)
    while True:
        if later and not select.select([requests], [], [], 0.1)[0]:
            importlib.import_module(later.pop(0))
            continue
        request, files, _, _ = socket.recv_fds(requests, 1, 2)
        if not request:
            return
        if request == WITH_RECEIPT:
            requests.send(request)
        gc.freeze()
        if os.fork() == 0:
            try:
                requests.close()
                _become_worker()
                serve(socket.socket(fileno=files[0]), files[1])
            finally:
                os._exit(0)
        for file in files:
            os.close(file)


def _become_worker() -> None:
    gc.enable()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    # Solvers print to the C-level streams. Standard output is already the null device.
    os.dup2(1, 2)
    die_with_parent()


if __name__ == "__main__":
    try:
        main()
    except Exception:
        sys.excepthook(*sys.exc_info())
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)
