"""Exact Gaussian elimination of sparse equations, to take the last error out of a floating-point solution."""

import heapq
from collections import defaultdict
from collections.abc import Callable

from mipverify.certificate.vector import Rational

# Each equation maps its unknowns to their coefficients, and SIDE to its right-hand side.
Equation = dict[int, Rational]
SIDE = -1

# Longer numbers would not fit a certificate.
MAX_BITS = 5000
# A pivot far smaller than its neighbours would magnify the correction.
PIVOT_SHARE = 1000


def solve_exactly(equations: list[Equation], go_on: Callable[[], bool]) -> dict[int, Rational] | None:
    """Values for as few unknowns as are needed; None if the numbers grow too long or `go_on` says no.

    An equation that depends on the others is passed over, whatever its side. The equations are used up.
    """
    holders: dict[int, set[int]] = defaultdict(set)
    for number, equation in enumerate(equations):
        for unknown in equation:
            holders[unknown].add(number)
    queue = [(len(equation), number) for number, equation in enumerate(equations)]
    heapq.heapify(queue)
    pivots: dict[int, int] = {}
    while queue:
        length, number = heapq.heappop(queue)
        equation = equations[number]
        if number in pivots or length != len(equation) or length == 1:
            continue
        pivots[number] = pivot = _pivot(equation, holders)
        if _too_long(equation[pivot]) or _too_long(equation[SIDE]) or not go_on():
            return None
        for unknown in equation:
            holders[unknown].discard(number)
        for other in list(holders[pivot]):
            _eliminate(pivot, equation, equations[other], other, holders)
            heapq.heappush(queue, (len(equations[other]), other))
    return _substitute_back(equations, pivots)


def _pivot(equation: Equation, holders: dict[int, set[int]]) -> int:
    sizes = {unknown: abs(value) for unknown, value in equation.items() if unknown != SIDE}
    smallest = max(sizes.values()) / PIVOT_SHARE
    return min((unknown for unknown, size in sizes.items() if size >= smallest), key=lambda each: len(holders[each]))


def _eliminate(pivot: int, source: Equation, target: Equation, number: int, holders: dict[int, set[int]]) -> None:
    factor = target[pivot] / source[pivot]
    for unknown, value in source.items():
        if (left := target.get(unknown, 0) - factor * value) or unknown == SIDE:
            target[unknown] = left
            holders[unknown].add(number)
        else:
            del target[unknown]
            holders[unknown].discard(number)


def _substitute_back(equations: list[Equation], pivots: dict[int, int]) -> dict[int, Rational] | None:
    values: dict[int, Rational] = {}
    for number, pivot in reversed(pivots.items()):
        equation = equations[number]
        known = sum(value * values[unknown] for unknown, value in equation.items() if unknown in values)
        values[pivot] = (equation[SIDE] - known) / equation[pivot]
        if _too_long(values[pivot]):
            return None
    return values


def _too_long(value: Rational) -> bool:
    return bool(value.denominator.bit_length() > MAX_BITS)
