"""Row activities, A @ x, and how much rounding they can hold."""

import numpy as np
from numpy.typing import NDArray

from mipverify.model import Floats, Model
from mipverify.numerals import Numbers

_UNIT_ROUNDOFF = 2.0**-53
# Below this share of the nonzeros, picking out the columns in use is faster than a pass over all.
_SPARSE_SHARE = 0.4


class Products:
    """The terms of A @ x. Those of columns at zero may be left out."""

    def __init__(self, model: Model, x: Numbers) -> None:
        self._num_rows = model.num_rows
        used = np.flatnonzero(x != 0)
        first = model.starts[used]
        counts = model.starts[1:][used] - first
        size = int(counts.sum())
        if size < _SPARSE_SHARE * len(model.values):
            entries = np.repeat(first - np.cumsum(counts) + counts, counts) + np.arange(size)
            self._rows = model.rows[entries]
            self._terms = model.values[entries] * np.repeat(x[used], counts)
        else:
            self._rows = model.rows
            self._terms = np.repeat(x, np.diff(model.starts))
            self._terms *= model.values

    def _row_sums(self, terms: Numbers) -> Numbers:
        sums = np.zeros(self._num_rows, terms.dtype)
        np.add.at(sums, self._rows, terms)
        return sums

    def activities(self) -> Numbers:
        return self._row_sums(self._terms)

    def rounding_errors(self, rows: NDArray[np.intp]) -> Floats:
        """The standard bound for a floating-point sum of n products, and one unit for reading them."""
        counts = self._row_sums((self._terms != 0).astype(np.float64))[rows]
        return (counts + 1) * _UNIT_ROUNDOFF * self._row_sums(np.abs(self._terms))[rows]
