"""LP-free local search with row weights and tight moves, after Local-MIP (Lin, Zou and Cai, 2024).

Once a solution is known, the objective acts as one more row, which must fall below a cutoff.
"""

from typing import NamedTuple

import numpy as np

from mipagent.kernels.native import Kernel
from mipagent.kernels.xorshift import below
from mipagent.problem.problem import Matrix
from mipverify.model import Floats, Ints

# Positions in `Walk.counts` and `Walk.numbers`.
STEP, VIOLATED, IMPROVABLE, FEWEST_VIOLATED, CANDIDATES = range(5)
OBJECTIVE, CUTOFF, OBJECTIVE_WEIGHT, WORK, REPAIR_COST = range(5)
TOLERANCE = 1e-7


class Style(NamedTuple):
    rows_sampled: float
    moves_per_row: float
    tenure: float
    graded: float  # nonzero: weigh how much a row is violated, not only whether it is
    budgeted: float  # nonzero: keep the objective below the cutoff at all times, instead of weighing it
    objective_step: float
    headroom: float = 0.0  # a budgeted walk saves until so many repairs of the usual cost fit below the cutoff


class Walk(NamedTuple):
    cost: Floats
    lower: Floats
    upper: Floats
    x: Floats
    best: Floats  # the best solution or, before there is one, the point with fewest violated rows
    activity: Floats
    weights: Floats
    row_scale: Floats
    violated: Ints
    violated_at: Ints
    improvable: Ints  # the columns that can move to a better objective
    improvable_at: Ints
    moved_at: Ints  # per column: the step of its last move, negative for a move down
    candidate_columns: Ints
    candidate_moves: Floats
    counts: Ints
    numbers: Floats
    random: Ints


def _set_member(members: Ints, position: Ints, counts: Ints, slot: int, item: int, inside: bool) -> None:
    if inside and position[item] < 0:
        members[counts[slot]], position[item] = item, counts[slot]
        counts[slot] += 1
    elif not inside and position[item] >= 0:
        counts[slot] -= 1
        last = members[counts[slot]]
        members[position[item]], position[last] = last, position[item]
        position[item] = -1


def _violation(a: Matrix, row: int, activity: float) -> float:
    amount = max(activity - a.row_upper[row], a.row_lower[row] - activity)
    return amount if amount > TOLERANCE else 0.0


def _file_row(a: Matrix, w: Walk, row: int) -> None:
    _set_member(w.violated, w.violated_at, w.counts, VIOLATED, row, _violation(a, row, w.activity[row]) > 0)


def _file_column(w: Walk, column: int) -> None:
    cost, value = w.cost[column], w.x[column]
    improvable = (cost > 0 and value > w.lower[column]) or (cost < 0 and value < w.upper[column])
    _set_member(w.improvable, w.improvable_at, w.counts, IMPROVABLE, column, improvable)


def _move(a: Matrix, w: Walk, column: int, delta: float) -> None:
    w.x[column] = min(max(w.x[column] + delta, w.lower[column]), w.upper[column])
    w.numbers[OBJECTIVE] += w.cost[column] * delta
    _file_column(w, column)
    for k in range(a.column_starts[column], a.column_starts[column + 1]):
        w.activity[a.column_rows[k]] += a.column_values[k] * delta
        _file_row(a, w, a.column_rows[k])


def _score(a: Matrix, w: Walk, style: Style, column: int, delta: float) -> float:
    score = 0.0
    for k in range(a.column_starts[column], a.column_starts[column + 1]):
        row = a.column_rows[k]
        before = _violation(a, row, w.activity[row])
        after = _violation(a, row, w.activity[row] + a.column_values[k] * delta)
        if style.graded:
            score += w.weights[row] * w.row_scale[row] * (before - after)
        elif before != after:
            share = 1.0 if before == 0 or after == 0 else 0.5
            score += share * w.weights[row] if after < before else -share * w.weights[row]
    w.numbers[WORK] += 4 + a.column_starts[column + 1] - a.column_starts[column]
    change = w.cost[column] * delta
    if w.numbers[CUTOFF] == np.inf:
        return score - 1e-4 * change / (1 + abs(change))
    if style.budgeted:
        return score / max(abs(change), 0.05) if score * change > 0 else score * (1 + abs(change)) - 1e-3 * change
    return score - w.numbers[OBJECTIVE_WEIGHT] * (change if style.graded else np.sign(change))


def _propose(a: Matrix, w: Walk, column: int, delta: float, tenure: int) -> bool:
    """List a move, rounded away from zero and cut to the bounds, unless it undoes a recent one."""
    if a.integer[column]:
        delta = np.ceil(delta - 1e-9) if delta > 0 else np.floor(delta + 1e-9)
    value = min(max(w.x[column] + delta, w.lower[column]), w.upper[column])
    delta = value - w.x[column]
    moved = w.moved_at[column]
    if abs(delta) < 1e-9 or abs(value) > 1e12 or (moved * delta < 0 and w.counts[STEP] - abs(moved) <= tenure):
        return False
    w.candidate_columns[w.counts[CANDIDATES]], w.candidate_moves[w.counts[CANDIDATES]] = column, delta
    w.counts[CANDIDATES] += 1
    return True


def _stride(w: Walk, length: int, wanted: int) -> int:
    """A step that visits each of `length` positions once: a prime above any length, where only some are wanted."""
    return 1 if length <= wanted else (2147483647, 2147483629, 2147483587)[below(w.random, 3)] % length


def _propose_repairs(a: Matrix, w: Walk, row: int, wanted: int, tenure: int) -> None:
    start, length = a.row_starts[row], a.row_starts[row + 1] - a.row_starts[row]
    if length == 0:
        return
    missing = min(max(w.activity[row], a.row_lower[row]), a.row_upper[row]) - w.activity[row]
    position, stride = below(w.random, length), _stride(w, length, wanted)
    for _ in range(length):
        k = start + position
        column = a.row_columns[k]
        w.numbers[WORK] += 1
        can_move = w.x[column] < w.upper[column] if missing * a.row_values[k] > 0 else w.x[column] > w.lower[column]
        if can_move and _propose(a, w, column, missing / a.row_values[k], tenure):
            wanted -= 1
            if wanted == 0:
                break
        position += stride - (length if position + stride >= length else 0)


def _propose_savings(a: Matrix, w: Walk, excess: float, wanted: int, tenure: int) -> None:
    count = w.counts[IMPROVABLE]
    excess += 1e-4 * abs(w.numbers[CUTOFF])
    for sample in range(min(count, wanted)):
        column = w.improvable[sample if count <= wanted else below(w.random, count)]
        _propose(a, w, column, -(excess + 1e-6) / w.cost[column], tenure)


def _choose(a: Matrix, w: Walk, style: Style) -> tuple[int, float]:
    """The listed move with the best score; among equals, the column that has rested longest."""
    choice, best, oldest = -1, -np.inf, 0
    for k in range(w.counts[CANDIDATES]):
        column = w.candidate_columns[k]
        score = _score(a, w, style, column, w.candidate_moves[k])
        if score > best or (score == best and abs(w.moved_at[column]) < oldest):
            choice, best, oldest = k, score, abs(w.moved_at[column])
    return choice, best


def _raise_weights(w: Walk) -> None:
    for k in range(w.counts[VIOLATED]):
        w.weights[w.violated[k]] += 1.0
    w.numbers[WORK] += w.counts[VIOLATED]
    if w.counts[VIOLATED] == 0:
        w.numbers[OBJECTIVE_WEIGHT] += 1.0


def _step(a: Matrix, w: Walk, style: Style) -> None:
    """Take the best sampled move if it gains; else raise the weights and repair one row whatever it costs.

    A budgeted walk alternates instead, as the best set-covering searches do: it saves whatever that costs while
    the objective is above the cutoff, and repairs a row and raises the weights while it is not.
    """
    w.counts[STEP] += 1
    w.numbers[WORK] += 20
    excess = w.numbers[OBJECTIVE] + style.headroom * max(w.numbers[REPAIR_COST], 0.0) - w.numbers[CUTOFF]
    over = excess > 0
    budgeted = style.budgeted and w.numbers[CUTOFF] < np.inf
    for attempt in range(2):
        forced = attempt or budgeted
        w.counts[CANDIDATES] = 0
        tenure = 1 if attempt else int(style.tenure) + below(w.random, 2 * int(style.tenure))
        violated, rows = w.counts[VIOLATED], 1 if forced else int(style.rows_sampled)
        for sample in range(0 if budgeted and over and not attempt else min(violated, rows)):
            row = w.violated[sample if violated <= rows else below(w.random, violated)]
            _propose_repairs(a, w, row, int(style.moves_per_row), tenure)
        if over:
            _propose_savings(a, w, excess, int(style.moves_per_row), tenure)
        choice, score = _choose(a, w, style)
        if choice >= 0 and (forced or score > 0):
            column, delta = w.candidate_columns[choice], w.candidate_moves[choice]
            _move(a, w, column, delta)
            w.moved_at[column] = w.counts[STEP] if delta > 0 else -w.counts[STEP]
            if budgeted and not over:
                w.numbers[REPAIR_COST] += 0.01 * (w.cost[column] * delta - w.numbers[REPAIR_COST])
                _raise_weights(w)
            return
        if not forced:
            _raise_weights(w)


def _free_move(a: Matrix, w: Walk, column: int) -> float:
    """The longest move of a column towards a better objective that violates no row."""
    direction = -np.sign(w.cost[column])
    room = w.upper[column] - w.x[column] if direction > 0 else w.x[column] - w.lower[column]
    smallest = 1.0 - 1e-9 if a.integer[column] else 1e-7
    for k in range(a.column_starts[column], a.column_starts[column + 1]):
        row, rate = a.column_rows[k], a.column_values[k] * direction
        room = min(room, ((a.row_upper[row] if rate > 0 else a.row_lower[row]) - w.activity[row]) / rate)
        w.numbers[WORK] += 2
        if room < smallest:
            return 0.0
    if room > 1e12:
        return 0.0
    return direction * (np.floor(room + 1e-9) if a.integer[column] else room)


def _descend(a: Matrix, w: Walk) -> None:
    for k in range(w.counts[IMPROVABLE] - 1, -1, -1):
        column = w.improvable[k]
        delta = _free_move(a, w, column)
        if delta != 0:
            _move(a, w, column, delta)


def _keep(w: Walk) -> None:
    for column in range(len(w.x)):
        w.best[column] = w.x[column]
    w.numbers[WORK] += len(w.x) / 16
    w.counts[FEWEST_VIOLATED] = w.counts[VIOLATED]


@Kernel
def walk(a: Matrix, w: Walk, style: Style, work: float) -> float:
    """Search for about `work` nonzero visits. Returns how often `w.best` became a better solution."""
    # Activities are summed anew on each call, which bounds their drift.
    w.numbers[OBJECTIVE] = w.numbers[WORK] = 0.0
    for row in range(len(w.activity)):
        w.activity[row] = 0.0
        for k in range(a.row_starts[row], a.row_starts[row + 1]):
            w.activity[row] += a.row_values[k] * w.x[a.row_columns[k]]
        _file_row(a, w, row)
    for column in range(len(w.x)):
        w.numbers[OBJECTIVE] += w.cost[column] * w.x[column]
        _file_column(w, column)
    found = 0
    while w.numbers[WORK] < work:
        if w.counts[VIOLATED] == 0 and w.numbers[OBJECTIVE] <= w.numbers[CUTOFF]:
            _descend(a, w)
            _keep(w)
            found += 1
            objective = w.numbers[OBJECTIVE]
            w.numbers[CUTOFF] = objective - max(style.objective_step / 2, 1e-5 * abs(objective), 1e-6)
            if w.counts[IMPROVABLE] == 0:
                break
        # Copying the point costs as much as many steps, so far from feasibility only clear progress is kept.
        elif w.counts[VIOLATED] < 0.98 * w.counts[FEWEST_VIOLATED] and w.numbers[CUTOFF] == np.inf:
            _keep(w)
        _step(a, w, style)
    return found
