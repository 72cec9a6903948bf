"""A dual simplex method for small LPs that are solved thousands of times with slightly different bounds.

It keeps the basis inverse explicitly, which at this size beats a factorisation. The LP is `A x - s = 0` with
bounds on the columns x and on the row activities s; variables are numbered columns first. Every column has
finite bounds, so any basis is dual feasible once each nonbasic column sits at the right one of them.
"""

from typing import NamedTuple

import numpy as np

from mipagent.problem.problem import Matrix
from mipverify.model import Floats, Ints

# Positions in `Lp.numbers`.
OBJECTIVE, WORK, AGE, STORED = range(4)
OPTIMAL, CUT_OFF, UNFINISHED = range(3)
PRIMAL_TOLERANCE, DUAL_TOLERANCE, LEAST_PIVOT, ZERO = 1e-7, 1e-9, 1e-6, 1e-12
NEGLIGIBLE = 1e-5  # an infeasibility that rounding errors can explain
LARGEST_ERROR = 1e-8  # in a row of the tableau, before the inverse is built anew
LEAST_AGE, MOST_AGE = 10, 3000  # in pivots


class Lp(NamedTuple):
    cost: Floats
    lower: Floats
    upper: Floats
    x: Floats
    reduced: Floats
    place: Ints  # a basic variable's position in the basis, else -1
    basis: Ints
    inverse: Floats  # by columns, each in a slot; that of a row whose activity is basic is -1 there and not stored
    slot_of: Ints  # per row, or -1
    row_in: Ints  # per slot
    norms: Floats  # the squared norms of the inverse's rows: exact steepest-edge weights
    inverse_row: Floats
    inverse_row_at: Ints
    pivot_row: Floats
    pivot_row_at: Ints
    candidates: Ints
    direction: Floats
    direction_at: Ints
    products: Floats
    shift: Floats  # by how much moves of nonbasic variables have unbalanced each row
    numbers: Floats


def _slack_basis(a: Matrix, lp: Lp) -> None:
    rows = len(lp.basis)
    for row in range(rows):
        lp.slot_of[row], lp.norms[row], lp.basis[row] = -1, 1.0, len(a.integer) + row
    lp.numbers[AGE] = lp.numbers[STORED] = 0.0


def _store(lp: Lp, row: int, position: int) -> None:
    rows, slot = np.uint64(len(lp.basis)), int(lp.numbers[STORED])
    start = np.uint64(slot) * rows
    for other in range(rows):
        lp.inverse[start + other] = 0.0
    lp.inverse[start + np.uint64(position)] = -1.0
    lp.slot_of[row], lp.row_in[slot] = slot, row
    lp.numbers[STORED] += 1


def _release(lp: Lp, row: int) -> None:
    """Free a row's slot, and move the last slot's column there."""
    lp.numbers[STORED] -= 1
    rows, slot, last = np.uint64(len(lp.basis)), lp.slot_of[row], int(lp.numbers[STORED])
    target, source = np.uint64(slot) * rows, np.uint64(last) * rows
    for other in range(rows):
        lp.inverse[target + other] = lp.inverse[source + other]
    lp.row_in[slot] = lp.row_in[last]
    lp.slot_of[lp.row_in[slot]] = slot
    lp.slot_of[row] = -1


def reset(a: Matrix, lp: Lp) -> None:
    """Start again from the basis of the row activities."""
    columns = len(a.integer)
    _slack_basis(a, lp)
    lp.numbers[OBJECTIVE] = 0.0
    for row in range(len(lp.basis)):
        lp.place[columns + row] = row
        lp.x[columns + row] = lp.reduced[columns + row] = lp.shift[row] = 0.0
    for column in range(columns):
        lp.place[column], lp.reduced[column] = -1, lp.cost[column]
        lp.x[column] = lp.lower[column] if lp.cost[column] >= 0 else lp.upper[column]
        lp.numbers[OBJECTIVE] += lp.cost[column] * lp.x[column]
        for k in range(a.column_starts[column], a.column_starts[column + 1]):
            lp.x[columns + a.column_rows[k]] += a.column_values[k] * lp.x[column]


def _move_nonbasic(a: Matrix, lp: Lp, variable: int, value: float) -> None:
    delta, columns = value - lp.x[variable], len(a.integer)
    if delta != 0:
        lp.x[variable] = value
        lp.numbers[OBJECTIVE] += lp.reduced[variable] * delta
        if variable >= columns:
            lp.shift[variable - columns] -= delta
        else:
            for k in range(a.column_starts[variable], a.column_starts[variable + 1]):
                lp.shift[a.column_rows[k]] += a.column_values[k] * delta


def set_bounds(a: Matrix, lp: Lp, column: int, lower: float, upper: float) -> None:
    lp.lower[column], lp.upper[column] = lower, upper
    if lp.place[column] < 0:
        reduced = lp.reduced[column]
        at_lower = lp.x[column] <= lower if abs(reduced) <= DUAL_TOLERANCE else reduced > 0
        _move_nonbasic(a, lp, column, lower if at_lower else upper)


def _add_inverse_column(lp: Lp, row: int, factor: float) -> None:
    if lp.slot_of[row] < 0:
        lp.direction[lp.place[len(lp.cost) + row]] -= factor
        return
    rows = np.uint64(len(lp.basis))
    start = np.uint64(lp.slot_of[row]) * rows
    for position in range(rows):
        lp.direction[position] += factor * lp.inverse[start + position]
    lp.numbers[WORK] += rows / 4


def _absorb_shift(lp: Lp) -> None:
    """Let the basic variables balance the rows again."""
    moved = False
    for row in range(len(lp.basis)):
        if lp.shift[row] != 0:
            _add_inverse_column(lp, row, lp.shift[row])
            lp.shift[row], moved = 0.0, True
    if moved:
        for position in range(len(lp.basis)):
            lp.x[lp.basis[position]] -= lp.direction[position]
            lp.direction[position] = 0.0


def _leaving(lp: Lp) -> int:
    chosen, best = -1, 0.0
    for position in range(len(lp.basis)):
        variable = np.uint32(lp.basis[position])
        excess = max(lp.x[variable] - lp.upper[variable], lp.lower[variable] - lp.x[variable])
        if excess > PRIMAL_TOLERANCE and excess * excess > best * lp.norms[position]:
            chosen, best = position, excess * excess / lp.norms[position]
    return chosen


def _read_inverse_row(lp: Lp, position: int) -> int:
    rows, count = len(lp.basis), 0
    if lp.basis[position] >= len(lp.cost):
        _store(lp, lp.basis[position] - len(lp.cost), position)
    for slot in range(int(lp.numbers[STORED])):
        row, value = lp.row_in[slot], lp.inverse[np.uint64(slot * rows + position)]
        if abs(value) > ZERO:
            lp.inverse_row[count], lp.inverse_row_at[count] = value, row
            count += 1
    return count


def _price(a: Matrix, lp: Lp, inverse_count: int) -> int:
    """Fill in the tableau's row for `inverse_row`, and return its number of nonzeros."""
    columns, count = len(a.integer), 0
    for entry in range(inverse_count):
        row, value = lp.inverse_row_at[entry], lp.inverse_row[entry]
        lp.pivot_row[columns + row], lp.pivot_row_at[count] = -value, columns + row
        count += 1
        for k in range(np.uint32(a.row_starts[row]), np.uint32(a.row_starts[row + 1])):
            column = np.uint32(a.row_columns[k])
            old = lp.pivot_row[column]
            lp.pivot_row_at[count] = column
            count += old == 0
            # An entry that cancels must not look unlisted.
            new = old + value * a.row_values[k]
            lp.pivot_row[column] = new if new != 0 else 1e-300
        lp.numbers[WORK] += 2 * (a.row_starts[row + 1] - a.row_starts[row])
    return count


def _entering(lp: Lp, count: int, sign: float, excess: float) -> tuple[int, int]:
    """The bound-flipping ratio test with Harris's tolerance. Returns the entering variable or -1 for none, and
    how many variables at the front of `candidates` flip to their other bound."""
    listed = 0
    for entry in range(count):
        variable = np.uint32(lp.pivot_row_at[entry])
        if lp.place[variable] < 0 and lp.lower[variable] < lp.upper[variable]:
            rate = sign * lp.pivot_row[variable]
            if (rate if lp.x[variable] == lp.lower[variable] else -rate) > LEAST_PIVOT:
                lp.candidates[listed] = variable
                listed += 1
    flips = 0
    for sweep in range(listed):
        limit = np.inf
        for entry in range(flips, listed):
            variable = np.uint32(lp.candidates[entry])
            limit = min(limit, (abs(lp.reduced[variable]) + DUAL_TOLERANCE) / abs(lp.pivot_row[variable]))
        end, chosen, largest = flips, -1, 0.0
        for entry in range(flips, listed):
            variable = lp.candidates[entry]
            size = abs(lp.pivot_row[variable])
            if abs(lp.reduced[variable]) <= limit * size:
                lp.candidates[entry], lp.candidates[end] = lp.candidates[end], variable
                end += 1
                excess -= size * (lp.upper[variable] - lp.lower[variable])
                if size > largest:
                    chosen, largest = variable, size
        lp.numbers[WORK] += 4 * (listed - flips)
        if excess <= NEGLIGIBLE or sweep == 20:
            return chosen, flips
        flips = end
        if flips == listed:
            break
    return -1, 0


def _find_direction(a: Matrix, lp: Lp, variable: int) -> None:
    if variable >= len(a.integer):
        _add_inverse_column(lp, variable - len(a.integer), -1.0)
    else:
        for k in range(a.column_starts[variable], a.column_starts[variable + 1]):
            _add_inverse_column(lp, a.column_rows[k], a.column_values[k])


def _exchange(lp: Lp, position: int, entering: int, excess: float, inverse_count: int) -> None:
    """One Gauss-Jordan step along `direction`, which takes `excess` off the leaving variable."""
    rows, pivot, count = np.uint64(len(lp.basis)), lp.direction[position], 0
    for other in range(rows):
        if abs(lp.direction[other]) > ZERO:
            lp.direction[other] /= pivot
            lp.x[lp.basis[other]] -= excess * lp.direction[other]
            lp.direction_at[count] = other
            count += 1
        else:
            lp.direction[other] = 0.0
    lp.x[entering] += excess / pivot
    lp.numbers[OBJECTIVE] += lp.reduced[entering] * excess / pivot
    lp.place[lp.basis[position]] = -1
    lp.basis[position], lp.place[entering] = entering, position
    # With this entry the same update divides the pivot row by the pivot.
    lp.direction[position] = 1 - 1 / pivot
    dense = 5 * count > rows
    for entry in range(inverse_count):
        start, value = np.uint64(lp.slot_of[lp.inverse_row_at[entry]]) * rows, lp.inverse_row[entry]
        if dense:
            for other in range(rows):
                old = lp.inverse[start + other]
                lp.products[other] += value * old
                lp.inverse[start + other] = old - value * lp.direction[other]
        else:
            for k in range(count):
                at = np.uint64(lp.direction_at[k])
                old = lp.inverse[start + at]
                lp.products[at] += value * old
                lp.inverse[start + at] = old - value * lp.direction[at]
    lp.numbers[WORK] += inverse_count * (rows / 3 if dense else 2.0 * count)
    norm = lp.products[position]
    for k in range(count):
        other = lp.direction_at[k]
        step = lp.direction[other]
        lp.norms[other] = max(lp.norms[other] - 2 * step * lp.products[other] + step * step * norm, 1e-8)
    for other in range(rows):
        lp.products[other] = lp.direction[other] = 0.0


def _pivot(a: Matrix, lp: Lp, position: int) -> bool:
    """Drive one basic variable to its bound. Returns False if nothing can: the LP is infeasible."""
    leaving = lp.basis[position]
    above = lp.x[leaving] > lp.upper[leaving]
    bound = lp.upper[leaving] if above else lp.lower[leaving]
    inverse_count = _read_inverse_row(lp, position)
    count = _price(a, lp, inverse_count)
    entering, flips = _entering(lp, count, 1.0 if above else -1.0, abs(lp.x[leaving] - bound))
    step = 0.0 if entering < 0 else lp.reduced[entering] / lp.pivot_row[entering]
    for entry in range(flips):
        variable = lp.candidates[entry]
        _move_nonbasic(
            a,
            lp,
            variable,
            lp.upper[variable] if lp.x[variable] == lp.lower[variable] else lp.lower[variable],
        )
    if flips:
        _absorb_shift(lp)
    # The other basic variables have zeros in this row, so what is there instead measures the inverse's error.
    lp.pivot_row[leaving] -= 1.0
    error = 0.0
    if entering >= 0:
        _find_direction(a, lp, entering)
        _exchange(lp, position, entering, lp.x[leaving] - bound, inverse_count)
        lp.reduced[leaving], lp.reduced[entering], lp.pivot_row[entering] = -step, 0.0, 0.0
    if lp.basis[position] >= len(lp.cost):
        _release(lp, lp.basis[position] - len(lp.cost))
    for entry in range(count):
        variable = np.uint32(lp.pivot_row_at[entry])
        if lp.place[variable] < 0:
            lp.reduced[variable] -= step * lp.pivot_row[variable]
        else:
            error = max(error, abs(lp.pivot_row[variable]))
        lp.pivot_row[variable] = 0.0
    lp.pivot_row[leaving] = 0.0
    lp.numbers[WORK] += 6 * (len(lp.basis) + count) + 10 * lp.numbers[STORED] + 100
    lp.numbers[AGE] += 1
    if error > LARGEST_ERROR and lp.numbers[AGE] > LEAST_AGE:
        lp.numbers[AGE] = MOST_AGE
    if entering >= 0 or abs(lp.x[leaving] - bound) < NEGLIGIBLE:
        lp.x[leaving] = bound
        return True
    return lp.numbers[AGE] >= MOST_AGE


def _reinvert(a: Matrix, lp: Lp) -> bool:
    """Build the inverse anew, with partial pivoting. Returns False if the basis has become singular."""
    columns = len(a.integer)
    _slack_basis(a, lp)
    for row in range(len(lp.basis)):
        # `candidates` marks the positions that are still to be given to a column.
        lp.candidates[row], lp.place[columns + row] = lp.place[columns + row] < 0, row
    for column in range(columns):
        if lp.place[column] >= 0:
            _find_direction(a, lp, column)
            position, largest = -1, 0.0
            for other in range(len(lp.basis)):
                if lp.candidates[other] and abs(lp.direction[other]) > largest:
                    position, largest = other, abs(lp.direction[other])
            if largest < 1e-9:
                for other in range(len(lp.basis)):
                    lp.direction[other] = 0.0
                return False
            lp.candidates[position] = 0
            _exchange(lp, position, column, 0.0, _read_inverse_row(lp, position))
            lp.numbers[WORK] += 6 * len(lp.basis)
    return True


def _recompute(a: Matrix, lp: Lp) -> None:
    """Rid the values, the reduced costs and the objective of the rounding errors that they have gathered."""
    rows, columns = len(lp.basis), len(a.integer)
    for position in range(rows):
        lp.products[position] = lp.cost[lp.basis[position]] if lp.basis[position] < columns else 0.0
    for row in range(rows):
        dual = 0.0
        if lp.place[columns + row] < 0:
            for position in range(rows):
                dual += lp.products[position] * lp.inverse[np.uint64(lp.slot_of[row] * rows + position)]
        lp.reduced[columns + row], lp.shift[row] = dual, -lp.x[columns + row]
    for column in range(columns):
        lp.reduced[column] = lp.cost[column]
        for k in range(a.column_starts[column], a.column_starts[column + 1]):
            lp.reduced[column] -= a.column_values[k] * lp.reduced[columns + a.column_rows[k]]
            lp.shift[a.column_rows[k]] += a.column_values[k] * lp.x[column]
    for position in range(rows):
        lp.products[position] = 0.0
    _absorb_shift(lp)
    lp.numbers[OBJECTIVE] = 0.0
    for column in range(columns):
        lp.numbers[OBJECTIVE] += lp.cost[column] * lp.x[column]


def solve(a: Matrix, lp: Lp, cutoff: float, work: float) -> int:
    """Pivot until the LP is optimal, its objective passes `cutoff`, or the work done reaches `work`."""
    _absorb_shift(lp)
    while lp.numbers[WORK] < work:
        if lp.numbers[AGE] >= MOST_AGE:
            if _reinvert(a, lp):
                _recompute(a, lp)
            else:
                reset(a, lp)
        if lp.numbers[OBJECTIVE] > cutoff:
            return CUT_OFF
        position = _leaving(lp)
        if position < 0:
            return OPTIMAL
        if not _pivot(a, lp, position):
            return CUT_OFF
    return UNFINISHED
