"""A simulation: the real coordinator with 64 and 512 workers that replay the trials of a real run on two cores.

`OPENBLAS_NUM_THREADS=1 python -m experiments.cluster.capacity BUDGET MODEL` takes four times BUDGET, for a model that
is not solved in that time. Figures are of the second half of each run, and leave out Dask, the relay and the network.
"""

import contextlib
import functools
import json
import os
import pickle
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from unittest.mock import patch

import numpy as np

from experiments.cluster.replayer import Recorded, kind_of
from mipagent.capacity import usable_memory
from mipagent.cluster import connection, pool
from mipagent.cluster.pool import ClusterPool
from mipagent.options import Options
from mipagent.run.loop import Loop
from mipagent.run.solve import solve
from mipagent.workers.launcher import Launcher
from mipagent.workers.pool import MakePool, Pool

# Workers, and the cores of each.
CLUSTERS = ((64, 1), (512, 1), (32, 16))


class Meter:
    """A display that notes, at each turn, the time, this process's CPU time and the trials that have ended."""

    def __init__(self) -> None:
        self.samples, self._trials = [], 0

    def say(self, text: str) -> None:
        pass

    def event(self, event: dict, _result: object) -> None:
        self._trials += event["event"] == "trial"

    def turn(self, *_: object) -> None:
        self.samples.append((time.monotonic(), time.process_time(), self._trials, len(self.samples)))


def run(model: Path, budget: float, out: Path, make_pool: MakePool) -> Meter:
    options = Options(budget=budget, threads=2, memory=usable_memory(), out=out, report=False)
    with contextlib.closing(Launcher()) as launcher:
        result, _ = solve(model, options, launcher, time.monotonic(), meter := Meter(), make_pool)
    assert result.stop_reason == "budget", result.stop_reason
    return meter


def record(model: Path, budget: float, folder: Path) -> None:
    trials, receive = {}, Loop._receive

    def listen(loop, worker, message):
        if (trial := loop._trials.open.get(worker)) and message.kind != "ready":
            trials.setdefault(trial, Recorded(trial.began)).messages.append((trial.seconds, message))
        receive(loop, worker, message)

    with patch.object(Loop, "_receive", listen):
        run(model, budget, folder / "recorded", Pool)
    recording = defaultdict(list)
    for trial, recorded in trials.items():
        # One that never ended can only stand for a search that goes on and on.
        if recorded.messages[-1][1].kind == "done" or trial.plan.arm.hypothesis.trials == 1:
            recording[kind_of(trial.plan.arm.hypothesis.operator, trial.plan.parameters)].append(recorded)
    (folder / "recording").write_bytes(pickle.dumps(recording))


def rates(samples: list) -> list[float]:
    """Of each column but the first, per unit of the first, over the second half."""
    table = np.array(samples)
    table = table[table[:, 0] >= (table[0, 0] + table[-1, 0]) / 2]
    return ((table[-1] - table[0])[1:] / (table[-1, 0] - table[0, 0])).tolist()


def simulate(model: Path, budget: float, folder: Path, count: int, cores: int) -> dict[str, float]:
    with patch.object(connection, "RELAY", "experiments.cluster.replayer"), patch.object(pool, "HEAD_START", 0):
        make_pool = functools.partial(ClusterPool, f"{cores}:{folder}", count * cores)
        meter = run(model, budget, folder / str(count), make_pool)
    cpu, trials, turns = rates(meter.samples)
    busy, sent, simulator = rates([json.loads(line) for line in (folder / "busy.jsonl").read_text().splitlines()])
    figures = {"trials_per_second": trials, "cores_busy": busy / (count * cores), "ms_per_turn": 1000 / turns}
    figures |= {"mb_per_second": sent / 1e6, "coordinator_cpu": cpu, "simulator_cpu": simulator}
    return {"workers": count, "cores": cores, **{name: round(value, 2) for name, value in figures.items()}}


def main(budget: float, model: Path) -> None:
    assert os.environ.get("OPENBLAS_NUM_THREADS") == "1", "set OPENBLAS_NUM_THREADS=1, as the command does for itself"
    with tempfile.TemporaryDirectory() as scratch:
        record(model, budget, Path(scratch))
        results = [simulate(model, budget, Path(scratch), *cluster) for cluster in CLUSTERS]
    print(json.dumps({"model": model.name, "budget": budget, "simulated": results}, indent=2))


if __name__ == "__main__":
    main(float(sys.argv[1]), Path(sys.argv[2]))
