"""Dantzig-Wolfe's restricted master, with its duals held in a box (Marsten, Hogan and Blankenship, 1975)."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mipagent.dual.blocks import Parts
from mipagent.problem.reduction import Reduction
from mipagent.solvers.growing_lp import GrowingLp
from mipagent.structure.arrays import Indices
from mipverify.model import Floats


@dataclass(frozen=True)
class Suggestion:
    """The best prices in the box, going by the points so far. `promise` is no bound: it lies above theirs."""

    prices: Floats
    promise: float
    boxed_in: bool


class _Column(NamedTuple):
    block: int
    point: Floats
    cost: float
    rows: Indices
    values: Floats


class Master:
    def __init__(self, parts: Parts) -> None:
        self._parts, master = parts, parts.master
        self._links = links = master.num_rows
        self._copies = copies = [len(block.places) for block in parts.blocks]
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
        self._columns: list[_Column] = []

    def add(self, number: int, x: Floats) -> None:
        """Offer a point of the block with this number."""
        if (key := (number, hash(x.tobytes()))) in self._known:
            return
        self._known.add(key)
        block = self._parts.blocks[number]
        use = block.links @ x
        rows = np.flatnonzero(use)
        column = _Column(
            number, x, float(block.problem.cost @ x), np.append(rows, self._links + number), np.append(use[rows], 1.0)
        )
        self._columns.append(column)
        self._lp.add(column.cost, column.rows, column.values)

    def suggest(self, lowest: Floats, highest: Floats) -> Suggestion | None:
        self._lp.reprice(self._walls, np.concatenate([highest, -lowest]))
        if (optimum := self._lp.solve()) is None:
            return None
        value, x, duals = optimum
        return Suggestion(duals[: self._links], value, bool((x[self._walls] > 1e-7).any()))

    def as_integer_program(self, size: int) -> Reduction:
        """The choice of one known point for each block. It lifts to the `size` columns of the undivided problem."""
        parts, own, count = self._parts, self._parts.master.num_columns, len(self._columns)
        _, _, costs, rows, values = zip(*self._columns, strict=True)
        positions = own + np.repeat(np.arange(count), [len(each) for each in rows])
        choice = parts.master.extended(
            (np.concatenate(rows), positions, np.concatenate(values)),
            cost=costs,
            lower=np.zeros(count),
            upper=[self._copies[column.block] for column in self._columns],
            integer=np.ones(count),
            row_lower=self._copies,
            row_upper=self._copies,
        )

        def lift(y: Floats) -> Floats:
            x, vacant = np.zeros(size), [iter(block.places) for block in parts.blocks]
            x[parts.outside] = y[:own]
            for position in np.repeat(np.arange(count), np.rint(y[own:]).astype(int)):
                x[next(vacant[self._columns[position].block])] = self._columns[position].point
            return x

        return Reduction(choice, lift, None, keeps_bounds=False)
