"""From a neighborhood's ranks to the sub-MIP that they describe."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from mipagent.kernels.native import is_built
from mipagent.operators.neighborhoods import Around
from mipagent.operators.workspace import Workspace
from mipagent.problem.problem import Problem
from mipagent.problem.reduction import Reduction, restrict
from mipverify.model import Flags, Floats


@dataclass(frozen=True, eq=False)
class Subproblem:
    """`parent` within tighter bounds. At a `dead_end`, propagation has shown that no solution lies there."""

    parent: Problem
    lower: Floats
    upper: Floats
    dead_end: bool

    @cached_property
    def space(self) -> Reduction:
        return restrict(self.parent, self.lower, self.upper)

    @property
    def free(self) -> Flags:
        return self.lower < self.upper

    def project(self, x: Floats) -> Floats:
        assert self.space.project is not None
        return self.space.project(x)

    @property
    def scope(self) -> str:
        """A name for exactly this search space: the same columns free, and the others at the same values."""
        used = np.flatnonzero(self.lower)
        content = np.packbits(self.free).tobytes() + used.tobytes() + self.lower[used].tobytes()
        return hashlib.blake2b(content, digest_size=6).hexdigest()

    def __str__(self) -> str:
        part = self.space.problem
        return f"{part.integer.sum()} integer of {part.num_columns} columns, {part.num_rows} rows"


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


def subproblem(around: Around, place: Workspace, rank: Floats, fixing: str, held: ArrayLike = ()) -> Subproblem:
    """The sub-MIP with `around.size` of the fixable columns free.

    `fixing` says which columns are fixable: "binary", "integer", "all", or "used" (the nonzero binary ones).
    The `held` columns are fixed in any case.
    """
    problem, fixable = around.problem, _fixable(around, fixing)
    columns = np.flatnonzero(fixable & (problem.lower < problem.upper))
    order = columns[np.argsort(-rank[columns])]
    # Used columns are few, so a share that suits all columns would free next to none of them.
    size = around.size**0.6 if fixing == "used" else around.size
    if not is_built("propagation"):
        fixed = np.append(order[: int((1 - size) * len(order))], held).astype(int)
        lower, upper = problem.lower.copy(), problem.upper.copy()
        lower[fixed] = upper[fixed] = problem.snap(around.x)[fixed]
        return Subproblem(problem, lower, upper, dead_end=False)
    # Implied fixings count too, so that the size asked for is the sub-MIP's true size.
    domain = place.propagator()
    domain.fix(held, around.x)
    stuck = domain.fix_until(order, around.x, fixable, size)
    return Subproblem(problem, *domain.bounds(), dead_end=bool(len(stuck)))
