"""CP-SAT, through its C++ bindings: the `cp_model` module would import pandas, which takes longer than a trial."""

import math
import threading
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from ortools.sat.python import cp_model_helper as sat

from mipagent.solvers.integer_form import LARGEST_SUM, IntegerForm, integer_form, outer_form
from mipagent.solvers.interface import Answer, Listener, Request, Status
from mipverify.model import Floats

_STATUS: dict[Any, Status] = {
    sat.CpSolverStatus.OPTIMAL: "optimal",
    sat.CpSolverStatus.INFEASIBLE: "infeasible",
}


def _whole(values: Floats) -> list[Any]:
    return list(values.astype(np.int64).tolist())


def _build(form: IntegerForm, request: Request) -> Any:
    problem, model = form.problem, sat.CpModelProto()
    add_variable, add_constraint = model.variables.add, model.constraints.add
    for domain in _whole(np.column_stack([problem.lower, problem.upper])):
        add_variable().domain.extend(domain)
    matrix = problem.matrix
    starts, columns, values = (
        matrix.row_starts.tolist(),
        matrix.row_columns.tolist(),
        _whole(matrix.row_values),
    )

    def add_row(row: int, lower: int, upper: int) -> Any:
        constraint = add_constraint()
        linear = constraint.linear
        linear.vars.extend(columns[starts[row] : starts[row + 1]])
        linear.coeffs.extend(values[starts[row] : starts[row + 1]])
        linear.domain.extend([lower, upper] if lower <= upper else [])
        return constraint

    for row, (lower, upper) in enumerate(_whole(np.column_stack([problem.row_lower, problem.row_upper]))):
        add_row(row, lower, upper)
    for row, column, value, lower, upper in problem.conditions.tolist():
        add_row(row, int(lower), int(upper)).enforcement_literal.append(column if value else -column - 1)
    paid = np.flatnonzero(problem.cost)
    if len(paid):
        model.objective.vars.extend(paid.tolist())
        model.objective.coeffs.extend(_whole(problem.cost[paid]))
        limit = (request.cutoff - problem.offset) * form.cost_scale
        if abs(limit) < LARGEST_SUM:
            model.objective.domain.extend([-2 * int(LARGEST_SUM), math.floor(limit)])
    return model


class _Solutions(sat.SolutionCallback):
    def __init__(self, report: Callable[[Floats], object]) -> None:
        super().__init__()
        self._report = report

    def OnSolutionCallback(self) -> None:
        self._report(np.array(list(self.Response().solution), np.float64))


def solve(request: Request, listener: Listener) -> Answer:
    """CP-SAT takes outside solutions only as a hint, so a search that has fallen behind is started again."""
    if request.grid_points:
        form = outer_form(request.problem, request.grid_points)
    else:
        form = integer_form(request.problem, None if listener.newer else request.hint)
    model = _build(form, request)
    patience = 1.0 + len(request.problem.values) / 1e5
    hint = request.hint
    while True:
        if hint is not None:
            model.clear_solution_hint()
            model.solution_hint.vars.extend(list(range(len(hint))))
            model.solution_hint.values.extend(_whole(form.problem.snap(np.rint(hint / form.grid))))
        response, hint = _search(model, form, request, listener, patience)
        if response.status == sat.CpSolverStatus.MODEL_INVALID:
            raise ValueError(f"CP-SAT does not accept the problem: {response.solution_info[:200]}")
        status = _STATUS.get(response.status, "stopped")
        if status != "stopped" or hint is None:
            reached = {"optimal": response.best_objective_bound, "infeasible": math.inf}.get(status, -math.inf)
            return Answer(status, form.bound(reached), form.exact)
        patience *= 2


def _search(
    model: Any, form: IntegerForm, request: Request, listener: Listener, patience: float
) -> tuple[Any, Floats | None]:
    """Search until the end, or until a better outside solution has waited for `patience` CPU seconds."""
    parameters = sat.SatParameters()
    fixed = {"num_workers": 1, "catch_sigint_signal": False, "random_seed": request.seed}
    options = {**fixed, "max_time_in_seconds": request.seconds, **request.options}
    lines = " ".join(f"{name}: {value}" for name, value in options.items())
    if not parameters.parse_text_format(lines):
        raise ValueError(f"CP-SAT does not accept the options {lines}")
    solver, finished, lock = sat.SolveWrapper(), threading.Event(), threading.Lock()
    waiting: Floats | None = None
    progress = time.process_time()

    def report(y: Floats) -> None:
        nonlocal progress
        with lock:
            if listener.on_solution(y * form.grid):
                progress = time.process_time()

    def report_bound(bound: float) -> None:
        with lock:
            if listener.on_bound and form.outer:
                listener.on_bound(form.bound(bound))

    def watch(newer: Callable[[], Floats | None]) -> None:
        nonlocal waiting
        while waiting is None and not finished.wait(0.05):
            with lock:
                if time.process_time() > progress + patience:
                    waiting = newer()
        solver.stop_search()

    callback = _Solutions(report)
    solver.set_parameters(parameters)
    solver.add_solution_callback(callback)
    if listener.on_bound:
        solver.add_best_bound_callback(report_bound)
    watchers = [threading.Thread(target=watch, args=(listener.newer,))] if listener.newer else []
    for watcher in watchers:
        watcher.start()
    try:
        response = solver.solve(model)
    finally:
        finished.set()
        for watcher in watchers:
            watcher.join()
    return response, waiting
