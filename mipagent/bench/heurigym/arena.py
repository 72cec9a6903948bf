"""Runs a program on one model in the sandbox, and judges its point outside."""

import contextlib
import tempfile
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from mipagent.bench.heurigym.metrics import Attempt, Stage
from mipagent.capacity import usable_memory
from mipagent.operators.context import Context
from mipagent.problem.reformulate import reformulate
from mipagent.proposals.results import take_point
from mipagent.sandbox.api import ModelView
from mipagent.sandbox.box import Fault, WatchedBox
from mipagent.sandbox.shelf import store_model
from mipverify import InputError, Model, check
from mipverify.model import Floats

# Seconds after the budget at which a program is interrupted.
GRACE = 0.5
_TOLERANCE = 1e-6


class _Collector:
    """Stands in for a run, which knows nothing and keeps the points that it is offered."""

    def __init__(self) -> None:
        self.points: list[Floats] = []

    def board(self) -> dict[str, dict[str, Any]]:
        return {}

    def ask(self, topic: str) -> dict[str, Any]:
        raise LookupError(topic)

    def send(self, kind: str, /, **fields: Any) -> None:
        if kind == "solution":
            self.points.append(fields["x"])


class Arena:
    def __init__(self, model: Model, seconds: float, seed: int) -> None:
        self.model, self._seconds, self._seed = model, seconds, seed
        self._space = reformulate(model)
        self._shelf = tempfile.TemporaryDirectory(prefix="mipagent-heurigym-")

    def close(self) -> None:
        self._shelf.cleanup()

    @cached_property
    def view(self) -> ModelView:
        shelf = Path(self._shelf.name)
        store_model(shelf, self._space.problem, self.model.column_names, self.model.row_names)
        return ModelView(shelf)

    def attempt(self, code: str) -> Attempt:
        try:
            point = self._run(code)
        except Fault as fault:
            return Attempt(Stage.EXECUTION if fault.outcome == "timeout" else Stage.NONE, str(fault))
        return self.judge(point)

    def judge(self, point: Floats | None) -> Attempt:
        """No solver chooses an integer for the program, so that what is scored is its own."""
        view, problem = self.view, self._space.problem
        if point is None:
            return Attempt(Stage.EXECUTION, "it returned no point")
        if point.shape != (problem.num_columns,) or point.dtype != np.float64 or np.isinf(point).any():
            return Attempt(Stage.EXECUTION, f"a point needs {problem.num_columns} finite values; got {point.shape}")
        if (unset := problem.integer & np.isnan(point)).any():
            return Attempt(Stage.EXECUTION, self._name_columns(unset, "are NaN"))
        if (stray := problem.integer & (np.abs(point - problem.snap(point)) > _TOLERANCE)).any():
            return Attempt(Stage.OUTPUT, self._name_columns(stray, "are fractional or out of bounds"))
        run = _Collector()
        try:
            take_point(Context(problem, run, {}, np.random.default_rng(self._seed), np.inf), {}, point, view.row_names)
        except Fault as fault:
            return Attempt(Stage.OUTPUT, str(fault))
        for x in sorted(run.points, key=problem.objective):
            if (verdict := check(self.model, self._space.lift(x))).feasible:
                return Attempt(Stage.VERIFICATION, f"its cost is {problem.objective(x):.10g}", verdict.objective)
        return Attempt(Stage.OUTPUT, "the verifier rejects the point")

    def _name_columns(self, columns: np.ndarray, fault: str) -> str:
        return f"{columns.sum()} integer columns {fault}, such as {self.view.column_names[columns.argmax()][:60]}"

    def _run(self, code: str) -> Floats | None:
        """Each call gets a new sandbox, so that no program inherits anything from another."""
        _ = self.view  # fills the shelf
        limit = self._seconds + GRACE
        with contextlib.closing(WatchedBox(Path(self._shelf.name), usable_memory() // 2, confined=True)) as box:
            try:
                box.start()
            except Fault as fault:
                raise InputError(str(fault)) from None
            unused = dict.fromkeys(("x", "relaxation", "size", "solver"))
            return box.call(
                code=code, kind="construction", seed=self._seed, seconds=self._seconds, limit=limit, **unused
            )
