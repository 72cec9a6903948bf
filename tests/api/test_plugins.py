import subprocess
import sys

import pulp
import pyomo.environ as pyo
import pytest

import mipagent
from instances.pyomo_planning import planning_model


def pulp_knapsack():
    problem = pulp.LpProblem("knapsack", pulp.LpMaximize)
    x, y = problem.add_variable("x", 0, cat="Integer"), problem.add_variable("y", 0, cat="Integer")
    problem += 3 * x + 4 * y + 1
    problem += 2 * x + 3 * y <= 7.5, "weight"
    return problem, x, y


def test_pulp_gets_values_slacks_and_a_status_and_then_loses_them_when_infeasible():
    (problem, x, y), solver = pulp_knapsack(), mipagent.PulpSolver(msg=False, timeLimit=30)
    assert (problem.solve(solver), problem.sol_status) == (pulp.LpStatusOptimal, pulp.LpSolutionOptimal)
    assert (x.value(), y.value(), pulp.value(problem.objective), problem.constraints()[0].slack) == (2, 1, 11, 0.5)
    problem += x >= 4
    assert (problem.solve(solver), x.value()) == (pulp.LpStatusInfeasible, None)


def test_pulp_starts_warm_and_tells_an_unproved_solution_from_an_optimum():
    (problem, x, y), solver = pulp_knapsack(), mipagent.PulpSolver(msg=False, warmStart=True, target=5).copy()
    x.setInitialValue(0)
    y.setInitialValue(1)
    problem.solve(solver)
    assert (solver.result.details["start"]["objective"], problem.sol_status) == (5, pulp.LpSolutionIntegerFeasible)


def test_pulp_relaxes_on_request():
    problem, x, _ = pulp_knapsack()
    problem.solve(mipagent.PulpSolver(msg=False, mip=False))
    assert x.value() == pytest.approx(3.75)


def pyomo_knapsack():
    m = pyo.ConcreteModel()
    m.take, m.spare = pyo.Var(["a b", "c"], domain=pyo.NonNegativeIntegers), pyo.Var(initialize=6)
    m.weight = pyo.Constraint(expr=2 * m.take["a b"] + 3 * m.take["c"] <= 7)
    m.gain = pyo.Objective(expr=3 * m.take["a b"] + 4 * m.take["c"], sense=pyo.maximize)
    return m


def test_pyomo_finds_the_solver_with_no_import_of_ours():
    code = (
        "import sys, pyomo.environ as pyo; assert 'mipagent' not in sys.modules;"
        "solver = pyo.SolverFactory('mipagent');"
        "print(type(solver).__module__, solver.available(), solver.warm_start_capable())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "mipagent.plugins.pyomo True True\n"


def test_pyomo_gets_values_bounds_and_a_termination_condition():
    m = pyomo_knapsack()
    with pyo.SolverFactory("mipagent", options={"threads": 1}) as solver:
        results = solver.solve(m, timelimit=30)
    assert pyo.check_optimal_termination(results)
    assert (results.problem.lower_bound, results.problem.upper_bound) == (10, 10)
    assert (m.take.get_values(), m.spare.value, m.take["c"].stale) == ({"a b": 2, "c": 1}, 6, False)
    assert list(solver.result.values) == [variable.name for variable in m.component_data_objects(pyo.Var)]


def test_pyomo_starts_warm_and_loads_later():
    m, solver = pyomo_knapsack(), pyo.SolverFactory("mipagent")
    m.take.set_values({"a b": 1, "c": 0})
    results = solver.solve(m, warmstart=True, load_solutions=False)
    assert (solver.result.details["start"]["objective"], pyo.value(m.gain)) == (3, 3)
    m.solutions.load_from(results)
    assert pyo.value(m.gain) == 10


@pytest.mark.parametrize("condition", ["infeasible", "unbounded"])
def test_pyomo_hears_that_there_is_no_optimum(condition):
    m = pyomo_knapsack()
    m.weight.set_value(m.take["c"] <= (-1 if condition == "infeasible" else 1))
    results = pyo.SolverFactory("mipagent").solve(m)
    assert (results.solver.termination_condition, m.take["c"].value) == (pyo.TerminationCondition(condition), None)


def test_pyomo_gets_the_best_solution_at_the_time_limit():
    m = planning_model(12, 10)
    # Losing all demand is a solution, so there is one however slow the machine is.
    for variable in m.component_data_objects(pyo.Var):
        variable.value = m.demand[variable.index()] if variable.parent_component() is m.lost else 0
    results = pyo.SolverFactory("mipagent").solve(m, timelimit=3, warmstart=True)
    assert results.solver.termination_condition == pyo.TerminationCondition.maxTimeLimit
    assert results.problem.lower_bound < pyo.value(m.cost) == pytest.approx(results.problem.upper_bound)
