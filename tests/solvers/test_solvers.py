from dataclasses import replace

import numpy as np
import pytest

from mipagent import solvers
from mipagent.kernels import branching, simplex
from mipagent.problem.reduction import with_tight_coefficients
from mipagent.solvers.first_order import FirstOrder
from mipagent.solvers.highs import Simplex, presolve
from mipagent.solvers.interface import Listener, Request, no_history
from mipagent.solvers.propagator import Propagator
from mipagent.solvers.quick import HISTORY_WEIGHT
from tests.small_problems import dense_problem, random_problem, solutions


def _optimum(solver, problem, **request):
    found = []
    answer = solvers.solve(solver, Request(problem, **request), Listener(found.append))
    return answer, problem.snap(found[-1]) if found else None


@pytest.mark.parametrize("solver", ["highs", "scip", "cpsat", "quick"])
def test_each_solver_finds_the_enumerated_optimum(solver):
    for seed in range(25):
        problem, _ = random_problem(seed)
        answer, x = _optimum(solver, problem)
        best = min(map(problem.objective, solutions(problem)))
        assert (answer.status, problem.objective(x), problem.violation(x)) == ("optimal", best, 0)
        assert answer.exact == (solver != "quick")
        assert answer.bound == (pytest.approx(best) if answer.exact else -np.inf)


@pytest.mark.parametrize("seed", range(30))
def test_the_quick_solver_agrees_with_highs_on_mixed_problems(seed):
    problem, planted = random_problem(seed, columns=30, rows=20, continuous=10)
    _, expected = _optimum("highs", problem)
    _, x = _optimum("quick", problem, hint=planted)
    x = planted if x is None else x
    assert problem.violation(x) < 1e-4
    assert problem.objective(x) == pytest.approx(problem.objective(expected), abs=1e-2)


@pytest.mark.parametrize(
    "change",
    [{"integer": np.array([True, False])}, {"values": np.array([np.pi, 1.0])}, {"upper": np.full(2, np.inf)}],
)
def test_cpsat_proves_nothing_about_a_problem_that_it_only_approximates(change):
    problem = replace(dense_problem([-1, -1], [[2, 3]], [-np.inf], [7], [0, 0], [5, 5], [1, 1]), **change)
    answer, x = _optimum("cpsat", problem)
    assert x is not None
    assert (answer.exact, answer.bound) == (False, -np.inf)


@pytest.mark.parametrize("solver", ["highs", "scip", "cpsat"])
def test_an_unknown_option_is_an_error(solver):
    with pytest.raises((ValueError, KeyError)):
        _optimum(solver, random_problem(0)[0], options={"no_such_option": 1})


@pytest.mark.parametrize("seed", range(10))
def test_the_first_order_bound_is_valid_at_once_and_tight_in_the_end(seed):
    problem, _ = random_problem(seed, columns=30, rows=20)
    box = problem.lower, problem.upper, problem.cost
    optimum = problem.objective(Simplex(problem, 10).solve(*box).x)
    assert FirstOrder(problem, 5, 5).solve(*box).duals()[1] <= optimum + 1e-9
    assert optimum - 1e-2 <= FirstOrder(problem, 20_000, 5).solve(*box).duals()[1] <= optimum + 1e-9


def test_interior_point_takes_over_with_the_same_optimum():
    problem, _ = random_problem(1, columns=300, rows=200)
    box = problem.lower, problem.upper, problem.cost
    values = [problem.objective(Simplex(problem, seconds).solve(*box).x) for seconds in (-1, 100)]
    assert values[0] == pytest.approx(values[1])


@pytest.mark.parametrize("seed", range(10))
def test_a_presolved_optimum_lifts_to_an_optimum(seed):
    problem, _ = random_problem(seed, columns=20, rows=12, continuous=5)
    space = presolve(problem, {})
    x = space.lift(_optimum("highs", space.problem)[1])
    assert problem.violation(x) < 1e-6
    assert problem.objective(x) == pytest.approx(problem.objective(_optimum("highs", problem)[1]), abs=1e-5)


def test_a_huge_bound_does_not_erase_the_rest_of_its_row():
    problem = dense_problem([0, 1], [[1, 0], [1, 0.7]], [-np.inf, 0.7], [0.7, np.inf], [0, 0], [1e12, 1], [0, 1])
    assert Propagator(problem).lower[1] == 0


def test_propagation_keeps_every_solution_and_can_be_undone():
    implied = 0
    for seed in range(40):
        problem, planted = random_problem(seed)
        domain = Propagator(problem)
        root = domain.lower.tolist(), domain.upper.tolist()
        assert not len(domain.fix([0, 1, 2], planted))
        for x in solutions(problem):
            assert ((domain.lower <= x) & (x <= domain.upper)).all() == (x[:3] == planted[:3]).all()
        implied += np.count_nonzero((domain.lower == domain.upper)[3:])
        domain.undo(0)
        assert (domain.lower.tolist(), domain.upper.tolist()) == root
    assert implied > 10


@pytest.mark.parametrize("solver", ["highs", "scip"])
def test_a_faint_coefficient_on_a_wide_column_still_counts(solver):
    problem = dense_problem([1, 0], [[1, 1e-10]], [1], [np.inf], [0, 0], [1, 1e11], [1, 0])
    assert _optimum(solver, problem)[0].bound == pytest.approx(0)


@pytest.mark.parametrize("seed", range(10))
def test_an_inverse_that_is_built_anew_keeps_the_optimal_basis(seed, monkeypatch):
    problem, _ = random_problem(seed, columns=30, rows=20, continuous=30)
    search, calls = branching.search, []
    monkeypatch.setattr(branching, "search", lambda *given: calls.append(given) or search(*given))
    _optimum("quick", problem)
    *before, lp, tree, work = calls[-1]
    x, reduced, basis = lp.x.copy(), lp.reduced.copy(), set(lp.basis)
    lp.numbers[simplex.AGE], tree.numbers[branching.CUTOFF] = simplex.MOST_AGE, np.inf
    search(*before, lp, tree, work)
    assert (lp.numbers[simplex.AGE], set(lp.basis)) == (0, basis)
    assert np.allclose(lp.x, x, atol=1e-6) and np.allclose(lp.reduced, reduced, atol=1e-6)


def test_closing_a_link_fixes_all_of_its_many_flows():
    flows = 64
    capacity = [[-100] + [1] * flows]
    problem = dense_problem([1] * 65, capacity, [-np.inf], [0], [0] * 65, [1] + [500] * flows, [1] + [0] * flows)
    domain = Propagator(problem)
    domain.fix([0], np.zeros(flows + 1))
    assert not domain.bounds()[1].any()


def test_the_quick_solver_starts_from_the_history_and_adds_to_it():
    problem, planted = random_problem(1, columns=30, rows=20)
    history = no_history(30)
    _, first = _optimum("quick", problem, hint=planted, history=history)
    learnt = history.copy()
    assert learnt[1].any() and (learnt[0][learnt[1] == 0] == 0).all()
    _optimum("quick", replace(problem, lower=first, upper=first), history=history)
    assert np.allclose(history[0], learnt[0]) and np.array_equal(history[1], np.minimum(learnt[1], HISTORY_WEIGHT))


def test_the_cap_on_a_makespan_settles_what_the_lp_cannot(monkeypatch):
    # The columns are two starts, their order and the makespan. Each job takes 3.
    rows = [[-1, 1, -100, 0], [1, -1, 100, 0], [-1, 0, 0, 1], [0, -1, 0, 1]]
    problem = dense_problem([0, 0, 0, 1], rows, [-97, 3, 3, 3], [np.inf] * 4, [0] * 4, [99, 99, 1, 99], [0, 0, 1, 0])
    assert _optimum("quick", problem, hint=np.array([0.0, 9, 1, 12]))[1][-1] == pytest.approx(6)
    monkeypatch.setattr(branching, "search", None)
    answer, x = _optimum("quick", problem, hint=np.array([0.0, 3, 1, 6]))
    assert (answer.status, x) == ("optimal", None)


def test_probing_keeps_every_solution_and_rules_out_more_than_propagation():
    gains = 0
    for seed in range(40):
        problem, _ = random_problem(seed)
        domain, points = Propagator(problem), np.array(solutions(problem))
        widths = domain.upper - domain.lower
        assert domain.probe(np.random.default_rng(seed))
        assert (domain.lower <= points).all() and (points <= domain.upper).all()
        gains += (domain.upper - domain.lower < widths).any()
    assert gains


def test_tight_coefficients_keep_exactly_the_integer_points():
    changed = 0
    for seed in range(40):
        problem, _ = random_problem(seed, columns=4, rows=3)
        problem = replace(problem, values=problem.values * np.where(problem.columns == 0, 5, 1))
        tight = with_tight_coefficients(problem)
        assert np.array_equal(solutions(problem), solutions(tight))
        changed += (tight.values != problem.values).any()
    assert changed > 10


def test_a_big_m_falls_to_the_bound_of_its_flow():
    problem = dense_problem([1, 1], [[1, -1000]], [-np.inf], [0], [0, 0], [7, 1], [0, 1])
    assert with_tight_coefficients(problem).values.tolist() == [1, -7]


def test_a_big_m_beyond_all_precision_stays():
    problem = dense_problem([1, 1], [[1, -1e17]], [-np.inf], [0], [0, 0], [7.3, 1], [0, 1])
    assert with_tight_coefficients(problem).values.tolist() == [1, -1e17]


def test_the_bounds_that_the_quick_solver_invents_for_integer_columns_are_whole():
    rows, upper = [[1, -1, -1, 0], [0, 1, -1, 0], [0, 0, 0, 1]], [np.inf] * 4
    problem = dense_problem([-1, 0, 0, 0], rows, [0, 0, -np.inf], [0, 0, 12.34], [0] * 4, upper, [1, 1, 1, 0])
    _, x = _optimum("quick", problem, hint=np.zeros(4))
    assert x[0] > 1000 and not problem.violation(x)
