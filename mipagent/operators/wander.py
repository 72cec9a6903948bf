"""Neighborhood steps from a point that is an operator's own, with a liking for the kinds of step that have worked."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mipagent.operators.context import Context
from mipagent.operators.lns import solve_part
from mipagent.operators.neighborhoods import NEIGHBORHOODS, Around
from mipagent.operators.subproblem import subproblem
from mipagent.operators.workspace import workspace
from mipagent.planner.sizes import Sizes
from mipagent.problem.problem import Problem
from mipagent.solvers.interface import Listener
from mipverify.model import Flags, Floats

# Steps in a size's log-odds: after a finished sub-MIP, an unfinished one that gained, and one that did not.
GROW, SHRINK_GAINED, SHRINK = 0.2, -0.1, -0.4
# The wins, seconds and draws that every kind of step is credited with from the start.
FIRST_RECORD = (3.0, 0.4, 8.0)


def first_size(problem: Problem) -> float:
    """A tenth of the integer columns, or a hundred of them."""
    return min(0.1, 100 / int(problem.integer.sum()))


@dataclass(frozen=True)
class Moves:
    """A step takes one of each. An engine has a `value`, and an `effort` that multiplies the time limit."""

    neighborhoods: Sequence[str]
    fixings: Sequence[str]
    engines: Sequence[Mapping[str, Any]]


class Wanderer:
    """It learns for itself, since the scheduler hears only of gains over the best solution, and those are rare here."""

    def __init__(self, moves: Moves) -> None:
        self._moves, self._sizes = moves, Sizes()
        self._records: dict[str, Floats] = defaultdict(lambda: np.array(FIRST_RECORD))

    def _draw(self, context: Context, names: Sequence[str]) -> int:
        """Time goes by the square of the wins per second, so a draw must be rarer where it takes longer."""
        wins, seconds, draws = np.array([self._records[name] for name in names]).T
        weights = (wins / seconds) ** 2 / (seconds / draws)
        return int(context.rng.choice(len(names), p=weights / weights.sum()))

    def step(
        self, context: Context, x: Floats, cost: Floats, seconds: float, focus: Flags | None, free: Flags | None = None
    ) -> Floats | None:
        """A solution near `x` with a lower `cost`, if one is found. The columns in `free` are the last to be fixed."""
        problem, moves, began = context.problem, self._moves, time.monotonic()
        kinds = moves.neighborhoods, moves.fixings, [engine["name"] for engine in moves.engines]
        drawn = [self._draw(context, names) for names in kinds]
        neighborhood, fixing, name = traits = [names[each] for names, each in zip(kinds, drawn, strict=True)]
        engine, sized = moves.engines[drawn[2]], [*traits, f"{fixing} {name}"]
        first = first_size(problem)
        around = Around(context, problem, x, self._sizes.size(first, sized), 0, focus)
        rank = NEIGHBORHOODS[neighborhood](around)
        rank = rank if free is None else np.where(free, rank - np.ptp(rank) - 1, rank)
        sub = subproblem(around, workspace(context), rank, fixing)
        part, found = replace(sub.space.problem, cost=sub.project(cost)), [sub.project(x)]
        limit = seconds * engine["effort"]
        shared = sub.free if cost is problem.cost else None
        exhausted = solve_part(
            context, engine["value"], part, Listener(found.append), found[0], seconds=limit, free=shared
        )
        gained = part.objective(found[-1]) < part.cutoff(part.objective(found[0]))
        better = context.solution(sub.space.lift(found[-1])) if gained else None
        won = better is not None and bool(cost @ better < cost @ x)
        self._sizes.adapt(first, sized, GROW if exhausted else SHRINK_GAINED if won else SHRINK)
        for trait in traits:
            self._records[trait] += (won, max(time.monotonic() - began, 0.0 if exhausted else limit), 1)
        return better if won else None
