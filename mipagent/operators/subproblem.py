"""From a neighborhood's ranks to the sub-MIP that they describe."""

import hashlib

import numpy as np

from mipagent.kernels.native import is_built
from mipagent.solvers.propagator import Propagator
from mipagent.operators.neighborhoods import Around
from mipagent.operators.workspace import Workspace
from mipagent.problem.problem import Problem
from mipagent.problem.reduction import Reduction, restrict
from mipverify.model import Flags, Floats


def _fixable(around: Around, fixing: str) -> Flags:
    """The columns that may be fixed. Slacks and the few columns that carry a whole objective never are."""
    problem = around.problem
    if fixing == "used":
        return around.active & (problem.binary if problem.binary.any() else problem.integer)
    if fixing == "binary":
        return problem.binary
    paid = problem.cost != 0
    follows = (np.diff(problem.starts) <= 1) | (paid & (paid.sum() <= 0.02 * problem.num_columns + 1))
    decides = problem.binary | ~follows
    return decides if fixing == "all" else decides & problem.integer


def _ranked_first(problem: Problem, rank: Floats, fixable: Flags) -> np.ndarray:
    columns = np.flatnonzero(fixable & (problem.lower < problem.upper))
    return columns[np.argsort(-rank[columns])]


def subproblem(around: Around, place: Workspace, rank: Floats, fixing: str) -> tuple[Reduction, str]:
    """The sub-MIP with `around.size` of the fixable columns free, and a name for exactly that search space.

    `fixing` says which columns are fixable: "binary", "integer", "all", or "used" (the nonzero binary ones).
    """
    problem, fixable = around.problem, _fixable(around, fixing)
    order = _ranked_first(problem, rank, fixable)
    if is_built("propagation"):
        lower, upper = _fix_with_propagation(around, place.propagator(), order, fixable)
    else:
        fixed = order[: int((1 - around.size) * len(order))]
        lower, upper = problem.lower.copy(), problem.upper.copy()
        lower[fixed] = upper[fixed] = problem.snap(around.x)[fixed]
    digest = hashlib.blake2b(np.packbits(lower < upper).tobytes(), digest_size=6)
    digest.update(np.flatnonzero(lower).tobytes() + lower[lower != 0].tobytes())
    return restrict(problem, lower, upper), digest.hexdigest()


def _fix_with_propagation(
    around: Around, domain: Propagator, order: np.ndarray, counted: Flags
) -> tuple[Floats, Floats]:
    """Implied fixings count too, so that the size asked for is the sub-MIP's true size."""
    if len(domain.fix_until(order, around.x, counted, around.size)):
        # Only a center that is no solution leads to a dead end. Back out of it, the further the larger the size.
        domain.undo(int(domain.mark * (1 - around.size)))
    return domain.bounds()
