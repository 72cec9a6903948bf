"""Depth-first branch and bound with propagation, reduced-cost fixing and pseudocosts.

The last of the rows that it propagates is the objective. Where that is a makespan or the like, its cap prunes far more
than the LP does.
"""

from typing import NamedTuple

import numpy as np

from mipagent.kernels.native import Kernel
from mipagent.kernels.propagation import TRAIL, Domain, has_room, narrow, propagate, revisit, undo_to
from mipagent.kernels.simplex import OBJECTIVE, OPTIMAL, UNFINISHED, WORK, Lp, reset, set_bounds, solve
from mipagent.problem.problem import Matrix
from mipverify.model import Flags, Floats, Ints

# Positions in `Tree.counts` and `Tree.numbers`.
STARTED, DEPTH, SOLUTIONS, CAP_MOVED = range(4)
CUTOFF, MARGIN, TOTAL_GAIN, TOTAL_COUNT, UP_FROM = range(5)


class Tree(NamedTuple):
    integers: Ints
    best: Floats  # the best solution, or at first the point to search around
    gains: Floats  # per column, down and then up: the sum of objective gains per unit of change
    samples: Floats
    marks: Ints  # from here on, per depth
    columns: Ints
    values: Floats
    bounds: Floats
    up: Flags
    second: Flags
    counts: Ints
    numbers: Floats


def _pseudocost(t: Tree, slot: int) -> float:
    mean = (t.numbers[TOTAL_GAIN] + 1e-6) / (t.numbers[TOTAL_COUNT] + 1)
    return (t.gains[slot] + 0.5 * mean) / (t.samples[slot] + 0.5)


def _learn(t: Tree, objective: float) -> None:
    """Record what the last branching did to the objective."""
    level = t.counts[DEPTH] - 1
    if level >= 0 and objective < np.inf:
        fraction = t.values[level] - np.floor(t.values[level])
        gain = max(objective - t.bounds[level], 0.0) / max(1 - fraction if t.up[level] else fraction, 0.05)
        slot = 2 * t.columns[level] + t.up[level]
        t.gains[slot] += gain
        t.samples[slot] += 1
        t.numbers[TOTAL_GAIN] += gain
        t.numbers[TOTAL_COUNT] += 1


def _select(a: Matrix, d: Domain, lp: Lp, t: Tree) -> int:
    """The fractional column to branch on, or -1. On the way, fix the columns whose reduced cost rules them out."""
    chosen, best, room = -1, -1.0, t.numbers[CUTOFF] - lp.numbers[OBJECTIVE]
    for column in t.integers:
        value = lp.x[column]
        if lp.place[column] >= 0:
            down = value - np.floor(value)
            if 1e-6 < down < 1 - 1e-6 and d.lower[column] < value < d.upper[column]:
                score = (_pseudocost(t, 2 * column) * down + 1e-9) * (
                    _pseudocost(t, 2 * column + 1) * (1 - down) + 1e-9
                )
                if score > best:
                    chosen, best = column, score
        elif abs(lp.reduced[column]) > room and d.lower[column] < d.upper[column]:
            narrow(a, d, column, value, value)
    return chosen


def _enter(a: Matrix, d: Domain, lp: Lp, t: Tree) -> bool:
    """Move to the child that the deepest level names. Returns False if propagation rules it out."""
    level = t.counts[DEPTH] - 1
    column, value = t.columns[level], t.values[level]
    lower = max(d.lower[column], np.ceil(value)) if t.up[level] else d.lower[column]
    upper = d.upper[column] if t.up[level] else min(d.upper[column], np.floor(value))
    if lower > upper or (lower < upper and not has_room(d)):
        return False
    if d.lower[column] < d.upper[column]:
        narrow(a, d, column, lower, upper)
    if t.counts[CAP_MOVED]:
        revisit(a, d, len(a.row_upper) - 1)
    consistent = propagate(a, d, False)
    lp.numbers[WORK] += 200 + 30 * (d.counts[TRAIL] - t.marks[level]) + 4 * len(t.integers)
    return consistent


def _descend(a: Matrix, d: Domain, lp: Lp, t: Tree, column: int) -> bool:
    level, value = t.counts[DEPTH], lp.x[column]
    if level == len(t.marks) or not propagate(a, d, False):
        return False
    t.marks[level], t.columns[level], t.values[level] = d.counts[TRAIL], column, value
    t.bounds[level], t.second[level] = lp.numbers[OBJECTIVE], False
    # A negative threshold asks for the side of the best point first.
    t.up[level] = t.best[column] > value if t.numbers[UP_FROM] < 0 else value - np.floor(value) > t.numbers[UP_FROM]
    t.counts[DEPTH] += 1
    return True


def _backtrack(a: Matrix, d: Domain, t: Tree) -> bool:
    """Turn to the deepest child not yet visited. Returns False if there is none."""
    while t.counts[DEPTH] > 0:
        level = t.counts[DEPTH] - 1
        if not t.second[level] and t.bounds[level] <= t.numbers[CUTOFF]:
            undo_to(a, d, t.marks[level])
            t.second[level], t.up[level] = True, not t.up[level]
            return True
        t.counts[DEPTH] -= 1
    return False


def _keep(a: Matrix, lp: Lp, t: Tree) -> None:
    """Take the LP's point as the best solution, and ask for a better one."""
    for column in range(len(t.best)):
        t.best[column] = lp.x[column]
    row, cost = len(a.row_upper) - 1, 0.0
    for k in range(a.row_starts[row], a.row_starts[row + 1]):
        cost += a.row_values[k] * lp.x[a.row_columns[k]]
    a.row_upper[row], t.numbers[CUTOFF] = cost - t.numbers[MARGIN], lp.numbers[OBJECTIVE] - t.numbers[MARGIN]
    t.counts[SOLUTIONS] += 1
    t.counts[CAP_MOVED] = 1


@Kernel
def search(a: Matrix, d: Domain, scaled: Matrix, lp: Lp, t: Tree, work: float) -> float:
    """Go on for about `work` operations. Returns 1 once the tree is exhausted. `scaled` has the LP's rows."""
    lp.numbers[WORK] = 0
    if not t.counts[STARTED]:
        t.counts[STARTED] = 1
        reset(scaled, lp)
    while True:
        for column in t.integers:
            if d.lower[column] != lp.lower[column] or d.upper[column] != lp.upper[column]:
                set_bounds(scaled, lp, column, d.lower[column], d.upper[column])
        status = solve(scaled, lp, t.numbers[CUTOFF], work)
        if status == UNFINISHED:
            return 0
        _learn(t, lp.numbers[OBJECTIVE] if status == OPTIMAL else t.numbers[CUTOFF])
        deeper = False
        if status == OPTIMAL:
            column = _select(a, d, lp, t)
            if column >= 0:
                deeper = _descend(a, d, lp, t, column)
            else:
                propagate(a, d, False)
                _keep(a, lp, t)
        while True:
            if not deeper and not _backtrack(a, d, t):
                return 1
            if _enter(a, d, lp, t):
                break
            _learn(t, t.numbers[CUTOFF])
            deeper = False
