"""The user's start solution, matched to the model by name."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from mipagent.problem.reduction import Reduction
from mipagent.run.knowledge import Knowledge
from mipverify import InputError, Model, assign, check, read_solution
from mipverify.model import Flags, Floats


@dataclass(frozen=True)
class Start:
    """`objective` is None unless `x` is a solution as it stands. `notes` are for the user and the log."""

    x: Floats
    given: Flags
    objective: float | None
    notes: tuple[str, ...]

    def offer(self, space: Reduction, knowledge: Knowledge, **source: Any) -> None:
        """Make this solution the incumbent if it is better, with whole integer columns if it holds so too."""
        assert space.project is not None
        x = space.project(self.x)
        for candidate in (space.problem.snap(x), x):
            better = knowledge.incumbent.improves(space.problem.objective(candidate))
            if not better or knowledge.take_better(candidate, **source) is None:
                return


def read_start(path: Path, model: Model) -> Start:
    solution = read_solution(path)
    matched = assign(model, solution)
    if matched.unknown and not matched.given.any():
        raise InputError(f"{path}: none of its names is a column of the model (the first is {matched.unknown[0]})")
    verdict, notes = check(model, matched.x), []
    given = matched.given | solution.sparse
    if matched.unknown:
        notes.append(f"{len(matched.unknown)} of the start's names are not in the model; the rest carry over by name")
    if not given.all():
        notes.append(f"the start leaves {np.count_nonzero(~given)} columns open, and will be completed")
    elif not verdict.feasible:
        worst = verdict.violations[0]
        notes.append(
            f"the start is infeasible ({worst.kind} {worst.name}, by {worst.amount:.3g}), and will be repaired"
        )
    if solution.values and all(re.fullmatch(r"[A-Za-z_]{1,2}\d+", name) for name in solution.values):
        notes.append("the start's names are only positions, which may mean other things in a changed model")
    return Start(matched.x, given, verdict.objective if verdict.feasible else None, tuple(notes))
