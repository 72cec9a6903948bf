"""Solutions by name: reading them, laying them over a model's columns, and writing them."""

from dataclasses import dataclass
from itertools import compress, repeat
from weakref import WeakKeyDictionary

import numpy as np

from mipverify.errors import Refusal
from mipverify.model import Flags, Floats, Model
from mipverify.numerals import filled
from mipverify.solution_check import objective_value, round_integers
from mipverify.solutions.formats import parse_listing
from mipverify.source import FilePath, reading

_COLUMN_INDEX: WeakKeyDictionary[Model, dict[str, int]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Solution:
    """`objective` is the value the file states. If `sparse`, the format omits zeros: a missing name is 0."""

    values: dict[str, float]
    objective: float | None
    sparse: bool


@dataclass(frozen=True, eq=False)
class Assignment:
    """`x` is 0 where a column is not `given`. `unknown` lists the names that the model lacks."""

    x: Floats
    given: Flags
    unknown: tuple[str, ...]


def read_solution(path: FilePath) -> Solution:
    """Read a MIPLIB, SCIP, HiGHS, Gurobi, CBC or CPLEX solution. Raises InputError, also for NaN."""
    with reading(path) as text:
        listing = parse_listing(text)
        values = listing.values(exact=False, allow_nan=False)
        if (infinite := np.isinf(values)).any():
            raise Refusal("the value is infinite", listing.offsets[int(infinite.argmax())])
        return Solution(listing.by_name(values), listing.objective_value(allow_nan=False), listing.sparse)


def assign(model: Model, solution: Solution) -> Assignment:
    """Place the solution's values at the model's columns of the same names."""
    if model not in _COLUMN_INDEX:
        _COLUMN_INDEX[model] = dict(zip(model.column_names, range(model.num_columns), strict=True))
    named = solution.values
    columns = np.fromiter(map(_COLUMN_INDEX[model].get, named, repeat(-1)), np.intp, len(named))
    known = columns >= 0
    x = filled(model.num_columns, 0, exact=model.cost.dtype == object)
    x[columns[known]] = np.fromiter(named.values(), x.dtype, len(named))[known]
    given = np.zeros(model.num_columns, np.bool_)
    given[columns[known]] = True
    return Assignment(x, given, tuple(compress(named, (~known).tolist())))


def format_solution(model: Model, x: Floats) -> str:
    """MIPLIB's format, with the objective that `check` reports and every nonzero at full precision."""
    x = np.asarray(x, np.float64)
    columns, names = np.flatnonzero(x), model.column_names
    lines = [f"=obj= {objective_value(model, round_integers(model, x))!r}"]
    lines += [f"{names[j]} {value!r}" for j, value in zip(columns.tolist(), x[columns].tolist(), strict=True)]
    return ("\n".join(lines) + "\n").replace(".0\n", "\n")
