"""`python -m mipagent.api.child PARENT ARGUMENTS...`: the command, which saves and ends once PARENT is gone."""

import os
import signal
import sys
import threading
import time

from mipagent.__main__ import main


def _end_without(parent: int) -> None:
    # A pipe would stay open in the parent's own forks, and a death signal exists only on Linux.
    while os.getppid() == parent:
        time.sleep(0.2)
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    threading.Thread(target=_end_without, args=(int(sys.argv.pop(1)),), daemon=True).start()
    main()
