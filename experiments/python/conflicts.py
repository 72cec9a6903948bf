"""How fast conflicts shrink, on one core: `python -m experiments.python.conflicts SECONDS [MODEL...]`.

Without models, it plants one contradiction in each of three generated ones.
"""

import itertools
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from instances.catalog import generate, generate_scaled
from mipagent.conflict.explain import explain_conflict
from mipagent.operators.context import Context
from mipagent.problem.problem import Problem
from mipagent.problem.reformulate import reformulate
from mipverify import Model, read_model


class Stopwatch:
    def __init__(self) -> None:
        self._began, self.last = time.monotonic(), dict[str, Any]()

    def send(self, kind: str, /, **fields: Any) -> None:
        self.last[kind] = {"at": time.monotonic() - self._began, **fields}


def with_row(model: Model, names: list[str], lower: float, upper: float) -> Problem:
    return reformulate(model).problem.with_row(np.isin(list(model.column_names), names).astype(float), lower, upper)


def planted() -> Iterator[tuple[str, Problem]]:
    sites = generate_scaled(1_000_000, 0)
    choices = [name for name in sites.column_names if name.endswith((",customer7]", ",customer8]"))]
    yield "facility-location, two customers share one assignment", with_row(sites, choices, -np.inf, 1)
    roster = generate("rostering", "large", 0)
    days = [f"work[nurse7,day{day},{shift}]" for day in range(10, 16) for shift in ("early", "late", "night")]
    yield "rostering, 5.5 days of work in six", with_row(roster, days, 5.5, np.inf)
    cycle = reformulate(roster).problem
    for pair in itertools.combinations([f"work[nurse{nurse},day20,late]" for nurse in (7, 23, 41)], 2):
        cycle = cycle.with_row(np.isin(list(roster.column_names), pair).astype(float), 1, 1)
    yield "rostering, one of each pair among three nurses", cycle


def measure(name: str, problem: Problem, seconds: float) -> str:
    watch: Any = Stopwatch()
    explain_conflict(Context(problem, watch, {}, np.random.default_rng(0), seconds))
    conflict, point = watch.last.get("conflict"), watch.last["least_violating"]
    found = "none | | "
    if conflict:
        size = f"{len(conflict['rows'])} rows, {len(conflict['columns'])} bounds"
        found = f"{size} | {'yes' if conflict['minimal'] else 'no'} | {conflict['at']:.1f}"
    violation = f"{np.abs(problem.excess(point['x'])).sum():.4g}{' (least)' * point['least']} | {point['at']:.1f}"
    return f"| {name} | {problem.num_rows:,} | {len(problem.values):,} | {found} | {violation} |"


if __name__ == "__main__":
    given = [(Path(path).name, reformulate(read_model(path)).problem) for path in sys.argv[2:]]
    print("| Model | Rows | Nonzeros | Conflict | Minimal | After s | Violation | After s |")
    for name, problem in given or planted():
        print(measure(name, problem, float(sys.argv[1])), flush=True)
