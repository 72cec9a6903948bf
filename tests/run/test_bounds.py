import math

from mipagent.run.bounds import Bounds
from tests.small_problems import dense_problem


def _bounds(integer=False):
    return Bounds(dense_problem([2, 4], [[1, 1]], [3], [9], [0, 0], [5, 5], [integer] * 2, offset=1.0))


def test_a_bound_is_rounded_up_only_where_the_objective_moves_in_steps():
    for integer, reported, expected in ((False, 5.5, 5.5), (True, 5.5, 7), (True, 5.0000001, 5.0000001)):
        bounds = _bounds(integer)
        bounds.report("tree", reported)
        assert bounds.best == expected


def test_a_bound_that_a_solution_crosses_is_withdrawn_with_its_source():
    bounds = _bounds()
    bounds.report("sound", 6)
    bounds.report("faulty", 8)
    assert bounds.refute(7) == ["faulty"]
    assert not bounds.report("faulty", 6.5)
    assert (bounds.best, bounds.status(7)) == (6, None)


def test_infeasible_needs_a_second_solver():
    bounds = _bounds()
    bounds.claim("one", "scip", "infeasible")
    bounds.claim("two", "scip", "infeasible")
    assert bounds.status(math.inf) is None
    bounds.claim("three", "highs", "infeasible")
    assert bounds.status(math.inf) == "infeasible"


def test_a_large_constant_does_not_close_a_gap():
    bounds = Bounds(dense_problem([2, 4], [[1, 1]], [3], [9], [0, 0], [500, 500], [0, 0], offset=1e9))
    bounds.report("tree", 1e9 + 6)
    bounds.claim("tree", "highs", "optimal")
    assert (bounds.status(1e9 + 900), bounds.status(1e9 + 6)) == (None, "optimal")


def test_a_small_gap_is_optimal_only_after_a_finished_search():
    bounds = _bounds()
    bounds.report("tree", 1e6 - 0.5)
    assert bounds.status(1e6) is None
    bounds.claim("tree", "highs", "optimal")
    assert (bounds.status(1e6), bounds.status(1e6 + 5)) == ("optimal", None)


def test_a_large_constant_does_not_round_a_bound_up_a_step():
    bounds = Bounds(dense_problem([0.01], [[1]], [0], [999], [0], [999], [True], offset=1e11))
    bounds.report("tree", 1e11 + 3.38)
    assert bounds.best < 1e11 + 3.385


def test_a_costly_fixed_column_does_not_close_a_gap():
    bounds = Bounds(dense_problem([1e12, 1], [[0, 1]], [3], [999], [1, 0], [1, 999], [False, False]))
    bounds.report("tree", 1e12 + 3)
    assert bounds.status(1e12 + 500) is None


def test_a_split_counts_for_its_worst_case_and_only_once_all_have_a_bound():
    bounds = _bounds()
    reports = [(0, 9), (1, math.inf), (2, 7), (2, 11)]
    assert [bounds.worst_case("split", number, 3, bound) for number, bound in reports] == [-math.inf, -math.inf, 7, 9]
