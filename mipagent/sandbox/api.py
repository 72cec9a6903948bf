"""What an operator's code is handed. mipagent/llm/prompts/code.md describes it to those who write one."""

import time
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from mipagent import solvers
from mipagent.problem.naming import unpack
from mipagent.problem.problem import CONDITION, Problem
from mipagent.sandbox.outline import load_outline
from mipagent.sandbox.shelf import fetch
from mipagent.solvers.interface import Listener, Request
from mipverify.model import Floats

SOLVERS = ("highs", "scip", "cpsat")


@dataclass
class Submodel:
    """Minimise `cost @ y` with `row_lower <= matrix @ y <= row_upper`. A scalar stands for a whole array."""

    cost: Any
    matrix: Any
    row_lower: Any
    row_upper: Any
    lower: Any = 0.0
    upper: Any = 1.0
    integer: Any = True

    def as_problem(self) -> Problem:
        matrix = sparse.csc_array(self.matrix, dtype=np.float64, copy=True)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        rows, columns = matrix.shape

        def filled(name: str, count: int, kind: type = np.float64) -> Any:
            values: np.ndarray = np.asarray(getattr(self, name), kind)
            if values.shape not in ((), (count,)):
                raise ValueError(f"{name} has shape {values.shape}, but the matrix has shape {matrix.shape}")
            return np.full(count, values, kind)

        return Problem(
            cost=filled("cost", columns),
            offset=0.0,
            lower=filled("lower", columns),
            upper=filled("upper", columns),
            integer=filled("integer", columns, bool),
            row_lower=filled("row_lower", rows),
            row_upper=filled("row_upper", rows),
            starts=matrix.indptr.astype(np.int32),
            rows=matrix.indices.astype(np.int32),
            values=matrix.data,
            conditions=np.empty(0, CONDITION),
        )


class ModelView:
    """The model as a minimisation, with its names and structure. Its arrays are read-only."""

    def __init__(self, shelf: Path) -> None:
        self.problem = problem = Problem.from_arrays(fetch(shelf, "problem").fields)
        self._names = fetch(shelf, "names")
        self.num_columns, self.num_rows = problem.num_columns, problem.num_rows
        self.cost, self.lower, self.upper = problem.cost, problem.lower, problem.upper
        self.integer, self.binary = problem.integer, problem.binary
        self.row_lower, self.row_upper = problem.row_lower, problem.row_upper
        outline = load_outline(shelf, problem, lambda: (self.column_names, self.row_names))
        self.families, self.groupings = outline.families, outline.groupings
        self.column_types, self.row_types = outline.column_types, outline.row_types
        self.column_sets = self.column_types | {name: each.columns for name, each in self.families.items()}

    @cached_property
    def column_names(self) -> list[str]:
        return unpack(self._names["columns"], self.num_columns, "switch")

    @cached_property
    def row_names(self) -> list[str]:
        return unpack(self._names["rows"], self.num_rows, "added")

    @cached_property
    def column(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.column_names)}

    @cached_property
    def by_column(self) -> Any:
        arrays = self.problem.values.copy(), self.problem.rows.copy(), self.problem.starts.copy()
        return sparse.csc_array(arrays, shape=(self.num_rows, self.num_columns))

    @cached_property
    def by_row(self) -> Any:
        return self.by_column.tocsr()

    def objective(self, x: Floats) -> float:
        return self.problem.objective(x)

    def violated(self, x: Floats) -> np.ndarray:
        return np.flatnonzero(np.abs(self.problem.excess(x)) > 1e-6)

    def copy(self) -> Submodel:
        arrays = self.cost, self.by_row, self.row_lower, self.row_upper, self.lower, self.upper, self.integer
        return Submodel(*(array.copy() for array in arrays))


@dataclass
class Trial:
    """One call of an operator. `memory` is kept for its next call in the same sandbox."""

    x: Floats | None
    relaxation: Floats | None
    size: float | None
    rng: np.random.Generator
    memory: dict[Any, Any]
    seconds: float
    _began: float = field(default_factory=time.monotonic)

    @property
    def seconds_left(self) -> float:
        return max(self._began + self.seconds - time.monotonic(), 0.0)

    def solve(
        self, submodel: Submodel, seconds: float = np.inf, solver: str = "highs", hint: Floats | None = None
    ) -> Floats | None:
        """The best solution that the solver finds in time, if any."""
        if solver not in SOLVERS:
            raise ValueError(f"the solver must be one of {', '.join(SOLVERS)}")
        problem, found = submodel.as_problem(), list[Floats]()
        seconds, seed = max(min(seconds, self.seconds_left), 0.05), int(self.rng.integers(1, 2**30))
        request = Request(problem, seconds, seed, hint=None if hint is None else np.asarray(hint, float))
        solvers.solve(solver, request, Listener(lambda y: found.append(problem.snap(y))))
        return min(found, key=problem.objective, default=None)
