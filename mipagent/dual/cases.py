"""Exhaustive case splits on a few integer columns."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mipagent.problem.problem import Problem
from mipagent.solvers.lp import LpSolver

# A column, and the whole number that it is at most, or else above.
Split = tuple[int, float]


def case(problem: Problem, splits: Sequence[Split], number: int) -> Problem | None:
    """One of the 2 ** len(splits) cases: the bits of `number` pick the sides. None if it is plainly empty."""
    lower, upper = problem.lower.copy(), problem.upper.copy()
    for position, (column, value) in enumerate(splits):
        if not problem.integer[column]:
            raise ValueError(f"column {column} is not integer, so a split on it would not be exhaustive")
        if number >> position & 1:
            lower[column] = max(lower[column], math.floor(value) + 1)
        else:
            upper[column] = min(upper[column], math.floor(value))
    return None if (lower > upper).any() else replace(problem, lower=lower, upper=upper)


def key_splits(problem: Problem, lp: LpSolver, count: int, candidates: int) -> list[Split]:
    """Of the most fractional and most used columns, those whose two cases raise the LP's bound most."""
    root = lp.solve(problem.lower, problem.upper, problem.cost)
    if root is None:
        return []
    x = root.x
    appeal = np.maximum(np.abs(x - np.rint(x)) - 1e-6, 0) * problem.integer * np.sqrt(np.diff(problem.starts))
    splits = [(int(column), float(x[column])) for column in np.argsort(-appeal)[:candidates] if appeal[column]]

    def gain(split: Split, side: int) -> float:
        part = case(problem, [split], side)
        lp.rewind()
        point = part and lp.solve(part.lower, part.upper, problem.cost)
        # A case without solutions only fixes the column, and would leave its core idle.
        return max(problem.objective(point.x) - problem.objective(x), 1e-9) if point else 0.0

    return sorted(splits, key=lambda split: -gain(split, 0) * gain(split, 1))[:count]
