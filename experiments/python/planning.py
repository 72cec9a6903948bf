"""A Pyomo model of 200,000 variables, through the plug-in and with HiGHS alone, on two cores.

python -m experiments.python.planning agent RUN [SECONDS]
python -m experiments.python.planning highs RUN [SECONDS]    # on the model file that the first left in RUN
"""

import json
import sys
import time
from pathlib import Path

import pyomo.environ as pyo

from instances.pyomo_planning import planning_model
from mipagent.bench.peers import run_peer
from mipagent.ledger import read_events
from mipverify import read_model

THREADS = 2
MOMENTS = (30, 60, 120, 300)


def best_by(found: list[tuple[float, float]], seconds: float) -> dict[int, float | None]:
    moments = [moment for moment in MOMENTS if moment <= seconds]
    return {moment: min((value for at, value in found if at <= moment), default=None) for moment in moments}


def agent(run: Path, seconds: float) -> dict[str, object]:
    """The way there ends when the run has read the model, and the way back begins with the run's last event."""
    model = planning_model()
    called = time.time()
    results = pyo.SolverFactory("mipagent").solve(model, timelimit=seconds, threads=THREADS, out=run)
    returned = time.time()
    events = read_events(run / "trials.jsonl")
    lead = events[0]["unix_time"] - events[0]["time"] - called
    ended = next(event["time"] for event in events if event["event"] == "end")
    found = [(lead + event["time"], event["objective"]) for event in events if event["event"] == "incumbent"]
    return {
        "variables": model.nvariables(),
        "constraints": model.nconstraints(),
        "seconds_to_file": round(lead, 2),
        "seconds_there": round(lead + events[0]["time"], 2),
        "seconds_back": round(returned - called - lead - ended, 2),
        "seconds_in_all": round(returned - called, 2),
        "objective": pyo.value(model.cost),
        "bound": results.problem.lower_bound,
        "best_by_second": best_by(found, seconds),
    }


def highs(run: Path, seconds: float) -> dict[str, object]:
    """HiGHS starts from the file, so its time includes no hand-over from Pyomo."""
    path = run / "model" / "planning.mps"
    trajectory = run_peer("highs", path, read_model(path), seconds, THREADS, seed=0)
    found = [(each.time, each.objective) for each in trajectory.incumbents]
    return {
        "objective": found[-1][1] if found else None,
        "bound": trajectory.bounds[-1].value if trajectory.bounds else None,
        "best_by_second": best_by(found, seconds),
        "notes": trajectory.notes,
    }


if __name__ == "__main__":
    arm, folder, *rest = sys.argv[1:]
    print(json.dumps({"agent": agent, "highs": highs}[arm](Path(folder), float(rest[0]) if rest else 300.0), indent=2))
