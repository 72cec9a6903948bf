"""Annealing over neighborhoods: a walk of its own that may go downhill, to leave a local optimum."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from mipagent.operators.context import Context, Report
from mipagent.operators.lns import Engine, solve_part
from mipagent.operators.neighborhoods import NEIGHBORHOODS, Around
from mipagent.operators.subproblem import subproblem
from mipagent.operators.wander import first_size
from mipagent.operators.workspace import workspace
from mipagent.planner.sizes import Sizes
from mipagent.problem.problem import Problem
from mipagent.solvers.interface import Listener
from mipverify.model import Floats


@dataclass
class _Walk:
    """`allowance` is how much worse than `record`, the best objective known, the walk may get."""

    x: Floats
    record: float
    allowance: float
    sizes: Sizes = field(default_factory=Sizes)


def anneal(
    context: Context,
    engine: Engine,
    moves: Sequence[Sequence[str]],
    steps: int,
    forced: float,
    acceptance: float,
) -> Report:
    """Make about `steps` moves, each a neighborhood and a way of fixing.

    A share `forced` of them must give up one used column. The allowance adapts so that `acceptance` of those
    are taken.
    """
    problem, rng, seconds = context.problem, context.rng, context.seconds_left
    best = context.link.board()["best"]
    scale = problem.magnitude(best["objective"])
    walk: _Walk = context.memory.setdefault(_Walk, _Walk(best["x"], best["objective"], 0.005 * scale))
    if best["objective"] < walk.record - 0.2 * walk.allowance:
        walk.x, walk.record = best["x"], best["objective"]
    end, taken, tried = time.monotonic() + seconds, 0, 0
    while time.monotonic() < end:
        neighborhood, fixing = moves[int(rng.integers(len(moves)))]
        force = rng.random() < forced
        x = _step(context, engine, walk, (neighborhood, fixing), seconds / steps, force)
        if force:
            walk.allowance = min(walk.allowance * math.exp(0.1 * (acceptance - (x is not None))), 0.2 * scale)
            walk.allowance = max(walk.allowance, 1e-7 * scale)
        tried += 1
        if x is not None:
            walk.x, taken = x, taken + 1
            if problem.objective(x) < problem.cutoff(walk.record):
                walk.record = problem.objective(x)
                context.offer(x, rough=fixing == "all")
    context.offer(walk.x)
    return Report(note=f"{taken} of {tried} moves taken, up to {walk.allowance:.3g} above the best")


def _step(
    context: Context, engine: Engine, walk: _Walk, move: tuple[str, str], seconds: float, force: bool
) -> Floats | None:
    problem = context.problem
    first, traits = first_size(problem), [" ".join(move)]
    around = Around(context, problem, walk.x, walk.sizes.size(first, traits), 0)
    rank = NEIGHBORHOODS[move[0]](around)
    sub = subproblem(around, workspace(context), rank, move[1])
    part, hint = sub.space.problem, sub.project(walk.x)
    objective = problem.objective(walk.x)
    cutoff = problem.cutoff(objective)
    if force:
        part = _without_one(context, part, hint)
        cutoff = max(objective, walk.record + walk.allowance) + (objective - cutoff)
    found: list[Floats] = []
    exhausted = solve_part(context, engine, part, Listener(found.append), hint, cutoff, seconds, sub.free)
    walk.sizes.adapt(first, traits, 0.08 if exhausted else -0.16)
    return context.solution(sub.space.lift(found[-1])) if found and part.num_columns else None


def _without_one(context: Context, part: Problem, x: Floats) -> Problem:
    """The problem in which one integer column, if possible a used one, must move."""
    movable = np.flatnonzero(part.integer)
    used = movable[x[movable] > part.lower[movable]]
    if not len(movable):
        return part
    column = context.rng.choice(used if len(used) else movable)
    lower, upper = part.lower.copy(), part.upper.copy()
    if len(used):
        upper[column] = x[column] - 1
    else:
        lower[column] = x[column] + 1
    return replace(part, lower=lower, upper=upper)
