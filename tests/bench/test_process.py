import contextlib
import os
import sys
from pathlib import Path

import psutil
import pytest

from mipagent.bench.process import run_confined


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="the system has no affinity")
def test_only_the_job_is_confined() -> None:
    before = os.sched_getaffinity(0)
    count_cores = "import os, sys; sys.exit(len(os.sched_getaffinity(0)))"
    assert run_confined([sys.executable, "-c", count_cores], threads=1, seconds=60) == 1
    assert os.sched_getaffinity(0) == before


def test_an_overrunning_job_is_killed() -> None:
    assert run_confined(["sleep", "600"], threads=1, seconds=0.05) is None


def test_no_descendant_outlives_its_job(tmp_path: Path) -> None:
    with (tmp_path / "pid").open("wb") as output:
        assert run_confined(["sh", "-c", "sleep 600 & echo $!"], 1, 60, output) == 0
    with contextlib.suppress(psutil.NoSuchProcess):
        orphan = psutil.Process(int((tmp_path / "pid").read_text()))
        while orphan.status() == psutil.STATUS_RUNNING:
            os.sched_yield()
        assert orphan.status() != psutil.STATUS_SLEEPING
