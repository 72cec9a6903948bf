"""`SolverFactory("mipagent")`. Importing this module registers it, where `startup/` has not."""

import logging
import math
import time
from importlib.metadata import version
from typing import Any

import numpy as np
from pyomo.core import maximize, minimize
from pyomo.core.expr.symbol_map import SymbolMap
from pyomo.core.staleflag import StaleFlagManager
from pyomo.opt import Solution, SolutionStatus, SolverFactory, SolverResults, SolverStatus, TerminationCondition
from pyomo.opt.base.solvers import OptSolver

from mipagent.api.call import solve_from
from mipagent.api.result import Interrupted, Result
from mipagent.api.sources.draft import Source
from mipagent.api.sources.pyomo import convert

_CONDITIONS = {
    "optimal": TerminationCondition.optimal,
    "infeasible": TerminationCondition.infeasible,
    "unbounded": TerminationCondition.unbounded,
    "budget": TerminationCondition.maxTimeLimit,
    "interrupted": TerminationCondition.userInterrupt,
}
# Pyomo's usual keywords that ask for what a run does in any case.
_ALWAYS_SO = ("keepfiles", "symbolic_solver_labels")


@SolverFactory.register("mipagent", doc="An agent for hard mixed-integer programs")
class PyomoSolver(OptSolver):
    """`options` are those of `mipagent.solve`. After a solve, `result` is that call's result."""

    def __init__(self, **keywords: Any) -> None:
        super().__init__(**{"type": "mipagent", **keywords})
        self._capabilities.update(dict.fromkeys(("linear", "integer", "sos1", "sos2"), True))
        self.result: Result | None = None

    def _get_version(self) -> tuple[int, ...]:
        return tuple(int(part) for part in version("mipagent").split(".") if part.isdigit())

    def warm_start_capable(self) -> bool:
        return True

    def solve(
        self,
        model: Any,
        *,
        tee: bool = False,
        timelimit: float | None = None,
        warmstart: bool = False,
        load_solutions: bool = True,
        options: dict[str, Any] | None = None,
        options_string: str = "",
        **keywords: Any,
    ) -> Any:
        began, source = time.monotonic(), convert(model)
        given = {"verbose": tee, **self.options, **(options or {}), **self._options_string_to_dict(options_string)}
        given |= {name: value for name, value in keywords.items() if name not in _ALWAYS_SO}
        if timelimit is not None:
            given["budget"] = timelimit
        if warmstart and any(each.value is not None and not each.fixed for each in source.variables):
            given.setdefault("start", [variable.value for variable in source.variables])
        try:
            result = solve_from(began, source, **given)
        except Interrupted as interruption:
            self._finish(source, interruption.result, load_solutions)
            raise
        return self._finish(source, result, load_solutions)

    def _finish(self, source: Source, result: Result, load: bool) -> Any:
        self.result, results = result, _results(source, result)
        if result.x is None:
            if load:
                logging.getLogger("pyomo.solvers").warning("mipagent has no solution to load: %s", result.status)
        elif load:
            StaleFlagManager.mark_all_as_stale()
            for variable, value in _decided(source, result.x):
                variable.set_value(value, skip_validation=True)
            StaleFlagManager.mark_all_as_stale(delayed=True)
        else:
            _attach_solution(results, result, _decided(source, result.x))
        return results


def _decided(source: Source, x: Any) -> list[tuple[Any, float]]:
    """The variables with their values. One that is fixed, or unused, keeps the value that it has."""
    model = source.model
    used = (np.diff(model.starts) > 0) | (model.cost != 0)
    used[[column for sos in model.sos for column in sos.columns]] = True
    pairs = zip(source.variables, x.tolist(), used.tolist(), strict=True)
    return [
        (variable, value) for variable, value, use in pairs if not variable.fixed and (use or variable.value is None)
    ]


def _results(source: Source, result: Result) -> Any:
    model, results = source.model, SolverResults()
    otherwise = TerminationCondition.noSolution if result.x is None else TerminationCondition.feasible
    condition = _CONDITIONS.get(result.status) or _CONDITIONS.get(result.stop_reason, otherwise)
    solver, problem = results.solver, results.problem
    solver.name, solver.termination_condition, solver.wallclock_time = "mipagent", condition, result.seconds
    solver.status = SolverStatus.warning if result.x is None else SolverStatus.ok
    solver.message = solver.termination_message = f"{result.status} ({result.stop_reason}); see {result.folder}"
    problem.name, problem.sense = model.name, maximize if model.maximize else minimize
    problem.number_of_variables, problem.number_of_constraints = model.num_columns, model.num_rows
    problem.number_of_nonzeros = len(model.values)
    lower, upper = (result.objective, result.dual_bound) if model.maximize else (result.dual_bound, result.objective)
    problem.lower_bound = -math.inf if lower is None else lower
    problem.upper_bound = math.inf if upper is None else upper
    return results


def _attach_solution(results: Any, result: Result, decided: list[tuple[Any, float]]) -> None:
    """For a later `model.solutions.load_from(results)`."""
    solution, symbols = Solution(), SymbolMap()
    solution.status = SolutionStatus.optimal if result.status == "optimal" else SolutionStatus.feasible
    solution.gap = result.gap
    for variable, value in decided:
        name = variable.name
        symbols.addSymbol(variable, name)
        solution.variable[name] = {"Value": value}
    results.solution.insert(solution)
    results._smap = symbols
