"""Collects a library's columns and rows, and makes a checked Model of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mipagent.problem.problem import offsets
from mipverify import Indicator, InputError, Model, Sos
from mipverify.errors import Refusal
from mipverify.model import Floats
from mipverify.numerals import as_bounds
from mipverify.special import StatedSet


@dataclass(frozen=True)
class Source:
    """A model under its library's names. `variables` are the library's objects for its columns, where needed.

    `spellings` are column names for the file, where the library's own would hide the structure.
    """

    model: Model
    variables: Sequence[Any] = ()
    spellings: Sequence[str] = ()


def not_a_model(model: object) -> TypeError:
    return TypeError(
        f"{type(model).__module__}.{type(model).__qualname__} is not a model that mipagent takes: pass a path, "
        "mipagent.Arrays, or a highspy, PySCIPOpt, OR-Tools, PuLP or Pyomo model"
    )


def unsupported(part: str, name: str, reason: str) -> InputError:
    return InputError(f"{part} {name!r} {reason}, which mipagent does not support")


@dataclass
class Draft:
    """Set the lists and arrays whole, or use the methods. A missing bound or side is None or infinite."""

    name: str = ""
    maximize: bool = False
    offset: float = 0.0
    cost: Any = field(default_factory=list)
    lower: Any = field(default_factory=list)
    upper: Any = field(default_factory=list)
    integer: Any = field(default_factory=list)
    semi: ArrayLike = False
    column_names: list[str] = field(default_factory=list)
    row_lower: Any = field(default_factory=list)
    row_upper: Any = field(default_factory=list)
    row_names: list[str] = field(default_factory=list)
    entry_rows: Any = field(default_factory=list)
    entry_columns: Any = field(default_factory=list)
    entry_values: Any = field(default_factory=list)
    indicators: list[Indicator] = field(default_factory=list)
    sos: list[Sos] = field(default_factory=list)

    def add_column(self, name: str, lower: float | None, upper: float | None, integer: bool, cost: float = 0) -> int:
        self.column_names.append(name)
        self.lower.append(-np.inf if lower is None else lower)
        self.upper.append(np.inf if upper is None else upper)
        self.integer.append(integer)
        self.cost.append(cost)
        return len(self.cost) - 1

    def add_costs(self, columns: Iterable[int], values: Iterable[float]) -> None:
        for column, value in zip(columns, values, strict=True):
            self.cost[column] += value

    def add_row(
        self, name: str, columns: Iterable[int], values: Iterable[float], lower: float | None, upper: float | None
    ) -> None:
        self.entry_columns.extend(columns)
        self.entry_values.extend(values)
        self.entry_rows.extend([len(self.row_names)] * (len(self.entry_values) - len(self.entry_rows)))
        self.row_names.append(name)
        self.row_lower.append(-np.inf if lower is None else lower)
        self.row_upper.append(np.inf if upper is None else upper)

    def condition_last_row(self, column: int, value: int) -> None:
        self.indicators.append(Indicator(len(self.row_names) - 1, column, value))

    def add_sos(self, name: str, kind: int, columns: Sequence[int], weights: Sequence[float] = ()) -> None:
        """Without weights, the columns are in order."""
        try:
            members = list(zip(weights or range(len(columns)), columns, strict=True))
            self.sos.append(StatedSet(name, kind, 0, members).ordered())
        except Refusal as refusal:
            raise InputError(str(refusal)) from None

    def finish(self) -> Model:
        """Repeated entries add up. Raises InputError, by name, for a number that cannot be meant."""
        count, height = len(self.column_names), max(len(self.row_names), 1)
        places = np.asarray(self.entry_columns, np.int64) * height + np.asarray(self.entry_rows, np.int64)
        places, positions = np.unique(places, return_inverse=True)
        values = np.bincount(positions, _floats(self.entry_values), len(places)).astype(np.float64)
        columns, rows = np.divmod(places[values != 0], height)
        model = Model(
            name=self.name,
            maximize=bool(self.maximize),
            cost=_floats(self.cost),
            offset=float(self.offset),
            lower=as_bounds(_floats(self.lower)),
            upper=as_bounds(_floats(self.upper)),
            integer=np.array(self.integer, bool),
            semi=np.broadcast_to(self.semi, count).astype(bool),
            row_lower=as_bounds(_floats(self.row_lower)),
            row_upper=as_bounds(_floats(self.row_upper)),
            starts=offsets(np.bincount(columns, minlength=count)),
            rows=rows.astype(np.int32),
            values=values[values != 0],
            column_names=self.column_names,
            row_names=self.row_names,
            indicators=tuple(self.indicators),
            sos=tuple(self.sos),
        )
        _refuse_bad_numbers(model)
        return model


def _floats(values: ArrayLike) -> Floats:
    return np.array(values, np.float64)


def _refuse_bad_numbers(model: Model) -> None:
    if not np.isfinite(model.offset):
        raise InputError(f"the objective's constant is {model.offset}")
    columns, rows = ("column", model.column_names), ("row", model.row_names)
    for (kind, names), faulty, fault in (
        (columns, np.flatnonzero(~np.isfinite(model.cost)), "a cost"),
        (columns, np.flatnonzero(~((model.lower < np.inf) & (model.upper > -np.inf))), "a bound"),
        (rows, model.rows[~np.isfinite(model.values)], "a coefficient"),
        (rows, np.flatnonzero(~((model.row_lower < np.inf) & (model.row_upper > -np.inf))), "a side"),
    ):
        if len(faulty):
            label = repr(names[faulty[0]]) if names[faulty[0]] else f"number {faulty[0]}"
            raise InputError(f"{kind} {label} has {fault} that is NaN or an impossible infinity")
