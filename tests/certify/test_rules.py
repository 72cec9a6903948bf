"""The checker's rules, given multipliers that no solver chose, against enumeration."""

import contextlib
import random
from fractions import Fraction

import numpy as np
import pytest

from mipverify import read_model
from mipverify.certificate import Rejection
from mipverify.certificate.document import Branch
from mipverify.certificate.rules import enter_case, linear_bound, mixed_integer_rounding
from mipverify.certificate.system import System
from mipverify.certificate.vector import dot, round_up, vector_of

from .models import random_model


def systems(tmp_path, seeds):
    """Each with its solutions, in its own order of columns."""
    for seed in seeds:
        model = random_model(seed)
        (tmp_path / "model.lp").write_text(model.text())
        system = System(read_model(tmp_path / "model.lp", exact=True))
        yield system, [np.array(x, object)[system.column_order] for x in model.vertices()]


def random_vector(rng, indices):
    values = [Fraction(rng.randint(-6, 6), rng.randint(1, 7)) * (rng.random() < 0.5) for _ in indices]
    return vector_of(np.array(indices), values)


def test_no_derived_cut_removes_a_solution(tmp_path):
    rng, tight = random.Random(0), {"linear": 0, "mir": 0}
    for system, solutions in systems(tmp_path, range(200, 230)):
        for rule in ["linear", "mir"] * 20:
            multipliers = random_vector(rng, range(system.num_columns, system.size))
            with contextlib.suppress(Rejection):
                if rule == "mir":
                    complemented = np.flatnonzero([rng.random() < 0.4 for _ in range(system.size)])
                    terms, side = mixed_integer_rounding(system, multipliers, complemented)
                else:
                    terms = random_vector(rng, range(system.num_columns))
                    side = linear_bound(system, terms, multipliers)
                side = round_up(side, system.step(terms))
                values = [dot(terms, x[terms.indices]) for x in solutions]
                assert all(value >= side for value in values)
                tight[rule] += bool(len(terms.indices)) and side in values
                if rng.random() < 0.1:
                    system.add_cut(terms, side)
    assert min(tight.values()) >= 10


@pytest.mark.parametrize("rule", ["integer", "semi", "sos"])
def test_the_two_cases_of_a_branch_cover_every_solution(rule, tmp_path):
    def inside(system, x):
        values = np.array([*x, *(dot(row, x[row.indices]) for row in system.rows)], object)
        return not system.empty and ((system.lower <= values) & (values <= system.upper)).all()

    cut_off = 0
    for system, solutions in systems(tmp_path, range(300, 330)):
        for branch in (Branch(rule, on, at) for on in range(4) for at in range(-1, 4 if rule == "sos" else 1)):
            mark, covered = len(system.trail), []
            with contextlib.suppress(Rejection):
                for second in (False, True):
                    enter_case(system, branch, second)
                    covered.append([inside(system, x) for x in solutions])
                    system.undo(mark)
                assert np.any(covered, axis=0).all()
                cut_off += not np.all(covered)
    assert cut_off
