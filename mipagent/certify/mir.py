"""Mixed-integer rounding of many combinations of rows at once, in floating point, to see which are worth proving."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse

from mipagent.certify.relaxation import Relaxation
from mipagent.problem.problem import spans
from mipverify.model import Flags, Floats

# Nearer to a whole side than this, a cut is mostly rounding error.
LEAST_FRACTION = 0.005
INSIDE = 1e-6
DIVISORS_TRIED = 6


@dataclass(frozen=True)
class Candidates:
    """Row k of `multipliers` gives a cut like row k of `terms`, at the distance `depth[k]` from the LP's point."""

    multipliers: Any
    terms: Any
    depth: Floats
    complemented: Flags


class Rounder:
    """Rounds at one point, with each variable measured from its upper bound where it is `complemented`."""

    def __init__(self, relaxation: Relaxation, point: Floats, integer_threshold: float) -> None:
        """An integer column is complemented if it is further up its range than `integer_threshold`."""
        self._r = r = relaxation
        threshold = np.where(r.integer & (np.arange(len(point)) < r.n), integer_threshold, 0.5)
        flipped = (point - r.lower) * (1 - threshold) > (r.upper - point) * threshold
        self._flipped: Flags = flipped
        origin = np.where(flipped, r.upper, r.lower)
        self._free = np.isinf(origin)
        self._origin = np.where(self._free, 0.0, origin)
        self._distance = np.abs(point - self._origin)
        self._inside = np.minimum(point - r.lower, r.upper - point) > INSIDE
        self._moves = r.lower < r.upper

    def round(self, multipliers: Any, rescale: bool) -> Candidates:
        """With `rescale`, each combination is first divided by the coefficient that gives the deepest cut."""
        r = self._r
        equations = scipy.sparse.hstack([-(multipliers @ r.matrix), multipliers], "csr")
        side = -(equations @ self._origin)
        side[abs(equations) @ self._free > 0] = 0.0
        equations.data *= np.where(self._flipped, -1.0, 1.0)[equations.indices] * self._moves[equations.indices]
        equations.eliminate_zeros()
        factors = self._best_factors(equations, side) if rescale else np.ones(len(side))
        rounded, miss = self._rounded(equations, side, np.arange(len(side)), factors)
        useful = np.flatnonzero(miss > 1e-4)
        rounded = rounded[useful]
        rounded.data *= np.where(self._flipped, -1.0, 1.0)[rounded.indices]
        terms = rounded[:, : r.n] + rounded[:, r.n :] @ r.matrix
        terms.data[np.abs(terms.data) < 1e-10] = 0.0
        terms.eliminate_zeros()
        scaled = scipy.sparse.diags_array(factors[useful]) @ multipliers[useful] if len(useful) else multipliers[useful]
        return Candidates(scaled.tocsr(), terms, miss[useful] / _norms(terms), self._flipped)

    def _best_factors(self, equations: Any, side: Floats) -> Floats:
        count = len(side)
        owners = np.repeat(np.arange(count), np.diff(equations.indptr))
        columns, sizes = equations.indices, np.abs(equations.data)
        usable = np.flatnonzero(
            self._r.integer[columns] & self._inside[columns] & (columns < self._r.n) & (sizes > 1e-6)
        )
        pairs = np.unique(np.column_stack([owners[usable], -sizes[usable]]), axis=0)
        owners, divisors = pairs[:, 0].astype(np.intp), -pairs[:, 1]
        early = np.arange(len(owners)) - np.searchsorted(owners, owners) < DIVISORS_TRIED
        factors = self._deepest(equations, side, owners[early], 1 / divisors[early])
        owners = np.repeat(np.flatnonzero(factors), 4)
        return self._deepest(equations, side, owners, factors[owners] * np.resize([1, 2, 4, 8], len(owners)))

    def _deepest(self, equations: Any, side: Floats, owners: Any, factors: Floats) -> Floats:
        """For each equation the best of the factors that it owns, or zero."""
        rounded, miss = self._rounded(equations, side, owners, factors)
        best = np.zeros(len(side))
        order = np.argsort(miss / _norms(rounded), kind="stable")
        order = order[miss[order] > -1.0]
        best[owners[order]] = factors[order]
        return best

    def _rounded(self, equations: Any, side: Floats, owners: Any, factors: Floats) -> tuple[Any, Floats]:
        """The cuts in the distances from the origin, each with the side 1, and by how much the point misses them."""
        entries, starts = spans(equations.indptr, owners)
        lengths, variables = np.diff(starts), equations.indices[entries]
        b = side[owners] * factors
        fraction = b - np.floor(b)
        valid = (fraction > LEAST_FRACTION) & (fraction < 1 - LEAST_FRACTION) & (np.abs(b) < 1e9)
        a, f = equations.data[entries] * np.repeat(factors, lengths), np.repeat(np.where(valid, fraction, 0.5), lengths)
        # Gomory's form of the checker's cut: they differ by a multiple of the equation, which is zero in the columns.
        a = np.where(self._r.integer[variables], a - np.floor(a), a)
        up, down = a / f, np.where(self._r.integer[variables], 1 - a, -a) / (1 - f)
        values = np.where(self._r.integer[variables], np.minimum(up, down), np.maximum(up, down))
        rounded = scipy.sparse.csr_array((values, variables, starts), (len(owners), equations.shape[1]))
        return rounded, np.where(valid, 1 - rounded @ self._distance, -np.inf)


def _norms(matrix: Any) -> Floats:
    return np.sqrt(matrix.multiply(matrix).sum(axis=1)) + 1e-9
