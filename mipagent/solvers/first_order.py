"""An approximate LP solver whose iterations cost two matrix-vector products, for LPs too slow for simplex."""

from dataclasses import replace

import numpy as np

from mipagent.kernels.first_order import Iterate, iterate
from mipagent.problem.problem import Problem
from mipagent.solvers.lp import LpPoint
from mipverify.model import Floats

BATCH = 25


class FirstOrder:
    """Restarted PDHG. The first solve makes `root_iterations` iterations, and later ones `iterations` more."""

    exact = False

    def __init__(self, problem: Problem, root_iterations: int, iterations: int) -> None:
        size = np.abs(problem.values)
        row_scale, column_scale = np.ones(problem.num_rows), np.ones(problem.num_columns)
        # Passes of the 2-norm equilibrate; the last, of the 1-norm, bounds the matrix norm by 1 (Pock, Chambolle).
        for power in (2, 2, 1):
            rows, columns = (_inverse_root(add(size**power), power) for add in (problem.row_sums, problem.column_sums))
            size = size * rows[problem.rows] * columns[problem.columns]
            row_scale, column_scale = row_scale * rows, column_scale * columns
        sides = problem.row_lower * row_scale, problem.row_upper * row_scale
        scaled = replace(problem, values=np.copysign(size, problem.values), row_lower=sides[0], row_upper=sides[1])
        self._scaled = scaled
        self._scale = column_scale
        self._iterations = iterations
        self._root_iterations = root_iterations
        n, m = problem.num_columns, problem.num_rows
        self._state = Iterate(*(np.zeros(length) for length in (n, n, n, n, m, n, m, n, m, n)))
        finite_sides = np.maximum(*(np.abs(np.where(np.isfinite(side), side, 0.0)) for side in sides))
        self._weight = float((1 + np.linalg.norm(problem.cost * column_scale)) / (1 + np.linalg.norm(finite_sides)))
        self._root: tuple[Floats, Floats, float] | None = None
        self._at_root = True

    def solve(self, lower: Floats, upper: Floats, cost: Floats) -> LpPoint | None:
        state = self._state
        state.lower[:], state.upper[:], state.cost[:] = (
            lower / self._scale,
            upper / self._scale,
            cost * self._scale,
        )
        self._run(self._root_iterations if self._at_root else self._iterations)
        if not np.isfinite(state.step_x).all():
            return None
        if self._at_root:
            self._root, self._at_root = (state.step_x.copy(), state.step_y.copy(), self._weight), False
        return LpPoint(state.step_x * self._scale, self._duals)

    def _duals(self) -> tuple[Floats, float]:
        """The Lagrangian bound, which holds for any multipliers of the right sign, however far from optimal."""
        state, problem, y = self._state, self._scaled, self._state.step_y
        reduced = state.cost - problem.column_sums(problem.values * y[problem.rows])
        sides = np.where(y > 0, problem.row_lower, np.where(y < 0, problem.row_upper, 0.0))
        ends = np.where(reduced > 0, state.lower, np.where(reduced < 0, state.upper, 0.0))
        terms = np.concatenate([y * sides, reduced * ends])
        return reduced / self._scale, float(terms.sum() - 1e-12 * np.abs(terms).sum()) + problem.offset

    def rewind(self) -> None:
        """Each return to the root refines it further."""
        if self._root is not None:
            self._state.step_x[:], self._state.step_y[:], self._weight = self._root
        self._at_root = True

    def _run(self, iterations: int) -> None:
        state, total = self._state, 0
        while total < iterations:
            state.x[:] = state.anchor_x[:] = state.step_x
            state.y[:] = state.anchor_y[:] = state.step_y
            steps = 0.99 / self._weight, 0.99 * self._weight
            first = last = iterate(self._scaled.matrix, state, *steps, 0, 1)
            done = 1
            while total + done < iterations:
                error = iterate(self._scaled.matrix, state, *steps, done, BATCH)
                done += BATCH
                stalled = last < error < 0.8 * first
                if error <= 0.2 * first or stalled or done >= max(0.36 * (total + done), 2 * BATCH):
                    break
                last = error
            total += done
            if not self._rebalance():
                return

    def _rebalance(self) -> bool:
        """Weigh the two steps by how far each side has moved. Returns whether either still moves."""
        state = self._state
        primal, dual = (
            np.linalg.norm(state.step_x - state.anchor_x),
            np.linalg.norm(state.step_y - state.anchor_y),
        )
        moves = (
            primal > 1e-9 * (1 + np.linalg.norm(state.step_x)),
            dual > 1e-9 * (1 + np.linalg.norm(state.step_y)),
        )
        if any(moves):
            ratio = (dual + 1e-300) / (primal + 1e-300) / self._weight
            self._weight *= float(np.sqrt(np.clip(ratio, 0.01, 100)))
        return any(moves)


def _inverse_root(sums: Floats, power: int) -> Floats:
    return np.where(sums > 0, sums, 1.0) ** (-0.5 / power)
