"""Random problems that are small enough to enumerate."""

import itertools

import numpy as np
import scipy.sparse

from mipagent.problem.problem import CONDITION, Problem


def dense_problem(cost, matrix, row_lower, row_upper, lower, upper, integer, offset=0.0):
    sparse = scipy.sparse.csc_array(np.array(matrix, float))
    vectors = (np.array(values, float) for values in (cost, lower, upper, row_lower, row_upper))
    cost, lower, upper, row_lower, row_upper = vectors
    entries = sparse.indptr.astype(np.int32), sparse.indices.astype(np.int32), sparse.data
    integer = np.array(integer, bool)
    return Problem(cost, offset, lower, upper, integer, row_lower, row_upper, *entries, np.empty(0, CONDITION))


def random_problem(seed, columns=6, rows=4, continuous=0):
    """A problem with a planted solution, which is returned with it."""
    rng = np.random.default_rng(seed)
    lower = rng.integers(-1, 1, columns)
    upper = lower + rng.integers(1, 3, columns)
    planted = rng.integers(lower, upper + 1).astype(float)
    matrix = rng.integers(-4, 5, (rows, columns)) * (rng.random((rows, columns)) < 0.6)
    activity = matrix @ planted
    below, above = (rng.choice([0, 1, 3, np.inf], rows) for _ in range(2))
    cost, integer = rng.integers(-5, 6, columns), np.arange(columns) >= continuous
    return dense_problem(cost, matrix, activity - below, activity + above, lower, upper, integer, 2.5), planted


def solutions(problem):
    ranges = (np.arange(low, high + 1) for low, high in zip(problem.lower, problem.upper, strict=True))
    return [x for x in map(np.array, itertools.product(*ranges)) if problem.violation(x) <= 1e-9]
