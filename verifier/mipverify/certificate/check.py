"""Follows a certificate step by step."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction

import numpy as np
from gmpy2 import mpfr, mpq

from mipverify.certificate.document import MAX_CUT_DENOMINATOR_BITS, Branch, Certificate, Claim, Cut, Leaf, Rejection
from mipverify.certificate.parse import read_certificate
from mipverify.certificate.rules import enter_case, implied_side, linear_bound, mixed_integer_rounding
from mipverify.certificate.system import System
from mipverify.certificate.vector import ZERO, Rational, Vector, dot, round_up
from mipverify.model import Model
from mipverify.read import read_model
from mipverify.solution_check import check
from mipverify.source import FilePath


def verify_certificate(model_path: FilePath, certificate_path: FilePath) -> Claim:
    """The claim that the certificate proves. Raises Rejection if it does not, and InputError for a bad file."""
    certificate = read_certificate(certificate_path)
    check_certificate(read_model(model_path, exact=True), certificate)
    return certificate.claim


def check_certificate(model: Model, certificate: Certificate) -> None:
    """Raises Rejection unless the certificate proves its claim about `model`, which was read exactly."""
    system, claim = System(model), certificate.claim
    if certificate.fingerprint not in (None, system.fingerprint):
        raise Rejection("the certificate is for another model: the fingerprints differ")
    if claim.maximize != model.maximize:
        raise Rejection("the certificate is for another model: the senses of the objective differ")
    _check_shape(certificate.tree)
    # What the minimised objective, without its constant, must reach in every case.
    goal = math.inf if claim.bound is None else system.sign * (mpq(claim.bound) - system.offset)
    if certificate.solution is not None:
        objective = solution_objective(model, system, certificate.solution)
        if claim.kind == "optimal" and objective != goal:
            raise Rejection(f"the solution's objective is {_miss(system, objective, goal)}")
    _check_cuts(system, certificate.cuts)
    _check_tree(system, certificate.tree, goal)
    if certificate.altered:
        raise Rejection("the cuts or the tree were changed after they were written: the checksum differs")


def solution_objective(model: Model, system: System, solution: Vector) -> Rational:
    """The minimised objective without its constant. Raises Rejection unless the solution is exactly feasible."""
    if (solution.indices >= system.num_columns).any():
        raise Rejection("the solution has a column that the model lacks")
    x = np.zeros(system.num_columns, object)
    x[solution.indices] = [Fraction(numerator, solution.denominator) for numerator in solution.numerators]
    verdict = check(model, x[np.argsort(system.column_order)], tolerance=0)
    if not verdict.feasible:
        worst = verdict.violations[0]
        raise Rejection(f"the solution is not feasible: {worst.kind} {worst.name!r} is off by {worst.amount:.3g}")
    return dot(system.objective, x[system.objective.indices])


def _check_shape(tree: list[Branch | Leaf]) -> None:
    open_cases = 1
    for position, node in enumerate(tree):
        if not open_cases:
            raise Rejection(f"a branch is missing: tree[{position}] belongs to no case")
        open_cases += 1 if isinstance(node, Branch) else -1
    if open_cases:
        raise Rejection(f"a branch is missing: the tree leaves {open_cases} of its cases without a proof")


def _check_cuts(system: System, cuts: list[Cut]) -> None:
    unit = 1
    for position, cut in enumerate(cuts):
        with _at(f"cuts[{position}] is invalid"):
            unit = math.lcm(unit, cut.terms.denominator, cut.side.denominator)
            if unit.bit_length() > MAX_CUT_DENOMINATOR_BITS:
                raise Rejection(f"the cuts' common denominator has more than {MAX_CUT_DENOMINATOR_BITS} bits")
            if (cut.terms.indices >= system.num_columns).any():
                raise Rejection("it has a column that the model lacks")
            if cut.rule == "mir":
                side = implied_side(
                    system, cut.terms, *mixed_integer_rounding(system, cut.multipliers, cut.complemented)
                )
            else:
                side = round_up(linear_bound(system, cut.terms, cut.multipliers), system.step(cut.terms))
            if side < cut.side:
                raise Rejection(f"its multipliers prove the side {_show(side)}, not {_show(cut.side)}")
        system.add_cut(cut.terms, cut.side)


def _check_tree(system: System, tree: list[Branch | Leaf], goal: Rational) -> None:
    step = system.step(system.objective)
    second_cases: list[tuple[int, Branch]] = []
    for position, node in enumerate(tree):
        with _at(f"tree[{position}] fails"):
            if isinstance(node, Branch):
                second_cases.append((len(system.trail), node))
                enter_case(system, node, second=False)
                continue
            if not system.empty:
                _check_leaf(system, node, goal, step)
            if second_cases:
                mark, branch = second_cases.pop()
                system.undo(mark)
                enter_case(system, branch, second=True)


def _check_leaf(system: System, leaf: Leaf, goal: Rational, step: Rational) -> None:
    if leaf.rule == "infeasible":
        if linear_bound(system, ZERO, leaf.multipliers) <= 0:
            raise Rejection("its multipliers lead to no contradiction")
    elif goal == math.inf:
        raise Rejection("it proves a bound, but the claim is that there is no solution")
    elif (proved := round_up(linear_bound(system, system.objective, leaf.multipliers), step)) < goal:
        raise Rejection(f"its multipliers prove the bound {_miss(system, proved, goal)}")


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except Rejection as rejection:
        raise Rejection(f"{place}: {rejection}") from None


def _miss(system: System, value: Rational, goal: Rational) -> str:
    found, claimed = (_show(system.sign * each + system.offset) for each in (value, goal))
    return f"{found}, which misses the claimed {claimed} by {_show(abs(goal - value), 3)}"


def _show(value: Rational, digits: int = 15) -> str:
    """Unlike a float, an mpfr cannot overflow here."""
    return format(mpfr(value), f".{digits}g")
