"""Bound propagation over row activities, with a trail to undo it."""

from typing import NamedTuple

import numpy as np

from mipagent.kernels.native import Kernel
from mipagent.problem.problem import Matrix
from mipverify.model import Flags, Floats, Ints

# Positions in `Domain.counts`.
TRAIL, QUEUE_HEAD, QUEUED, FREE = range(4)
TOLERANCE = 1e-6
# Terms this large count as infinite: added to a row's activity and taken off again, they would erase the rest.
HUGE = 1e10


class Domain(NamedTuple):
    """Column bounds, and what they imply for each row."""

    lower: Floats
    upper: Floats
    counted: Flags  # the columns that `counts[FREE]` counts while they are not fixed
    least: Floats  # the finite part of the row's least activity
    most: Floats
    least_infinite: Ints  # how many terms of the least activity are infinite
    most_infinite: Ints
    reach: Floats  # no column can move the row by more, so a row with this much slack implies nothing
    rest: Ints  # changes to sit out, for a long row whose last scan only trimmed wide columns, while it has slack
    broken: Flags  # rows given up as violated
    queue: Ints
    queued: Flags
    trail_columns: Ints
    trail_lower: Floats
    trail_upper: Floats
    counts: Ints


def _shift(total: Floats, infinite: Ints, row: int, old: float, new: float) -> None:
    if abs(old) >= HUGE:
        infinite[row] -= 1
    else:
        total[row] -= old
    if abs(new) >= HUGE:
        infinite[row] += 1
    else:
        total[row] += new


def _enqueue(d: Domain, row: int) -> None:
    if not d.queued[row] and not d.broken[row]:
        d.queued[row] = True
        d.queue[(d.counts[QUEUE_HEAD] + d.counts[QUEUED]) % len(d.queue)] = row
        d.counts[QUEUED] += 1


def _is_violated(a: Matrix, d: Domain, row: int) -> bool:
    least, most = d.least[row], d.most[row]
    return (d.least_infinite[row] == 0 and least - a.row_upper[row] > TOLERANCE + 1e-12 * abs(least)) or (
        d.most_infinite[row] == 0 and a.row_lower[row] - most > TOLERANCE + 1e-12 * abs(most)
    )


def _slack(a: Matrix, d: Domain, row: int) -> float:
    return min(a.row_upper[row] - d.least[row], d.most[row] - a.row_lower[row])


def _set_bounds(a: Matrix, d: Domain, column: int, lower: float, upper: float, undoing: bool) -> None:
    old_lower, old_upper = d.lower[column], d.upper[column]
    d.lower[column], d.upper[column] = lower, upper
    if d.counted[column]:
        d.counts[FREE] += int(lower < upper) - int(old_lower < old_upper)
    for k in range(a.column_starts[column], a.column_starts[column + 1]):
        row, value = a.column_rows[k], a.column_values[k]
        low, old_low, high, old_high = value * lower, value * old_lower, value * upper, value * old_upper
        if value < 0:
            low, old_low, high, old_high = high, old_high, low, old_low
        wake = False
        if low != old_low:
            _shift(d.least, d.least_infinite, row, old_low, low)
            wake = d.least_infinite[row] <= 1 and a.row_upper[row] - d.least[row] < d.reach[row]
        if high != old_high:
            _shift(d.most, d.most_infinite, row, old_high, high)
            wake |= d.most_infinite[row] <= 1 and d.most[row] - a.row_lower[row] < d.reach[row]
        if undoing:
            d.reach[row] = max(d.reach[row], high - low)
        elif wake and d.rest[row] > 0 and _slack(a, d, row) > TOLERANCE:
            d.rest[row] -= 1
        elif wake:
            _enqueue(d, row)


def narrow(a: Matrix, d: Domain, column: int, lower: float, upper: float) -> None:
    top = d.counts[TRAIL]
    d.trail_columns[top], d.trail_lower[top], d.trail_upper[top] = column, d.lower[column], d.upper[column]
    d.counts[TRAIL] = top + 1
    _set_bounds(a, d, column, lower, upper, False)


def revisit(a: Matrix, d: Domain, row: int) -> None:
    """For a row whose sides have moved since the bounds were last narrowed."""
    if _slack(a, d, row) < d.reach[row]:
        _enqueue(d, row)


def has_room(d: Domain) -> bool:
    """The end of the trail is kept for fixings, of which each column has at most one."""
    return d.counts[TRAIL] + len(d.lower) + 2 < len(d.trail_columns)


def _clamp(a: Matrix, column: int, lower: float, upper: float, low: float, high: float) -> tuple[float, float]:
    """The part of [lower, upper] nearest to [low, high]. Huge implied bounds are too inexact to use."""
    if a.integer[column]:
        low, high = np.ceil(low - TOLERANCE), np.floor(high + TOLERANCE)
    if abs(low) < 1e9:
        lower = min(max(lower, low), upper)
    if abs(high) < 1e9:
        upper = max(min(upper, high), lower)
    return lower, upper


def _imply(a: Matrix, d: Domain, column: int, low: float, high: float) -> None:
    """Narrow a column to implied bounds, where the gain is worth the work."""
    old_lower, old_upper = d.lower[column], d.upper[column]
    lower, upper = _clamp(a, column, old_lower, old_upper, low, high)
    width = upper - lower
    if width < 1e-9:
        lower = upper = old_upper if upper == old_upper else lower
    elif (
        not has_room(d)
        or width > (0.98 if a.integer[column] else 0.9) * (old_upper - old_lower)
        or (width == np.inf and not (lower > old_lower + 1e-3 or upper < old_upper - 1e-3))
    ):
        return
    narrow(a, d, column, lower, upper)


def _room(slack: float, infinite: int, own: float) -> float:
    """How far a term can go, given the row's slack and the term's own extreme value."""
    if infinite == 0:
        return own + slack
    return slack if infinite == 1 and abs(own) >= HUGE else np.inf


def _implied(a: Matrix, d: Domain, row: int, column: int, value: float) -> tuple[float, float]:
    ends = value * d.lower[column], value * d.upper[column]
    high = _room(a.row_upper[row] - d.least[row], d.least_infinite[row], min(ends)) / value
    low = -_room(d.most[row] - a.row_lower[row], d.most_infinite[row], -max(ends)) / value
    return (low, high) if value > 0 else (high, low)


def _propagate_row(a: Matrix, d: Domain, row: int) -> None:
    slack, reach, trimmed = _slack(a, d, row), 0.0, False
    for k in range(a.row_starts[row], a.row_starts[row + 1]):
        column, value = a.row_columns[k], a.row_values[k]
        span = abs(value) * (d.upper[column] - d.lower[column])
        if span > 0 and span > slack:
            low, high = _implied(a, d, row, column, value)
            _imply(a, d, column, low, high)
            span = abs(value) * (d.upper[column] - d.lower[column])
            trimmed |= span > 0
        reach = max(reach, span)
    d.reach[row] = reach
    d.rest[row] = (a.row_starts[row + 1] - a.row_starts[row]) // 16 if trimmed else 0


def propagate(a: Matrix, d: Domain, forgive: bool) -> bool:
    """Empty the queue. With `forgive`, a violated row is given up and the others go on."""
    consistent = True
    while d.counts[QUEUED] > 0:
        row = d.queue[d.counts[QUEUE_HEAD]]
        d.counts[QUEUE_HEAD] = (d.counts[QUEUE_HEAD] + 1) % len(d.queue)
        d.counts[QUEUED] -= 1
        if _is_violated(a, d, row):
            consistent = False
            d.broken[row] = forgive
        elif consistent or forgive:
            _propagate_row(a, d, row)
        d.queued[row] = False
    return consistent


def undo_to(a: Matrix, d: Domain, mark: int) -> None:
    while d.counts[TRAIL] > mark:
        d.counts[TRAIL] -= 1
        top = d.counts[TRAIL]
        _set_bounds(a, d, d.trail_columns[top], d.trail_lower[top], d.trail_upper[top], True)


def _tightest(a: Matrix, d: Domain, column: int) -> tuple[float, float]:
    """A column's bounds with all that its rows imply, however little."""
    lower, upper = d.lower[column], d.upper[column]
    for k in range(a.column_starts[column], a.column_starts[column + 1]):
        if not d.broken[a.column_rows[k]]:
            low, high = _implied(a, d, a.column_rows[k], column, a.column_values[k])
            lower, upper = _clamp(a, column, lower, upper, low, high)
    return lower, upper


@Kernel
def initialise(a: Matrix, d: Domain) -> float:
    """Fill a zeroed domain from its bounds and propagate every row."""
    for row in range(len(a.row_lower)):
        for k in range(a.row_starts[row], a.row_starts[row + 1]):
            column, value = a.row_columns[k], a.row_values[k]
            ends = value * d.lower[column], value * d.upper[column]
            _shift(d.least, d.least_infinite, row, 0.0, min(ends))
            _shift(d.most, d.most_infinite, row, 0.0, max(ends))
        d.reach[row] = np.inf
        _enqueue(d, row)
    return propagate(a, d, True)


@Kernel
def undo(a: Matrix, d: Domain, mark: float) -> float:
    undo_to(a, d, int(mark))
    return 0.0


@Kernel
def probe(a: Matrix, d: Domain, order: Ints, patience: float, changes: float) -> float:
    """Take from the integer columns in `order` each end value that fails, in turn and round again.

    It ends after so many `changes` of bounds, or once `patience` columns in a row have lost nothing.
    Returns 0 if no point is left.
    """
    fruitless = turn = 0
    while fruitless < min(patience, len(order)) and changes > 0 and has_room(d):
        column = order[turn % len(order)]
        fruitless, turn = fruitless + 1, turn + 1
        for side in range(2):
            mark, lower, upper = d.counts[TRAIL], d.lower[column], d.upper[column]
            if lower == upper:
                break
            narrow(a, d, column, upper if side else lower, upper if side else lower)
            consistent = propagate(a, d, False)
            changes -= 10 + d.counts[TRAIL] - mark
            undo_to(a, d, mark)
            if not consistent:
                narrow(a, d, column, lower + 1 - side, upper - side)
                fruitless = 0
                if not propagate(a, d, False):
                    return 0
    return 1


@Kernel
def fix(a: Matrix, d: Domain, order: Ints, target: Floats, keep_free: float, force: float, stuck: Ints) -> float:
    """Fix the columns of `order` as near to `target` as propagation allows, until `keep_free` are left.

    Where a value fails, the next one on the target's side and then on the other side is tried. A column
    for which all fail is listed in `stuck`; with `force` it takes its value anyway, and otherwise the call
    ends there. Returns the number of stuck columns.
    """
    count = 0
    for column in order:
        if d.counts[FREE] <= keep_free:
            break
        lower, upper = d.lower[column], d.upper[column]
        if lower == upper:
            continue
        if not a.integer[column] or upper - lower > 1:
            lower, upper = _tightest(a, d, column)
        wanted = np.rint(target[column]) if a.integer[column] else target[column]
        value = min(max(wanted, lower), upper)
        if abs(value) >= HUGE:
            value = min(max(0.0, lower), upper)
        step = 1.0 if target[column] >= value else -1.0
        mark, placed = d.counts[TRAIL], False
        for attempt in range(6):
            last = attempt == 5
            tried = (value, value + step, value - step, lower, upper, value)[attempt]
            if last:
                stuck[count] = column
                count += 1
                if not force:
                    return count
            elif attempt > 0 and not _is_new(attempt, tried, value, lower, upper):
                continue
            narrow(a, d, column, tried, tried)
            placed = propagate(a, d, last)
            if placed or last:
                break
            undo_to(a, d, mark)
    return count


def _is_new(attempt: int, tried: float, value: float, lower: float, upper: float) -> bool:
    return lower <= tried <= upper if attempt < 3 else 1.0 < abs(tried - value) < 1e6
