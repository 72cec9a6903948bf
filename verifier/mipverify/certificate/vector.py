"""Sparse rational vectors, held as integers of any size over one denominator."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from mipverify.numerals import Numbers

# An int, a Fraction or gmpy2's mpq. A float is only ever an infinity, and takes part in no arithmetic.
Rational = Any


class Vector(NamedTuple):
    """Entry `indices[k]` is `numerators[k] / denominator`. The numerators are Python's integers."""

    indices: NDArray[np.intp]
    numerators: Numbers
    denominator: int


ZERO = Vector(np.empty(0, np.intp), np.empty(0, object), 1)


def vector_of(indices: NDArray[Any], values: Sequence[Rational] | Numbers) -> Vector:
    """Zeros are left out."""
    denominator = math.lcm(*{value.denominator for value in values})
    numerators = np.array([int(value.numerator * (denominator // value.denominator)) for value in values], object)
    kept = numerators != 0
    return Vector(indices[kept].astype(np.intp), numerators[kept], denominator)


def weighted_sum(vectors: Sequence[Vector], weights: Sequence[int], divisor: int) -> Vector:
    """The sum of `vectors[k] * weights[k] / divisor`, without zeros and with rising indices."""
    indices, numerators, denominators = zip(*vectors, strict=True)
    unit = math.lcm(*set(denominators))
    factors = np.array([weight * (unit // own) for weight, own in zip(weights, denominators, strict=True)], object)
    terms = np.concatenate(numerators) * np.repeat(factors, list(map(len, indices)))
    if not len(terms):
        return ZERO
    places = np.concatenate(indices)
    order = np.argsort(places, kind="stable")
    places = places[order]
    firsts = np.flatnonzero(np.concatenate([[True], places[1:] != places[:-1]]))
    sums = np.add.reduceat(terms[order], firsts)
    kept = sums.astype(bool)
    return Vector(places[firsts[kept]], sums[kept], unit * divisor)


def dot(vector: Vector, values: Numbers) -> Rational:
    """`values` has one finite rational for each of the vector's entries."""
    used = values.astype(bool)
    return mpq((vector.numerators[used] * values[used]).sum()) / vector.denominator


def round_up(value: Rational, step: Rational) -> Rational:
    """The next multiple of `step`. A step of zero, or an infinite value, leaves the value as it is."""
    return -(-value // step) * step if step and abs(value) != math.inf else value
