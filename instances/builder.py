"""Builds a minimisation model from whole arrays of named columns and rows."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import coo_array

from mipverify.model import Model

Numbers = NDArray[np.intp]


def keys(prefix: str, count: int) -> list[str]:
    """An index set: `truck1`, `truck2` and so on."""
    return [f"{prefix}{number}" for number in range(1, count + 1)]


class _Axis:
    """The names and numeric fields of all columns, or of all rows."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self._fields: dict[str, list[NDArray]] = {}

    def extend(self, stem: str, index_sets: Sequence[Sequence[str]], **fields: ArrayLike) -> Numbers:
        shape = tuple(map(len, index_sets))
        start = len(self.names)
        self.names += [f"{stem}[{','.join(index)}]" for index in product(*index_sets)]
        for field, value in fields.items():
            self._fields.setdefault(field, []).append(np.broadcast_to(value, shape).ravel())
        return np.arange(start, len(self.names)).reshape(shape)

    def field(self, name: str) -> NDArray[np.float64]:
        return np.concatenate(self._fields[name], dtype=np.float64)


class Builder:
    """Hands out arrays of column and row numbers, shaped by their index sets, to be joined by `add`."""

    def __init__(self) -> None:
        self._columns = _Axis()
        self._rows = _Axis()
        self._entries: list[list[NDArray]] = []

    def continuous(
        self, stem: str, *index_sets: Sequence[str], cost: ArrayLike = 0, upper: ArrayLike = np.inf
    ) -> Numbers:
        """New nonnegative columns."""
        return self._columns.extend(stem, index_sets, cost=cost, upper=upper, integer=False)

    def binary(self, stem: str, *index_sets: Sequence[str], cost: ArrayLike = 0) -> Numbers:
        """New binary columns."""
        return self._columns.extend(stem, index_sets, cost=cost, upper=1, integer=True)

    def integer(self, stem: str, *index_sets: Sequence[str], upper: ArrayLike) -> Numbers:
        """New nonnegative integer columns that cost nothing."""
        return self._columns.extend(stem, index_sets, cost=0, upper=upper, integer=True)

    def rows(
        self, stem: str, *index_sets: Sequence[str], lower: ArrayLike = -np.inf, upper: ArrayLike = np.inf
    ) -> Numbers:
        """New empty rows."""
        return self._rows.extend(stem, index_sets, lower=lower, upper=upper)

    def equations(self, stem: str, *index_sets: Sequence[str], side: ArrayLike) -> Numbers:
        """New empty rows with equal sides."""
        return self.rows(stem, *index_sets, lower=side, upper=side)

    def add(self, rows: Numbers, columns: Numbers, values: ArrayLike = 1) -> None:
        """Add coefficients to the matrix; the three arguments are broadcast against each other."""
        self._entries.append([part.ravel() for part in np.broadcast_arrays(rows, columns, values)])

    def build(self, name: str) -> Model:
        rows, columns, values = map(np.concatenate, zip(*self._entries, strict=True))
        shape = len(self._rows.names), len(self._columns.names)
        matrix = coo_array((values.astype(np.float64), (rows, columns)), shape=shape).tocsc()
        matrix.eliminate_zeros()
        return Model(
            name=name,
            maximize=False,
            cost=self._columns.field("cost"),
            offset=0.0,
            lower=np.zeros(shape[1]),
            upper=self._columns.field("upper"),
            integer=self._columns.field("integer") > 0,
            semi=np.zeros(shape[1], dtype=bool),
            row_lower=self._rows.field("lower"),
            row_upper=self._rows.field("upper"),
            starts=matrix.indptr.astype(np.int32),
            rows=matrix.indices.astype(np.int32),
            values=matrix.data,
            column_names=self._columns.names,
            row_names=self._rows.names,
        )
