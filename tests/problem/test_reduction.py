import numpy as np
import pytest

from mipagent.problem.reduction import elastic, restrict
from tests.small_problems import dense_problem, random_problem, solutions


@pytest.mark.parametrize("seed", range(20))
def test_restriction_has_exactly_the_solutions_that_agree_with_the_fixings(seed):
    problem, planted = random_problem(seed)
    fixed = np.arange(6) % 2 == seed % 2
    space = restrict(problem, np.where(fixed, planted, problem.lower), np.where(fixed, planted, problem.upper))
    lifted = {tuple(space.lift(y)): space.problem.objective(y) for y in solutions(space.problem)}
    expected = {tuple(x): problem.objective(x) for x in solutions(problem) if (x == planted)[fixed].all()}
    assert lifted == expected
    assert not space.keeps_bounds


def test_a_row_left_with_one_continuous_column_becomes_its_bound():
    problem = dense_problem([1, 1], [[1, -50]], [-np.inf], [0], [0, 0], [np.inf, 1], [False, True])
    part = restrict(problem, np.array([0.0, 1]), np.array([np.inf, 1])).problem
    assert (part.num_rows, part.upper.tolist()) == (0, [50])


@pytest.mark.parametrize("seed", range(10))
def test_the_elastic_problem_prices_a_point_at_its_violation(seed):
    problem, _ = random_problem(seed)
    relaxed, x = elastic(problem, problem.upper, soft=np.array([True, False, False, False]))
    assert relaxed.violation(x) == 0
    assert relaxed.objective(x) == np.abs(problem.excess(problem.upper)).sum()


@pytest.mark.parametrize(
    ("cost", "integer", "step"),
    [([4, 6], [1, 1], 2), ([0.5, 0.2], [1, 1], 0.1), ([4, 6], [1, 0], 0), ([3, 0], [1, 0], 3)],
)
def test_the_objective_step_needs_whole_paid_columns(cost, integer, step):
    assert dense_problem(cost, [[1, 1]], [0], [9], [0, 0], [5, 5], integer).objective_step == step
