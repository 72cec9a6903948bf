"""Local search on a core: the columns that the relaxation finds cheap, and those where the solution differs from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mipagent.operators.context import Context, Report
from mipagent.operators.neighborhoods import Around, relaxation_induced
from mipagent.operators.subproblem import Subproblem, subproblem
from mipagent.operators.walk import Walker, walk_on
from mipagent.operators.workspace import workspace

# A core has at least this many integer columns, however few rows there are.
SMALLEST_CORE = 100


@dataclass
class _Core:
    """`trials` counts those of all cores so far, and this one lasts until `last_trial`."""

    sub: Subproblem
    walker: Walker
    trials: int
    last_trial: float


def core_walk(context: Context, style: Mapping[str, float], per_row: Sequence[float], lease: float) -> Report:
    """Go on with this worker's walk, on a core with between the two numbers `per_row` of columns for each row.

    Row weights take long to settle, so a core is kept for `lease` times as many trials as all before it.
    """
    core: _Core | None = context.memory.get(_Core)
    if core is None or core.trials >= core.last_trial:
        sub, trials = _choose(context, per_row), core.trials if core else 0
        if not sub.space.problem.num_columns:
            return Report(exhausted=True, note="no column is left free")
        core = context.memory[_Core] = _Core(
            sub, Walker(context, sub.space.problem, style), trials, (1 + lease) * trials
        )
        core.walker.restart(sub.project(context.link.board()["best"]["x"]))
    core.trials += 1
    core.walker.aim_below(context.cutoff())
    walk_on(context, core.sub.space, core.walker, context.seconds_left, until_feasible=False)
    return Report(note=str(core.sub))


def _choose(context: Context, per_row: Sequence[float]) -> Subproblem:
    problem, place = context.problem, workspace(context)
    lower, upper = place.propagator().bounds()
    free = max(int((problem.integer & (lower < upper)).sum()), 1)
    columns = max(np.exp(context.rng.uniform(*np.log(per_row))) * problem.num_rows, SMALLEST_CORE)
    around = Around(context, problem, context.link.board()["best"]["x"], min(columns / free, 1.0), 0)
    return subproblem(around, place, relaxation_induced(around), "integer")
