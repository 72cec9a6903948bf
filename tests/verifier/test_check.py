import math
import random
from fractions import Fraction

import numpy as np
import pytest

from mipverify import Violation, check, read_model, verify
from tests.verifier.support import SAMPLES

DEPOT = read_model(SAMPLES / "depot.mps")


@pytest.fixture
def failures(write):
    def run(body, x):
        verdict = check(read_model(write("m.lp", f"min\n{body}\nend")), np.array(x, float))
        assert verdict.feasible == (not verdict.violations)
        return [(each.kind, pytest.approx(each.amount, rel=1e-3)) for each in verdict.violations]

    return run


def test_objective_is_in_the_models_sense_with_its_constant():
    verdict = check(DEPOT, np.array([1, 0, 7, 5, 0.0]))
    assert (verdict.feasible, verdict.objective, verdict.count) == (True, 125.5, 0)


def test_violations_are_named_and_come_worst_first():
    assert check(DEPOT, np.array([2.25, 0, 2.5, 19, 15.5])).violations == (
        Violation("bound", "parcels", 4),
        Violation("row", "balance", 3),
        Violation("sos", "order", 2.5),
        Violation("indicator", "overtime", 1),
        Violation("semi", "bulk", 0.5),
        Violation("integrality", "trucks", 0.25),
    )


def test_only_the_worst_are_listed_but_all_are_counted(write):
    model = read_model(write("m.lp", "min " + " + ".join(f"x{j}" for j in range(50)) + "\nend"))
    verdict = check(model, -np.arange(50.0))
    assert (verdict.count, len(verdict.violations), verdict.violations[0].name) == (49, 10, "x49")


def test_a_large_side_buys_no_slack(failures):
    assert failures("st\n x + y <= 1e8", [1e8, 5e-7]) == []
    assert failures("st\n x + y <= 1e8", [1e8, 1e-4]) == [("row", 1e-4)]


def test_the_rounding_error_of_a_sum_is_allowed(failures):
    assert failures("st\n x + y - z = 0.3", [1e12, 0.3, 1e12]) == []


def test_a_big_m_is_not_cheated_by_an_almost_zero_binary(failures):
    assert failures("st\n x - 1e9 b <= 0\nbinary\n b", [100, 1e-7]) == [("row", 100)]


def test_an_overflowing_row_fails(failures):
    assert failures("st\n 1e300 x - 1e300 y = 0", [1e300, 1e299]) == [("row", math.inf)]


@pytest.mark.parametrize(("x", "expected"), [([9, 0], []), ([9, 1], [("indicator", 7)]), ([2, 1], [])])
def test_an_indicator_row_binds_only_when_switched_on(failures, x, expected):
    assert failures("x\nst\n b = 1 -> x <= 2\nbinary\n b", x) == expected


@pytest.mark.parametrize(("x", "amount"), [(0, 0), (0.5, 0.5), (2.75, 0.25), (3, 0), (6, 1), (-1, 1)])
def test_a_semi_column_is_zero_or_within_bounds(failures, x, amount):
    assert failures("bounds\n 3 <= x <= 5\nsemi\n x", [x]) == ([("semi", amount)] if amount else [])


@pytest.mark.parametrize(
    ("kind", "x", "amount"),
    [
        (1, [0, 5, 0], 0),
        (1, [1, 5, 0], 1),
        (2, [1, 5, 0], 0),
        (2, [0, 1, 5], 0),
        (2, [2, 0, 5], 2),
        (2, [1, 5, 2], 1),
    ],
)
def test_sets(failures, kind, x, amount):
    assert failures(f"sos\n S{kind}:: a:1 b:2 c:3", x) == ([("sos", amount)] if amount else [])


def test_a_vector_with_nan_fails(failures):
    assert failures("x + y", [math.nan, 0]) == [("not finite", math.inf)]


def test_a_vector_of_the_wrong_length_is_a_programming_error():
    with pytest.raises(ValueError, match="5 columns"):
        check(DEPOT, np.zeros(4))


def decimal(number):
    return f"{int(number * 10**15)}e-15"


@pytest.mark.parametrize("seed", range(40))
def test_mutated_solutions_are_rejected_exactly_when_rationals_say_so(write, seed):
    """Columns 0 to 2 are integer. The rows are tight, or nearly so, at the point before its mutation."""
    rng = random.Random(seed)
    point = [Fraction(rng.choice([0, rng.randint(0, 900)]), 1 if j < 3 else 100) for j in range(6)]
    rows = [[Fraction(rng.choice([0, rng.randint(-99, 99)]), 10) for _ in point] for _ in range(4)]
    sides = [np.dot(row, point) + rng.choice([0, 0, 1]) for row in rows]
    terms = [" + ".join(f"{decimal(a)} x{j}" for j, a in enumerate(row)) for row in rows]
    body = "\n".join(f"{each} <= {decimal(side)}" for each, side in zip(terms, sides, strict=True))
    model = write("m.lp", f"min\nst\n{body}\ngeneral\n x0 x1 x2\nend")
    for _ in range(4):
        x = list(point)
        x[rng.randrange(6)] += rng.choice([-1, 1]) * Fraction(rng.choice([0, 37, 371]), 10 ** rng.randint(0, 12))
        rounded = [round(value) for value in x[:3]] + x[3:]
        worst = max(
            *(abs(a - b) for a, b in zip(x, rounded, strict=True)),
            *(-value for value in rounded),
            *(np.dot(row, rounded) - side for row, side in zip(rows, sides, strict=True)),
        )
        path = write("s", "".join(f"x{j} {decimal(value)}\n" for j, value in enumerate(x)))
        assert verify(model, path).feasible == (worst <= Fraction(1, 10**6))
        assert verify(model, path, exact=True).feasible == (worst <= 0)
