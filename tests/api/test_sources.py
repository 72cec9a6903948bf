"""Each library states the same model, which must arrive as the LP file states it."""

import highspy
import numpy as np
import pulp
import pyomo.environ as pyo
import pyscipopt
import pytest
import scipy.sparse
from ortools.linear_solver import pywraplp
from ortools.linear_solver.python import model_builder
from ortools.math_opt.python import mathopt
from ortools.sat.python import cp_model
from pyomo import gdp
from scipy.optimize import Bounds, LinearConstraint

from instances.pyomo_planning import planning_model
from mipagent import Arrays, InputError
from mipagent.structure.analysis import analyse
from mipverify import Indicator, read_model

THIRD, INF = 1 / 3, np.inf
PLAIN = f"""Maximize
 {THIRD!r} a + 2 b + 0 c + 7.5
Subject To
 top: a + {THIRD!r} b <= 4
 same: a - c = -1
Bounds
 -inf <= a <= 9
 b free
 c <= 1
General
 b c
End
"""
FIELDS = (
    "maximize",
    "offset",
    "cost",
    "lower",
    "upper",
    "integer",
    "row_lower",
    "row_upper",
    "starts",
    "rows",
    "values",
)


def in_arrays():
    rows = [LinearConstraint([1, THIRD, 0], ub=4), (scipy.sparse.csr_array([[1, 0, -1]]), -1, -1)]
    columns = {"c": [THIRD, 2, 0], "integrality": [0, 1, 1], "bounds": Bounds([-INF, -INF, 0], [9, INF, 1])}
    names = {"names": ["a", "b", "c"], "row_names": ["top", "same"]}
    return {**columns, **names, "constraints": rows, "maximize": True, "offset": 7.5}


def in_highspy():
    h = highspy.Highs()
    h.silent()
    a, b, c = h.addVariable(-INF, 9, name="a"), h.addIntegral(-INF, INF, name="b"), h.addBinary(name="c")
    h.addConstr(a + THIRD * b <= 4, name="top")
    h.addConstr(a - c == -1, name="same")
    h.setObjective(THIRD * a + 2 * b + 7.5, highspy.ObjSense.kMaximize)
    return h


def in_scip():
    m = pyscipopt.Model()
    m.hideOutput()
    a, b, c = m.addVar("a", lb=None, ub=9), m.addVar("b", "I", lb=None), m.addVar("c", "B")
    m.addCons(a + THIRD * b <= 4, "top")
    m.addCons(a - c == -1, "same")
    m.setObjective(THIRD * a + 2 * b + 7.5, "maximize")
    return m


def in_solved_scip():
    m = in_scip()
    m.optimize()
    return m


def in_pywraplp():
    s = pywraplp.Solver.CreateSolver("SCIP")
    a, b, c = s.NumVar(-INF, 9, "a"), s.IntVar(-INF, INF, "b"), s.BoolVar("c")
    s.Add(a + THIRD * b <= 4, "top")
    s.Add(a - c == -1, "same")
    s.Maximize(THIRD * a + 2 * b + 7.5)
    return s


def in_model_builder():
    m = model_builder.Model()
    a, b, c = m.new_num_var(-INF, 9, "a"), m.new_int_var(-INF, INF, "b"), m.new_bool_var("c")
    m.add(a + THIRD * b <= 4, "top")
    m.add(a - c == -1, "same")
    m.maximize(THIRD * a + 2 * b + 7.5)
    return m


def in_mathopt():
    m = mathopt.Model()
    m.delete_variable(m.add_variable())
    m.delete_linear_constraint(m.add_linear_constraint())
    a, b, c = m.add_variable(ub=9, name="a"), m.add_integer_variable(name="b"), m.add_binary_variable(name="c")
    m.add_linear_constraint(a + THIRD * b <= 4, name="top")
    m.add_linear_constraint(a - c == -1, name="same")
    m.maximize(THIRD * a + 2 * b + 7.5)
    return m


def in_pulp():
    p = pulp.LpProblem("p", pulp.LpMaximize)
    a, b, c = p.add_variable("a", upBound=9), p.add_variable("b", cat="Integer"), p.add_variable("c", cat="Binary")
    p += THIRD * a + 2 * b + 7.5
    p += a + THIRD * b <= 4, "top"
    p += a - c == -1, "same"
    return p


def in_pyomo():
    m = pyo.ConcreteModel()
    m.a, m.b, m.c = pyo.Var(bounds=(None, 9)), pyo.Var(domain=pyo.Integers), pyo.Var(domain=pyo.Binary)
    m.limit = pyo.Param(initialize=5, mutable=True)
    m.top = pyo.Constraint(expr=m.a + THIRD * m.b + 1 <= m.limit)
    m.same = pyo.Constraint(expr=m.a - m.c == -1)
    m.off = pyo.Constraint(expr=m.a * m.b >= 100)
    m.off.deactivate()
    m.gain = pyo.Objective(expr=THIRD * m.a + 2 * m.b + 7.5, sense=pyo.maximize)
    return m


@pytest.mark.parametrize(
    "build",
    [in_arrays, in_highspy, in_scip, in_solved_scip, in_pywraplp, in_model_builder, in_mathopt, in_pulp, in_pyomo],
)
def test_a_model_arrives_exactly(handed_over, tmp_path, build):
    (tmp_path / "plain.lp").write_text(PLAIN)
    expected, model = read_model(tmp_path / "plain.lp"), handed_over(build())
    assert (list(model.column_names), list(model.row_names)) == (["a", "b", "c"], ["top", "same"])
    for field in FIELDS:
        assert np.array_equal(getattr(model, field), getattr(expected, field)), field


def test_highs_keeps_semi_continuous_columns_and_a_matrix_by_columns(handed_over):
    h = in_highspy()
    h.changeColBounds(0, 2, 9)
    h.changeColIntegrality(0, highspy.HighsVarType.kSemiInteger)
    h.ensureColwise()
    model = handed_over(h.getLp())
    assert (model.semi.tolist(), model.integer[0], model.lower[0]) == ([True, False, False], True, 2)
    assert model.values.tolist() == [1, 1, THIRD, -1]


def test_scip_keeps_indicators_and_sets(handed_over):
    m = in_scip()
    a, b, c = sorted(m.getVars(), key=str)
    m.addConsIndicator(a + 2 * b <= 3, c, activeone=False, name="when_off")
    m.addConsSOS2([a, b, c], [3, 1, 2], name="order")
    model = handed_over(m)
    assert (list(model.column_names), model.row_names[2], model.row_upper[2]) == (["a", "b", "c"], "when_off", 3)
    assert (model.indicators, model.sos[0].kind, model.sos[0].columns) == ((Indicator(2, 2, 0),), 2, (1, 2, 0))


def test_or_tools_keeps_indicators(handed_over):
    built, stated = in_model_builder(), in_mathopt()
    built.add_enforced(built.var_from_index(0) >= 1, built.var_from_index(2), False)
    a, _, c = stated.variables()
    stated.add_indicator_constraint(indicator=c, activate_on_zero=True, implied_constraint=a >= 1)
    for model in map(handed_over, (built, stated)):
        assert (model.indicators, model.row_lower[2]) == ((Indicator(2, 2, 0),), 1)


def test_cpsat_keeps_boolean_and_enforced_constraints(handed_over):
    m = cp_model.CpModel()
    n, p, q = m.new_int_var(-3, 8, "n"), m.new_bool_var("p"), m.new_bool_var("q")
    m.add(2 * n <= 5).only_enforce_if(~p)
    m.add_bool_or([p, ~q])
    m.add_bool_and([~p, q]).only_enforce_if(q)
    m.maximize(3 * n - p + 4)
    model = handed_over(m)
    assert (model.maximize, model.cost.tolist(), model.offset) == (True, [3, -1, 0], 4)
    assert (model.row_lower.tolist(), model.row_upper.tolist()) == ([-INF, 0, 1], [5, INF, INF])
    assert (model.values.tolist(), model.indicators) == ([2, 1, -1, -1, 1], (Indicator(0, 1, 0), Indicator(2, 2, 1)))


def test_pulp_keeps_sets_and_variables_of_one_name(handed_over):
    p = in_pulp()
    twin = p.add_variable("a", 0, 1)
    p.sos2["order"] = {twin: 2, p.variables()[1]: 1}
    model = handed_over(p)
    assert (list(model.column_names), model.sos[0].columns) == (["a", "b", "c", "a#2"], (1, 3))


def test_pyomo_keeps_fixed_variables_ranges_sets_and_piecewise_blocks(handed_over):
    m = pyo.ConcreteModel()
    m.x, m.y, m.n = pyo.Var(bounds=(0, 4)), pyo.Var(), pyo.Var(domain=pyo.Integers)
    m.n.fix(2.5)
    m.span = pyo.Constraint(expr=(1, m.n * m.x + m.n, 9))
    m.curve = pyo.Piecewise(m.y, m.x, pw_pts=[0, 1, 4], f_rule=[0, 3, 1], pw_constr_type="EQ", pw_repn="SOS2")
    model = handed_over(m)
    assert (model.lower[2], model.upper[2], model.integer[2]) == (2.5, 2.5, False)
    assert (model.row_lower[0], model.values[0], model.row_upper[0]) == (-1.5, 2.5, 6.5)
    assert [(sos.kind, sos.columns) for sos in model.sos] == [(2, (3, 4, 5))]


def test_a_pyomo_block_brings_the_outside_variables_that_it_uses(handed_over):
    m = in_pyomo()
    m.part = pyo.Block()
    m.part.z = pyo.Var()
    m.part.tie = pyo.Constraint(expr=m.part.z >= m.a)
    model = handed_over(m.part)
    assert (list(model.column_names), list(model.row_names), model.upper[1]) == (["part_z", "a"], ["part.tie"], 9)


def test_pyomo_index_sets_become_groupings(handed_over):
    groupings = analyse(handed_over(planning_model(6, 8))).groupings
    found = {(grouping.keys[0], len(grouping.keys), grouping.ordered) for grouping in groupings}
    assert {("product1", 6, False), ("1", 8, True)} <= found


def test_keys_with_punctuation_and_the_indices_of_blocks_stay_whole(handed_over):
    m, days = pyo.ConcreteModel(), [f"2031-01-{day:02}" for day in range(1, 9)]
    m.site = pyo.Block(["New York", "Paris", "St. Louis", "depot_2"])
    for site in m.site.values():
        site.on, site.start = pyo.Var(days, domain=pyo.Binary), pyo.Var(days, domain=pyo.Binary)
        site.rise = pyo.Constraint(range(1, 8), rule=lambda b, d: b.on[days[d]] - b.on[days[d - 1]] <= b.start[days[d]])
    structure = analyse(handed_over(m))
    assert {(family.name, len(family.indices)) for family in structure.families} == {("site_on", 2), ("site_start", 2)}
    assert ("New·York", "Paris", "St·Louis", "depot·2") in [grouping.keys for grouping in structure.groupings]


def spoil_pyomo(name, make):
    m = in_pyomo()
    m.add_component(name, make(m))
    return m


def spoil_scip():
    m = in_scip()
    m.addCons(m.getVars()[0] * m.getVars()[1] <= 1, "bent")
    return m


def spoil_highspy():
    h = in_highspy()
    h.passHessian(3, 1, 1, np.array([0, 1, 1]), np.array([0]), np.array([-2.0]))
    return h


def spoil_mathopt():
    m = in_mathopt()
    a = next(m.variables())
    m.add_quadratic_constraint(a * a <= 1, name="bent")
    return m


def spoil_cpsat():
    m = cp_model.CpModel()
    m.add_all_different([m.new_int_var(0, 3, "a"), m.new_int_var(0, 3, "b")]).with_name("apart")
    return m


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: spoil_pyomo("bent", lambda m: pyo.Constraint(expr=m.a * m.b <= 1)), "'bent' is nonlinear"),
        (lambda: spoil_pyomo("more", lambda m: pyo.Objective(expr=m.a)), "'more' is a second"),
        (lambda: spoil_pyomo("either", lambda m: gdp.Disjunction(expr=[[m.a <= 1], [m.a >= 2]])), "'either"),
        (lambda: spoil_pyomo("odd", lambda m: pyo.Var(domain=pyo.RangeSet(1, 9, 2))), "'odd' has the domain"),
        (pyo.AbstractModel, "is abstract"),
        (spoil_scip, "'bent' is of the type nonlinear"),
        (spoil_highspy, "is quadratic"),
        (spoil_mathopt, "'bent' is quadratic"),
        (spoil_cpsat, "'apart' is of the type all_diff"),
        (lambda: Arrays([1, np.nan], names=["a", "b"]), "column 'b' has a cost that is NaN"),
        (lambda: Arrays([1], constraints=([[np.inf]], 0, 1)), "row number 0 has a coefficient"),
        (lambda: Arrays([1], bounds=(np.inf, np.inf)), "has a bound"),
        (lambda: Arrays([1, 1], constraints=([[1, 2, 3]], 0, 1)), "has 3 columns, but c has 2"),
        (lambda: Arrays([1, 1], integrality=[1, 1, 1]), "integrality has the shape"),
        (lambda: Arrays([1], integrality=0.5), "only 0, 1, 2 and 3"),
    ],
)
def test_what_cannot_be_stated_is_refused_by_name(handed_over, build, message):
    with pytest.raises(InputError, match=message):
        handed_over(build())


@pytest.mark.parametrize("thing", [None, [1, 2], np.ones(2), pyo.Var(), pulp.LpAffineExpression()], ids=range(5))
def test_something_else_is_no_model(handed_over, thing):
    with pytest.raises(TypeError, match="is not a model that mipagent takes"):
        handed_over(thing)
