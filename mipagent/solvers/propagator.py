"""Fixing columns with propagation."""

import numpy as np
from numpy.typing import ArrayLike

from mipagent.kernels import propagation
from mipagent.kernels.propagation import FREE, TRAIL, Domain
from mipagent.problem.problem import Problem
from mipverify.model import Flags, Floats, Ints

# Probing ends after so many columns in a row without gain, or so many changes of bounds: some milliseconds.
PROBING_PATIENCE, PROBING_CHANGES = 100, 100_000


class Propagator:
    """A problem's bounds under a stack of fixings. It starts from all that the rows alone imply."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        n, m = problem.num_columns, problem.num_rows
        trail = 6 * n + 10_000
        self.domain = Domain(
            lower=problem.lower.copy(),
            upper=problem.upper.copy(),
            counted=np.zeros(n, bool),
            least=np.zeros(m),
            most=np.zeros(m),
            least_infinite=np.zeros(m, np.int32),
            most_infinite=np.zeros(m, np.int32),
            reach=np.zeros(m),
            rest=np.zeros(m, np.int32),
            broken=np.zeros(m, bool),
            queue=np.zeros(m + 1, np.int32),
            queued=np.zeros(m, bool),
            trail_columns=np.zeros(trail, np.int32),
            trail_lower=np.zeros(trail),
            trail_upper=np.zeros(trail),
            counts=np.zeros(4, np.int32),
        )
        propagation.initialise(problem.matrix, self.domain)
        self.domain.counts[TRAIL] = 0
        self._root = {name: array.copy() for name, array in self.domain._asdict().items() if "trail" not in name}
        self.lower, self.upper = self.domain.lower, self.domain.upper

    def reset(self) -> None:
        for name, array in self._root.items():
            getattr(self.domain, name)[:] = array

    @property
    def mark(self) -> int:
        return int(self.domain.counts[TRAIL])

    def undo(self, mark: int) -> None:
        propagation.undo(self._problem.matrix, self.domain, mark)

    def fix(self, order: ArrayLike, target: Floats, force: bool = False) -> Ints:
        """Fix columns as near to `target` as the rows allow, and return those for which no value worked."""
        return self._fix(order, target, -1, force)

    def fix_until(self, order: ArrayLike, target: Floats, counted: Flags, share: float) -> Ints:
        """As `fix`, but stop once only `share` of the `counted` columns that are free now are left."""
        self.domain.counted[:] = counted
        self.domain.counts[FREE] = free = np.count_nonzero(counted & (self.lower < self.upper))
        return self._fix(order, target, max(share * free, 2), force=False)

    def _fix(self, order: ArrayLike, target: Floats, keep_free: float, force: bool) -> Ints:
        columns = np.ascontiguousarray(order, np.int32)
        stuck = np.empty(len(columns), np.int32)
        count = propagation.fix(self._problem.matrix, self.domain, columns, target, keep_free, force, stuck)
        return stuck[: int(count)]

    def probe(self, rng: np.random.Generator) -> bool:
        """Rule out end values of integer columns by trying them, for good. Returns whether any point may be left."""
        if self.domain.broken.any():
            return False
        order = rng.permutation(np.flatnonzero(self._problem.integer & (self.lower < self.upper))).astype(np.int32)
        possible = propagation.probe(self._problem.matrix, self.domain, order, PROBING_PATIENCE, PROBING_CHANGES)
        self.domain.counts[TRAIL] = 0
        return bool(possible)

    def bounds(self) -> tuple[Floats, Floats]:
        """Bounds for a solver. Implied bounds of continuous columns are left out: they only add degeneracy."""
        problem = self._problem
        taken = problem.integer | (self.lower == self.upper)
        return np.where(taken, self.lower, problem.lower), np.where(taken, self.upper, problem.upper)
