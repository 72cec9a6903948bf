"""What to branch on: pseudocosts, made reliable by strong branching, and the model's special columns and sets."""

import math

import numpy as np

from mipagent.certify.relaxation import Relaxation
from mipverify.certificate.document import Branch
from mipverify.model import Floats

FRACTIONAL = 1e-6
# A column's pseudocosts are trusted after so many observations each way.
RELIABLE = 4
# Strong branching at a node ends after so many columns, or after so many in a row that were not the best.
MOST_TRIED, LOOKAHEAD = 30, 6
STRONG_ITERATIONS = 100


class Brancher:
    def __init__(self, relaxation: Relaxation) -> None:
        self._r = relaxation
        self._gains, self._counts = np.zeros((2, relaxation.n)), np.zeros((2, relaxation.n))

    def observe(self, column: int, second: bool, distance: float, gain: float) -> None:
        """Moving the column by `distance` raised the LP's bound by `gain`."""
        if distance > 1e-4:
            self._gains[int(second), column] += max(gain, 0.0) / distance
            self._counts[int(second), column] += 1

    def choose(self, point: Floats, bound: float, cutoff: float, basis: object) -> Branch | None:
        """A branch that cuts off the LP's point; None if that is a solution, within the tolerance."""
        r = self._r
        x = np.clip(point[: r.n], r.lower[: r.n], r.upper[: r.n])
        columns = np.flatnonzero(r.integer[: r.n] & (np.abs(x - np.rint(x)) > FRACTIONAL))
        if not len(columns):
            return self._special(point)
        column = self._best(columns, x[columns], bound, cutoff, basis) if len(columns) > 1 else int(columns[0])
        return Branch("integer", column, math.floor(x[column]))

    def _best(self, columns: np.ndarray, values: Floats, bound: float, cutoff: float, basis: object) -> int:
        distances = np.array([values - np.floor(values), np.ceil(values) - values])
        counts = self._counts[:, columns]
        average = (self._gains.sum(axis=1) + 1e-9) / (self._counts.sum(axis=1) + 1e-9)
        gains = distances * np.where(counts > 0, self._gains[:, columns] / np.maximum(counts, 1), average[:, None])
        least = 1e-6 * max(average.mean(), 1e-6)
        # Where nothing moves the bound, the most fractional column is taken.
        scores = np.maximum(gains, least * distances).prod(axis=0)
        unreliable = counts.min(axis=0) < RELIABLE
        order = np.argsort(-scores, kind="stable")
        best, misses = scores[~unreliable].max(initial=0.0), 0
        for k in order[unreliable[order]][:MOST_TRIED].tolist():
            tried = self._try(int(columns[k]), values[k], distances[:, k], bound, basis)
            if bound + tried.max() > cutoff or np.isinf(tried).any():
                return int(columns[k])
            scores[k], unreliable[k] = np.maximum(tried, least * distances[:, k]).prod(), False
            best, misses = (scores[k], 0) if scores[k] > best else (best, misses + 1)
            if misses == LOOKAHEAD:
                break
        return int(columns[np.where(unreliable, -1.0, scores).argmax()])

    def _try(self, column: int, value: float, distances: Floats, bound: float, basis: object) -> Floats:
        """What each case adds to the bound."""
        r, gains = self._r, np.zeros(2)
        for second in (False, True):
            lower, upper = r.lower.copy(), r.upper.copy()
            (lower if second else upper)[column] = math.floor(value) + second
            outcome = r.lp.solve(lower, upper, STRONG_ITERATIONS)
            if outcome == "infeasible":
                gains[int(second)] = math.inf
            elif outcome != "failed":
                gains[int(second)] = max(r.lp.objective() - bound, 0.0)
                self.observe(column, second, distances[int(second)], gains[int(second)])
            r.lp.set_basis(basis)
        return gains

    def _special(self, point: Floats | None) -> Branch | None:
        """A branch on a condition that the point breaks; with no point, on any that is still undecided."""
        r, system = self._r, self._r.system
        for column, rows in system.switched.items():
            if r.lower[column] < r.upper[column] and any(
                point is None or (round(point[column]) == value and not _within(point[row], lower, upper))
                for value, row, lower, upper in rows
            ):
                return Branch("integer", column, 0)
        for column, (lower, upper) in system.semi.items():
            decided = (
                lower <= system.lower[column] <= system.upper[column] <= upper
                or r.lower[column] == r.upper[column] == 0
            )
            if not decided and (
                point is None or not (_within(point[column], 0, 0) or _within(point[column], lower, upper))
            ):
                return Branch("semi", column, 0)
        for number, (kind, members) in enumerate(system.sets):
            columns = list(members)
            alive = (r.lower[columns] != 0) | (r.upper[columns] != 0)
            used = np.flatnonzero(alive if point is None else alive & (np.abs(point[columns]) > FRACTIONAL))
            if len(used) and used[-1] - used[0] >= kind:
                return Branch("sos", number, int(used[0] + used[-1]) // 2)
        return None

    def blindly(self, point: Floats | None, reduced_costs: Floats | None) -> Branch | None:
        """A branch for a case that floating point sees as settled, or cannot solve, but that has no exact proof."""
        r = self._r
        columns = np.flatnonzero(r.integer[: r.n] & (r.lower < r.upper)[: r.n])
        if point is None or reduced_costs is None or not len(columns):
            return self._special(None)
        off = np.abs(point[columns] - np.rint(point[columns]))
        column = int(columns[off.argmax() if off.max() > 1e-12 else np.abs(reduced_costs[columns]).argmin()])
        return Branch("integer", column, int(np.clip(math.floor(point[column]), r.lower[column], r.upper[column] - 1)))


def _within(value: float, lower: float, upper: float) -> bool:
    return bool(lower - FRACTIONAL <= value <= upper + FRACTIONAL)
