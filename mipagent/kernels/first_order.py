"""Reflected Halpern iterations of the primal-dual hybrid gradient method (Lu and Yang, 2024) for LPs."""

from typing import NamedTuple

import numpy as np

from mipagent.kernels.native import Kernel
from mipagent.problem.problem import Matrix
from mipverify.model import Floats


class Iterate(NamedTuple):
    cost: Floats
    lower: Floats
    upper: Floats
    x: Floats
    y: Floats
    anchor_x: Floats
    anchor_y: Floats
    step_x: Floats  # the plain step from (x, y): within the bounds, and the point to report
    step_y: Floats
    reflected_x: Floats


@Kernel
def iterate(a: Matrix, s: Iterate, primal_step: float, dual_step: float, done: float, count: float) -> float:
    """Make `count` iterations after `done` since the last restart. Returns the last one's fixed-point error."""
    error = 0.0
    for iteration in range(int(done), int(done + count)):
        pull = 1.0 / (iteration + 2)
        error = 0.0
        for column in range(len(s.x)):
            reduced = s.cost[column]
            # Unsigned indices spare Numba's test for negative ones.
            for k in range(np.uint32(a.column_starts[column]), np.uint32(a.column_starts[column + 1])):
                reduced -= a.column_values[k] * s.y[np.uint32(a.column_rows[k])]
            old = s.x[column]
            new = min(max(old - primal_step * reduced, s.lower[column]), s.upper[column])
            s.step_x[column], s.reflected_x[column] = new, 2 * new - old
            s.x[column] = (1 - pull) * (2 * new - old) + pull * s.anchor_x[column]
            error += (new - old) * (new - old) * dual_step
        for row in range(len(s.y)):
            activity = 0.0
            for k in range(np.uint32(a.row_starts[row]), np.uint32(a.row_starts[row + 1])):
                activity += a.row_values[k] * s.reflected_x[np.uint32(a.row_columns[k])]
            old = s.y[row]
            free = old - dual_step * activity
            new = max(free + dual_step * a.row_lower[row], 0.0) + min(free + dual_step * a.row_upper[row], 0.0)
            s.step_y[row] = new
            s.y[row] = (1 - pull) * (2 * new - old) + pull * s.anchor_y[row]
            error += (new - old) * (new - old) * primal_step
    return np.sqrt(error)
