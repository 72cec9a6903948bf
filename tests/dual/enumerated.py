"""Seeded small models whose optimum is known by enumeration."""

import itertools

import numpy as np
import scipy.sparse

from mipverify import Model

INTEGERS, ROWS = 5, 5


def random_model(seed):
    """Either sense, a constant, general integer and up to two continuous columns. Returns it with its optimum.

    Some columns are free, and held to their range by a row. The optimum is None if there is no solution.
    """
    rng = np.random.default_rng(seed)
    size = INTEGERS + rng.integers(3)
    integer = np.arange(size) < INTEGERS
    lower = rng.integers(-2, 1, size).astype(float)
    upper = lower + rng.integers(1, 4, size)
    unit = rng.choice([1.0, 1.0, 0.5, 0.37])
    matrix = unit * rng.integers(-5, 6, (ROWS, size)) * (rng.random((ROWS, size)) < rng.uniform(0.3, 0.8))
    if rng.random() < 0.5:
        matrix[:, INTEGERS:] = np.sign(matrix[:, INTEGERS : INTEGERS + 1]) * [1, -1][: size - INTEGERS]
    planted = rng.integers(lower, upper + 1) + (rng.random() < 0.1) * 0.5
    below, above = (rng.choice([0, 1, 2.5, 4, np.inf, np.inf], ROWS) for _ in range(2))
    sides = matrix @ planted - below, matrix @ planted + above
    cost = rng.integers(-6, 7, size) * rng.choice([1.0, 1.0, 0.25, 1 / 3])
    maximize, offset = bool(rng.integers(2)), float(rng.choice([0, 7, -1234.5]))
    optimum = _enumerate(cost * (-1 if maximize else 1), matrix, *sides, lower, upper)

    free = rng.random(size) < 0.25
    whole = scipy.sparse.csc_array(np.vstack([matrix, np.eye(size)[free]]))
    model = Model(
        name="random",
        maximize=maximize,
        cost=cost,
        offset=offset,
        lower=np.where(free, -np.inf, lower),
        upper=np.where(free, np.inf, upper),
        integer=integer,
        semi=np.zeros(size, bool),
        row_lower=np.append(sides[0], lower[free]),
        row_upper=np.append(sides[1], upper[free]),
        starts=whole.indptr.astype(np.int32),
        rows=whole.indices.astype(np.int32),
        values=whole.data,
        column_names=[f"x{column}" for column in range(size)],
        row_names=[f"r{row}" for row in range(whole.shape[0])],
    )
    return model, None if optimum is None else offset + (-optimum if maximize else optimum)


def _enumerate(cost, matrix, row_lower, row_upper, lower, upper):
    """The least cost over all integer points and, for each, all vertices of the continuous columns' polygon."""
    ranges = [np.arange(low, high + 1) for low, high in zip(lower[:INTEGERS], upper[:INTEGERS], strict=True)]
    points, rest = np.array(list(itertools.product(*ranges))), len(cost) - INTEGERS
    rows = np.vstack([matrix, np.eye(len(cost))[INTEGERS:]])
    lowest, highest = np.append(row_lower, lower[INTEGERS:]), np.append(row_upper, upper[INTEGERS:])
    lines = [
        (row, side) for sides in (lowest, highest) for row, side in zip(rows, sides, strict=True) if np.isfinite(side)
    ]
    values = []
    for meeting in itertools.combinations(lines, rest):
        normals = np.array([row for row, _ in meeting]).reshape(rest, len(cost))
        if abs(np.linalg.det(normals[:, INTEGERS:])) > 1e-9:
            wanted = np.array([side for _, side in meeting]) - points @ normals[:, :INTEGERS].T
            x = np.hstack([points, wanted @ np.linalg.inv(normals[:, INTEGERS:]).T])
            activity = x @ rows.T
            values += list(x[((activity >= lowest - 1e-9) & (activity <= highest + 1e-9)).all(axis=1)] @ cost)
    return min(values, default=None)
