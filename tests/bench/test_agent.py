import json
from pathlib import Path

import pytest

from mipagent.bench.agent import read_run
from mipagent.bench.checks import scip_accepts
from mipagent.bench.trajectory import Bound, Incumbent, Trajectory
from mipverify import read_model

EVENTS = [
    {"event": "start", "format": 1, "time": 0.25, "unix_time": 1000.75},
    {"event": "incumbent", "time": 1.0, "objective": 15.0},
    {"event": "bound", "time": 2.0, "bound": 20.0},
    {"event": "bound", "time": 3.0, "bound": None},
    {"event": "incumbent", "time": 9.75, "objective": 19.0},
]


def read(knapsack: Path, solution: str) -> Trajectory:
    run = knapsack.parent
    (run / "trials.jsonl").write_text("".join(json.dumps(event) + "\n" for event in EVENTS))
    (run / "best.sol").write_text(solution)
    return read_run(run, knapsack, read_model(knapsack), budget=10, spawned=1000, status=0)


def test_times_count_from_the_spawn_and_end_at_the_budget(knapsack: Path) -> None:
    assert read(knapsack, "=obj= 19\nzebra 1\napple 1\n") == Trajectory(
        True, 10, (Incumbent(1.5, 15),), (Bound(2.5, 20), Bound(3.5, None))
    )


@pytest.mark.parametrize("solution", ["=obj= 22\nzebra 1\napple 1\nmango 1\n", "=obj= 15\nzebra 1\n", ""])
def test_a_vector_that_does_not_bear_out_the_ledger_earns_nothing(knapsack: Path, solution: str) -> None:
    trajectory = read(knapsack, solution)
    assert (trajectory.objective, trajectory.rejected) == (None, 1)


def test_a_crash_before_the_first_event_is_noted(knapsack: Path) -> None:
    trajectory = read_run(knapsack.parent, knapsack, read_model(knapsack), 10, spawned=1000, status=2)
    assert trajectory == Trajectory(True, 10, notes=("exit status 2",))


@pytest.mark.parametrize(("trigger", "switch"), [(1, 0), (1, 1), (0, 0), (0, 1)])
def test_scip_checks_an_indicator_row_only_while_it_is_on(knapsack: Path, trigger: int, switch: int) -> None:
    text = knapsack.read_text().replace("7000", "5000")
    knapsack.write_text(text.replace("ENDATA", f"INDICATORS\n IF weight mango {trigger}\nENDATA"))
    solution = knapsack.with_suffix(".sol")
    solution.write_text(f"=obj= 0\nzebra 1\napple 1\nmango {switch}\n")
    assert scip_accepts(knapsack, solution) is (switch != trigger)
