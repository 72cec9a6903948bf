"""The `mipagent` command. The budget counts from process start, so the order of things here matters."""

import gc
import os
import sys
import time


def main() -> None:
    # The interpreter's start-up was all CPU time. The cap is for a process that ran something else before.
    began = time.monotonic() - min(time.process_time(), 0.1)
    from mipagent.ipc.process import SINGLE_THREADED
    from mipagent.workers.launcher import Launcher

    searches = sys.argv[1:2] in (["solve"], ["resume"]) and not {"--help", "-h"} & set(sys.argv)
    launcher = Launcher() if searches else None
    os.environ.update(SINGLE_THREADED)
    if searches:
        # By default, collections take a tenth of the time to the first trial.
        gc.set_threshold(200_000)
    try:
        from mipagent.cli.app import run

        status = run(sys.argv[1:], began, launcher)
    except KeyboardInterrupt:
        status = 130
    finally:
        if launcher is not None:
            launcher.close()
    sys.exit(status)


if __name__ == "__main__":
    main()
