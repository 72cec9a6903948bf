"""Watches one long run for leaks: `python -m experiments.hour.watch MODEL SECONDS FOLDER`, which prints JSON."""

import contextlib
import json
import os
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

import psutil

from experiments.scaling import tree_memory
from mipagent.ledger import LEDGER, read_events

PERIODS = 6
# Seconds for the report, which is written after the command returns.
GRACE = 15


def sample(process: psutil.Process, family: set[psutil.Process]) -> dict[str, float]:
    members = [process, *process.children(recursive=True)]
    family.update(members)
    return {
        "megabytes": tree_memory(process) / 1e6,
        "coordinator_megabytes": process.memory_full_info().pss / 1e6,
        "largest_megabytes": max(member.memory_full_info().pss for member in members) / 1e6,
        "processes": len(members),
        "open_files": sum(member.num_fds() for member in members),
    }


def period(samples: list[dict[str, float]], trials: list[dict[str, Any]]) -> dict[str, Any]:
    arms = Counter(trial["arm"] for trial in trials)
    return {key: round(max(one[key] for one in samples)) for key in samples[0]} | {
        "trials": len(trials),
        "arms": len(arms),
        "busiest_arm_share": round(max(arms.values(), default=0) / max(len(trials), 1), 2),
        "improvements": sum(trial["outcome"] == "improved" for trial in trials),
    }


def standing(events: list[dict[str, Any]], until: float) -> dict[str, Any]:
    latest = {event["event"]: event for event in events if event["time"] <= until}
    objective, bound = latest.get("incumbent", {}), latest.get("bound", {})
    return {"objective": objective.get("objective"), "bound": bound.get("bound"), "bound_source": bound.get("source")}


def watch(model: str, seconds: float, folder: Path) -> dict[str, Any]:
    samples: list[list[dict[str, float]]] = [[] for _ in range(PERIODS)]
    family: set[psutil.Process] = set()
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "mipagent", "solve", model, "--budget", str(seconds), "--threads", "2"]
        began = time.monotonic()
        process = psutil.Popen([*command, "--out", folder], stdout=sys.stderr, env=os.environ | {"TMPDIR": scratch})
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                now = min(int((time.monotonic() - began) / seconds * PERIODS), PERIODS - 1)
                samples[now].append(sample(process, family))
            time.sleep(min(seconds / 60, 5))
        _, alive = psutil.wait_procs(family, GRACE)
        left = os.listdir(scratch)
    events = list(read_events(folder / LEDGER))
    trials = [event for event in events if event["event"] == "trial"]
    return {
        "periods": [
            period(taken, [trial for trial in trials if int(trial["time"] / seconds * PERIODS) == index])
            | standing(events, (index + 1) / PERIODS * seconds)
            for index, taken in enumerate(samples)
        ],
        "processes_left": sum(member.status() != psutil.STATUS_ZOMBIE for member in alive),
        "temporary_files_left": left,
        "kilobytes": {path.name: round(path.stat().st_size / 1e3) for path in folder.iterdir() if path.is_file()},
    }


if __name__ == "__main__":
    print(json.dumps(watch(sys.argv[1], float(sys.argv[2]), Path(sys.argv[3])), indent=2))
