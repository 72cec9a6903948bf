import os
import subprocess
import sys

# The paths that macOS takes, on whatever system this is. It does not show that macOS behaves as assumed.
WITHOUT_LINUX = """
import os, select, selectors, sys
for module, name in ((os, "sched_getaffinity"), (select, "poll"), (selectors, "PollSelector")):
    vars(module).pop(name, None)
import mipagent.workers.launcher
mipagent.workers.launcher.AWAIT_RECEIPT = True
from mipagent.__main__ import main
main()
"""


def test_a_model_is_solved_without_the_calls_that_only_linux_has(hard_model, tmp_path):
    arguments = [
        "solve",
        hard_model,
        "--target",
        "1e12",
        "--budget",
        "30s",
        "--threads",
        "2",
        "--out",
        tmp_path / "run",
    ]
    done = subprocess.run([sys.executable, "-c", WITHOUT_LINUX, *map(os.fspath, arguments)], capture_output=True)
    assert (done.returncode, b"the target was reached" in done.stdout) == (0, True)
