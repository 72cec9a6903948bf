"""A mixed-integer program as immutable arrays, exactly as its file states it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int32]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Indicator:
    """Row `row` must hold only while the binary column `column` equals `value`."""

    row: int
    column: int
    value: int


@dataclass(frozen=True)
class Sos:
    """At most `kind` (1 or 2) of `columns` are nonzero, and they are adjacent in this order."""

    name: str
    kind: int
    columns: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Model:
    """Optimise `cost @ x + offset` subject to `row_lower <= A @ x <= row_upper` and the column domains.

    A is stored by columns, without zeros or duplicates: column j has the coefficients
    `values[starts[j]:starts[j + 1]]` in the rows `rows[starts[j]:starts[j + 1]]`.
    A `semi` column is either zero or within its bounds. Missing bounds and sides are infinite.
    """

    name: str
    maximize: bool
    cost: Floats
    offset: float
    lower: Floats
    upper: Floats
    integer: Flags
    semi: Flags
    row_lower: Floats
    row_upper: Floats
    starts: Ints
    rows: Ints
    values: Floats
    column_names: Sequence[str]
    row_names: Sequence[str]
    indicators: tuple[Indicator, ...] = ()
    sos: tuple[Sos, ...] = ()

    def __post_init__(self) -> None:
        for field in vars(self).values():
            if isinstance(field, np.ndarray):
                field.flags.writeable = False

    @property
    def num_columns(self) -> int:
        return len(self.cost)

    @property
    def num_rows(self) -> int:
        return len(self.row_lower)
