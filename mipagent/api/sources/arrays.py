"""Arrays as `scipy.optimize.milp` takes them."""

import contextlib
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mipagent.api.sources.draft import Draft, Source
from mipverify import InputError
from mipverify.model import Floats


@dataclass(frozen=True, eq=False)
class Arrays:
    """`c`, `integrality`, `bounds` and `constraints` mean what they do to `scipy.optimize.milp`.

    Without `names`, the columns are `x0`, `x1` and so on, and without `row_names` the rows `c0`, `c1` and so on.
    """

    c: ArrayLike
    _: KW_ONLY
    integrality: ArrayLike | None = None
    bounds: Any = None
    constraints: Any = None
    maximize: bool = False
    offset: float = 0.0
    names: Sequence[str] | None = None
    row_names: Sequence[str] | None = None

    def convert(self) -> Source:
        try:
            return Source(self._draft().finish())
        except (TypeError, ValueError) as error:
            raise InputError(f"the arrays are not a model: {error}") from None

    def _draft(self) -> Draft:
        from scipy.optimize import Bounds
        from scipy.sparse import coo_array, vstack

        cost = np.atleast_1d(np.asarray(self.c, np.float64))
        if cost.ndim != 1:
            raise ValueError(f"c has the shape {cost.shape}, and must have one dimension")
        count = len(cost)
        kinds = _spread("integrality", 0 if self.integrality is None else self.integrality, count)
        if not np.isin(kinds, range(4)).all():
            raise ValueError("integrality must hold only 0, 1, 2 and 3")
        stated = (0, np.inf) if self.bounds is None else self.bounds
        bounds = stated if isinstance(stated, Bounds) else Bounds(*stated)
        blocks = _blocks(self.constraints)
        for block in blocks:
            if block.A.shape[1] != count:
                raise ValueError(f"a constraint matrix has {block.A.shape[1]} columns, but c has {count}")
        matrix = vstack([coo_array((0, count)), *(coo_array(block.A) for block in blocks)], format="coo")
        return Draft(
            maximize=self.maximize,
            offset=self.offset,
            cost=cost,
            lower=_spread("bounds", bounds.lb, count),
            upper=_spread("bounds", bounds.ub, count),
            integer=kinds % 2,
            semi=kinds >= 2,
            column_names=_names("names", self.names, count),
            row_lower=np.concatenate([[], *(block.lb for block in blocks)]),
            row_upper=np.concatenate([[], *(block.ub for block in blocks)]),
            row_names=_names("row_names", self.row_names, matrix.shape[0]),
            entry_rows=matrix.row,
            entry_columns=matrix.col,
            entry_values=matrix.data,
        )


def _spread(argument: str, values: ArrayLike, count: int) -> Floats:
    array = np.asarray(values, np.float64)
    if array.shape not in ((), (1,), (count,)):
        raise ValueError(f"{argument} has the shape {array.shape}, but c has {count} elements")
    return np.broadcast_to(array, count)


def _names(argument: str, names: Sequence[str] | None, count: int) -> list[str]:
    if names is not None and len(names) != count:
        raise ValueError(f"{argument} has {len(names)} elements instead of {count}")
    return [""] * count if names is None else list(map(str, names))


def _blocks(constraints: Any) -> list[Any]:
    """A `LinearConstraint`, a tuple `(A, lb, ub)`, or a sequence of either."""
    from scipy.optimize import LinearConstraint

    if constraints is None or isinstance(constraints, LinearConstraint):
        return [constraints] if constraints else []
    parts = list(constraints)
    if len(parts) == 3:
        with contextlib.suppress(TypeError, ValueError):
            return [LinearConstraint(*parts)]
    return [part if isinstance(part, LinearConstraint) else LinearConstraint(*part) for part in parts]
