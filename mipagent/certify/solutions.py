"""From a numerically feasible vector to a rational solution that meets every row exactly."""

import math
from collections.abc import Callable

import numpy as np
from gmpy2 import mpq

from mipagent.certify.exact import meet_rows
from mipagent.certify.relaxation import Relaxation, floats
from mipverify.certificate.check import solution_objective
from mipverify.certificate.document import Rejection
from mipverify.certificate.vector import Rational, Vector
from mipverify.model import Floats, Model

# How near to a bound, as a share of its size, a value is taken to be at it. Tried in this order.
AT_BOUND = (1e-12, 1e-9)
ZERO = 1e-7


class ExactIncumbent:
    """The best exactly feasible solution so far, and its minimised objective without the constant."""

    def __init__(self, model: Model, relaxation: Relaxation, on_solution: Callable[[Floats], None]) -> None:
        self._model, self._relaxation, self._on_solution = model, relaxation, on_solution
        self.solution: Vector | None = None
        self.value: Rational = math.inf

    def offer(self, x: Floats) -> None:
        """Keep the discrete choices of `x`, which is in the system's order, and find the best exact rest.

        The choices must lie in the case that the relaxation is in.
        """
        r = self._relaxation
        mark = len(r.system.trail)
        self._fix_choices(x)
        if r.solve_plain() == "optimal":
            point = r.plain_lp.point()
            for nearness in AT_BOUND:
                if self._consider(self._vertex(point, nearness)):
                    break
        r.undo(mark)

    def _fix_choices(self, x: Floats) -> None:
        r = self._relaxation
        for column in np.flatnonzero(r.integer[: r.n]).tolist():
            r.restrict(column, round(x[column]), round(x[column]))
        for column, bounds in r.system.semi.items():
            r.restrict(column, *(bounds if abs(x[column]) > ZERO else (0, 0)))
        for kind, members in r.system.sets:
            sizes = np.abs(x[list(members)])
            first = int(np.argmax(sizes + np.append(sizes[1:], 0.0) * (kind - 1))) if members else 0
            for column in members[:first] + members[first + kind :]:
                r.restrict(column, 0, 0)

    def _vertex(self, point: Floats, nearness: float) -> Vector | None:
        r, system = self._relaxation, self._relaxation.system
        below, above = np.abs(point - r.lower[: len(point)]), np.abs(r.upper[: len(point)] - point)
        size = 1 + np.concatenate([np.abs(point[: r.n]), abs(r.model_matrix) @ np.abs(point[: r.n])])
        at_bound = (np.minimum(below, above) <= nearness * size) | (r.lower == r.upper)[: len(point)]
        bounds = np.where(below <= above, system.lower[: len(point)], system.upper[: len(point)])
        x, movable = bounds[: r.n].copy(), ~at_bound[: r.n]
        x[movable] = np.array([mpq(round(value * 2**50), 2**50) for value in point[: r.n][movable].tolist()], object)
        rows = r.n + np.flatnonzero(at_bound[r.n :] & (abs(r.model_matrix) @ movable > 0))
        return meet_rows(
            system, x, movable, dict(zip(rows.tolist(), bounds[rows], strict=True)), lambda: r.seconds_left() > 0
        )

    def _consider(self, solution: Vector | None) -> bool:
        """Whether it is feasible."""
        if solution is None:
            return False
        system = self._relaxation.system
        try:
            value = solution_objective(self._model, system, solution)
        except Rejection:
            return False
        if value < self.value:
            self.solution, self.value = solution, value
            x = np.zeros(system.num_columns)
            x[system.column_order[solution.indices]] = floats(solution)
            self._on_solution(x)
        return True
