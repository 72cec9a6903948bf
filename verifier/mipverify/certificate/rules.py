"""The rules of inference. Each is valid whatever multipliers it is given."""

import math

import numpy as np
from numpy.typing import NDArray

from mipverify.certificate.document import Branch, Rejection
from mipverify.certificate.system import System
from mipverify.certificate.vector import ZERO, Rational, Vector, dot, round_up, weighted_sum
from mipverify.model import Flags
from mipverify.numerals import Numbers


def rewrite(system: System, terms: Vector, multipliers: Vector) -> Vector:
    """`terms` plus, for each row, its multiplier times (activity - coefficients @ x): of equal value in a solution."""
    rows = multipliers.indices - system.num_columns
    if len(rows) and not 0 <= rows.min() <= rows.max() < len(system.rows):
        raise Rejection("a multiplier belongs to no row and to no earlier cut")
    vectors = [terms, multipliers, *map(system.rows.__getitem__, rows.tolist())]
    divisor = multipliers.denominator
    return weighted_sum(vectors, [divisor, divisor, *-multipliers.numerators], divisor)


def least(system: System, terms: Vector) -> Rational:
    """The minimum of `terms` within the bounds."""
    return dot(terms, _bounds(system, terms.indices, terms.numerators < 0))


def linear_bound(system: System, terms: Vector, multipliers: Vector) -> Rational:
    """A lower bound on `terms @ x`, not yet rounded."""
    return least(system, rewrite(system, terms, multipliers))


def mixed_integer_rounding(
    system: System, multipliers: Vector, complemented: NDArray[np.intp]
) -> tuple[Vector, Rational]:
    """Terms over the columns, and a side that they reach in every solution.

    The multipliers give an equation in columns and activities. With t >= 0 for each variable's distance
    from its lower bound, or from its upper if complemented, that is a @ t = b. With f = b - floor(b) > 0,
        sum over integer t of (floor(a) + min(1, (a - floor(a)) / f)) t  +  sum over others of max(0, a / f) t
    is at least floor(b) + 1.
    """
    equation = rewrite(system, ZERO, multipliers)
    flipped = np.isin(equation.indices, complemented)
    origin = _bounds(system, equation.indices, flipped)
    # From here on a, b and f are integers, in units of 1 / one.
    side = -dot(equation, origin) * equation.denominator
    b, one = int(side.numerator), int(side.denominator) * equation.denominator
    a = np.where(flipped, -equation.numerators, equation.numerators) * int(side.denominator)
    f = b % one
    if f == 0:
        raise Rejection("the combined row has a whole side, so there is nothing to round")
    rounded = np.where(
        system.integer[equation.indices], a // one * f + np.minimum(a % one, np.array(f, object)), a * (a > 0)
    )
    cut = Vector(equation.indices, np.where(flipped, -rounded, rounded), f)
    is_row = cut.indices >= system.num_columns
    without_activities = rewrite(system, cut, Vector(cut.indices[is_row], -cut.numerators[is_row], f))
    return without_activities, b // one + 1 + dot(cut, origin)


def implied_side(system: System, terms: Vector, known: Vector, side: Rational) -> Rational:
    """A lower bound on `terms @ x`, given that `known @ x >= side`."""
    return round_up(side + least(system, weighted_sum([terms, known], [1, -1], 1)), system.step(terms))


def enter_case(system: System, branch: Branch, second: bool) -> None:
    """Narrow the system to the first or the second case of a branch."""
    rule, on, at = branch
    if rule == "integer":
        if on >= system.num_columns or not system.integer[on]:
            raise Rejection("it branches on something that is not an integer column")
        system.restrict(on, *((at + 1, math.inf) if second else (-math.inf, at)))
    elif rule == "semi":
        if on not in system.semi:
            raise Rejection("it branches on something that is not a semi-continuous column")
        system.restrict(on, *(system.semi[on] if second else (0, 0)))
    else:
        if on >= len(system.sets) or not 0 <= at < len(system.sets[on][1]):
            raise Rejection("it branches on a set, or a position in a set, that the model lacks")
        kind, members = system.sets[on]
        for column in members[: at + 2 - kind] if second else members[at + 1 :]:
            system.restrict(column, 0, 0)


def _bounds(system: System, variables: NDArray[np.intp], upper: Flags) -> Numbers:
    bounds = np.where(upper, system.upper[variables], system.lower[variables])
    if float in set(map(type, bounds)):
        first = list(map(type, bounds)).index(float)
        which = "an upper" if upper[first] else "a lower"
        raise Rejection(f"the multipliers need {which} bound on {system.name(variables[first])}, which has none here")
    return bounds
