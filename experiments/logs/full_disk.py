"""Fills a small file system under a run: `python -m experiments.logs.full_disk MODEL FOLDER`.

FOLDER must be the empty top of a file system of its own, of at most 64 MB. On Linux, for instance:
unshare -rm sh -c 'mount -t tmpfs -o size=8m none FOLDER && python -m experiments.logs.full_disk MODEL FOLDER'
"""

import contextlib
import shutil
import subprocess
import sys
import time
from pathlib import Path

from experiments.logs.kills import assert_resumes, command, kept

LARGEST_DISK = 64 << 20


def fill(ballast: Path) -> None:
    with contextlib.suppress(OSError), ballast.open("ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))


def main(model: Path, disk: Path) -> None:
    if shutil.disk_usage(disk).total > LARGEST_DISK:
        sys.exit(f"{disk} is on a file system of more than 64 MB, which this would fill")
    for delay in (0.0, 0.5, 2.0):
        run, ballast = disk / "run", disk / "ballast"
        arguments = command("solve", model, "--out", run, "--budget", "60s")
        with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
            while process.poll() is None and not (run / "best.sol").exists():
                time.sleep(0.01)
            time.sleep(delay)
            while process.poll() is None:
                fill(ballast)
                time.sleep(0.01)
            said = process.communicate()[1]
        assert process.returncode == 2 and "Traceback" not in said
        fill(ballast)
        still_full = subprocess.run(command("resume", run, "--budget", "60s"), capture_output=True, text=True)
        assert still_full.returncode == 2 and "No space left" in still_full.stderr
        print(f"{said.splitlines()[-1]}\n  best.sol holds, at {kept(model, run).solution:.10g}")
        ballast.unlink()
        assert_resumes(model, run)
        print(f"  resumed with room, to {kept(model, run).solution:.10g}")
        shutil.rmtree(run)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
