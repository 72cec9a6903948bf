"""Dantzig-Wolfe's restricted master, with its duals held in a box (Marsten, Hogan and Blankenship, 1975)."""

from dataclasses import dataclass

import numpy as np

from mipagent.dual.blocks import Parts
from mipagent.solvers.growing_lp import GrowingLp
from mipverify.model import Floats


@dataclass(frozen=True)
class Suggestion:
    """The best prices in the box, going by the points so far. `promise` is no bound: it lies above theirs."""

    prices: Floats
    promise: float
    boxed_in: bool


class Master:
    def __init__(self, parts: Parts) -> None:
        self._parts, master = parts, parts.master
        self._links = links = master.num_rows
        copies = [len(block.places) for block in parts.blocks]
        # A column of +1 in a row keeps its dual below that column's cost, and one of -1 above minus its cost.
        self._walls = master.num_columns + np.arange(2 * links, dtype=np.int32)
        zeros = np.zeros(2 * links)
        self._lp = GrowingLp(
            master.extended(
                (np.tile(np.arange(links), 2), self._walls, np.repeat([1.0, -1.0], links)),
                cost=zeros,
                lower=zeros,
                upper=zeros + np.inf,
                integer=zeros,
                row_lower=copies,
                row_upper=copies,
            )
        )
        self._known: set[tuple[int, int]] = set()

    def add(self, number: int, x: Floats) -> None:
        """Offer a point of the block with this number."""
        if (key := (number, hash(x.tobytes()))) in self._known:
            return
        self._known.add(key)
        block = self._parts.blocks[number]
        use = block.links @ x
        rows = np.flatnonzero(use)
        self._lp.add(float(block.problem.cost @ x), np.append(rows, self._links + number), np.append(use[rows], 1.0))

    def suggest(self, lowest: Floats, highest: Floats) -> Suggestion | None:
        self._lp.reprice(self._walls, np.concatenate([highest, -lowest]))
        if (optimum := self._lp.solve()) is None:
            return None
        value, x, duals = optimum
        return Suggestion(duals[: self._links], value, bool((x[self._walls] > 1e-7).any()))
