"""Each construction gains what it is there for."""

import math

import numpy as np
import pytest

from instances.catalog import generate
from mipagent import solvers
from mipagent.dual.blocks import take_apart
from mipagent.dual.cases import case, key_splits
from mipagent.dual.cuts import with_proved_cut
from mipagent.dual.lagrangian import Lagrangian, Settings, joined_point, with_block_cuts
from mipagent.dual.partition import find_partitions
from mipagent.dual.relaxation import Relaxation, with_sum, without_unbounded
from mipagent.dual.tightening import Prices, tighten
from mipagent.planner.loading import load_skill
from mipagent.problem.reformulate import reformulate
from mipagent.solvers.highs import Simplex
from mipagent.solvers.interface import Listener, Request
from tests.small_problems import dense_problem

INF = math.inf
SETTINGS = Settings(**next(rule for rule in load_skill().hypotheses if rule.name == "blocks").parameters["settings"])


def _lp_bound(problem):
    return problem.objective(Simplex(problem, 10).solve(problem.lower, problem.upper, problem.cost).x)


def _best(parts):
    return max(Lagrangian(parts, SETTINGS).ascend(), key=lambda evaluation: evaluation.bound)


def _bins():
    """Three items of size 6 and three bins of size 10. Columns: each bin's use and its three items."""
    fit = np.kron(np.eye(3), [-10, 6, 6, 6])
    once = np.tile(np.eye(4)[1:], 3)
    sides = [-INF] * 3 + [1] * 3, [0] * 3 + [1] * 3
    return dense_problem([1, 0, 0, 0] * 3, np.vstack([fit, once]), *sides, [0] * 12, [1] * 12, [True] * 12)


def test_identical_blocks_are_priced_once_and_give_the_bound_of_their_convex_hull():
    problem = _bins()
    (labels,) = find_partitions(problem, {}, 3).values()
    assert labels.tolist() == [0, 1, 2, -1, -1, -1]
    parts = take_apart(problem, labels)
    assert [len(block.places) for block in parts.blocks] == [3]
    best = _best(parts)
    assert (_lp_bound(problem), best.bound) == pytest.approx((1.8, 3), abs=1e-3)
    assert _lp_bound(with_block_cuts(problem, parts, best)) == pytest.approx(3, abs=1e-3)


def test_a_column_in_two_blocks_is_priced_in_both():
    # x0 is shared. Alone, the first row asks for x0 = 1 or x1 = 1, and the second for x0 = 1 or x2 = 1.
    problem = dense_problem([3, 2, 2], [[2, 2, 0], [2, 0, 2]], [1, 1], [INF, INF], [0] * 3, [1] * 3, [True] * 3)
    assert _lp_bound(problem) == pytest.approx(1.5)
    assert _best(take_apart(problem, np.array([0, 1]))).bound == pytest.approx(3, abs=1e-3)


def test_independent_components_give_the_optimum_and_its_point():
    matrix = [[2, 3, 0, 0], [0, 0, 4, 3]]
    problem = dense_problem([3, 4, 5, 4], matrix, [7, 5], [INF, INF], [0] * 4, [9] * 4, [True] * 4, offset=1)
    ((name, labels),) = find_partitions(problem, {}, 3).items()
    parts = take_apart(problem, labels)
    best = _best(parts)
    assert (name, best.bound) == ("independent components", pytest.approx(19, abs=1e-4))
    assert joined_point(problem, parts, best).tolist() == [2, 1, 0, 2]


@pytest.mark.parametrize("family", ["batching", "cutting-stock", "facility-location", "lot-sizing"])
def test_the_blocks_of_a_generated_family_are_found_and_beat_its_lp(family):
    problem = reformulate(generate(family, "small" if family != "lot-sizing" else "tiny", 0)).problem
    labels = next(iter(find_partitions(problem, {}, 3).values()))
    assert _best(take_apart(tighten(problem, 1e6), labels)).bound > 1.001 * _lp_bound(problem)


def test_a_cutoff_and_reduced_costs_tighten_what_the_rows_alone_do_not():
    problem = dense_problem([1, 2], [[1, 1]], [10], [INF], [0, 0], [INF, INF], [True, True])
    assert tighten(problem, INF).upper.tolist() == [INF, INF]
    assert tighten(problem, 12.5).upper.tolist() == [12, 2]
    wide = dense_problem([1, 1, 2], [[1, 1, 1]], [10], [INF], [0] * 3, [INF] * 3, [True] * 3)
    assert tighten(wide, 12.5).upper[2] == 6
    assert tighten(wide, 12.5, Prices(np.array([0.0, 0.0, 1.0]), 10)).upper[2] == 2


@pytest.mark.parametrize(("length", "loss"), [(3, 0), (3.14159, 0.05)])
def test_the_grid_loses_nothing_on_whole_precedences_and_little_on_others(length, loss):
    # Two jobs on one machine, in either order; the sum of their starts is least.
    matrix = [[1, -1, 100], [-1, 1, -100]]
    sides = [-INF, -INF], [100 - length, -5]
    problem = dense_problem([1, 1, 0], matrix, *sides, [0] * 3, [20, 20, 1], [False, False, True])
    answer = solvers.solve("cpsat", Request(problem, grid_points=300), Listener(lambda x: None))
    assert length - loss <= answer.bound <= length


def test_a_coarse_grid_keeps_a_small_column_free():
    matrix, upper = [[1, -0.5, 0, 0]], [1e9, 1, 1e9, 1e9]
    problem = dense_problem([-1000, 0, 0, 0], matrix, [-INF], [0], [0] * 4, upper, [False, True, False, False])
    assert solvers.solve("cpsat", Request(problem, grid_points=300), Listener(lambda x: None)).bound <= -500


def test_an_unbounded_column_takes_its_rows_with_it_unless_it_could_earn_without_end():
    problem = dense_problem([1, 1], [[1, 1], [0, 1]], [3, 1], [INF, INF], [0, 0], [INF, 5], [False, True])
    assert _lp_bound(without_unbounded(problem)) == 1
    assert without_unbounded(problem.with_cost(np.array([-1.0, 1.0]))) is None


def test_a_relaxation_takes_back_only_what_a_point_makes_use_of():
    problem = _bins()
    relaxation = Relaxation(np.arange(6) < 3, np.ones(12, bool))
    crowded = np.array([0.5, 1, 1, 1] + [0] * 8)
    tighter = relaxation.restored(problem, [crowded])
    assert (tighter.dropped.tolist(), tighter.continuous.sum()) == ([False, True, True, False, False, False], 11)
    assert relaxation.restored(problem, [np.array([1, 1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1.0])]) is None


def test_a_sum_of_rows_keeps_what_dropping_them_would_lose():
    summed = with_sum(_bins(), np.arange(6) < 3)
    assert _lp_bound(Relaxation(np.arange(7) < 3, np.zeros(12, bool)).apply(summed)) == pytest.approx(1.8)


@pytest.mark.parametrize(("wanted", "proved"), [(2, 2), (3, 3), (7, 3)])
def test_a_proposed_cut_is_used_only_as_far_as_it_is_proved(wanted, proved):
    problem = _bins()
    assert with_proved_cut(problem, problem.cost, wanted, 10).row_lower[-1] == pytest.approx(proved, abs=1e-5)


def test_the_key_column_is_the_one_whose_cases_both_cost_more():
    matrix = [[2, 0, 1, -1, 0, 0], [0, 2, 0, 0, 1, -1]]
    integer = [True, True] + [False] * 4
    problem = dense_problem([0, 0, 1, 1, 9, 9], matrix, [1, 1], [1, 1], [0] * 6, [1] * 6, integer)
    splits = key_splits(problem, Simplex(problem, 10), 1, 8)
    assert [_lp_bound(case(problem, splits, number)) for number in (0, 1)] == [9, 9]
    with pytest.raises(ValueError, match="not integer"):
        case(problem, [(2, 0)], 0)
