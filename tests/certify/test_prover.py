import itertools
import math
from fractions import Fraction

import numpy as np
import pytest

from mipagent.certify import publisher
from mipverify import check, read_model
from mipverify.certificate import Claim, Rejection
from tests.verifier.support import SAMPLES, SHARED

from .models import certify, knapsacks, random_model


@pytest.fixture
def model_file(tmp_path):
    def write(text):
        (tmp_path / "model.lp").write_text(text)
        return tmp_path / "model.lp"

    return write


@pytest.mark.parametrize("seed", range(60))
def test_the_claim_is_the_enumerated_optimum(seed, model_file):
    model = random_model(seed)
    path, optimum = model_file(model.text()), model.optimum()
    ending, claims, solutions = certify(path)
    assert ending.claim == claims[-1] == Claim("infeasible" if optimum is None else "optimal", optimum, model.maximize)
    assert all(check(read_model(path), x).feasible for x in solutions)


@pytest.mark.parametrize(
    ("body", "kind", "bound"),
    [
        ("x\nst\n 3 x >= 1", "optimal", Fraction(1, 3)),
        ("x + y\nst\n 3 x + 7 y = 1\n x - 0.1 y >= 0.3\nbounds\n x free\n y free", "optimal", Fraction(23, 73)),
        ("0.1 p - 0.1 q\nst\n 3 p - 3 q >= 1", "optimal", Fraction(1, 30)),
        ("x + 2.5\nst\nbounds\n x >= 0.5\ngeneral\n x", "optimal", Fraction(7, 2)),
        ("x - y\nst\n 0 x <= 1\nbinary\n x y", "optimal", -1),
        ("0 x\nst\n x + y >= 1\nbinary\n x y", "optimal", 0),
        ("-x\nst\n b = 0 -> x <= 4\n b = 1 -> x <= 7\nbinary\n b", "optimal", -7),
        ("x\nst\n 2 x + 4 y = 1\nbounds\n x free\n y free\ngeneral\n x y", "infeasible", None),
        ("x\nst\n x + y >= 1\nbounds\n 2 <= x <= 1", "infeasible", None),
        ("x\nst\n 0 x >= 1", "infeasible", None),
        ("x\nst\n 0.3 x + 0.7 y >= 1\n 0.9 x + 2.1 y <= 2\nbounds\n x free\n y free", "infeasible", None),
        ("-z\nst\n x + y >= 3\n x + y <= 2", "infeasible", None),
    ],
)
def test_awkward_models(body, kind, bound, model_file):
    assert certify(model_file(f"min\n {body}\nend\n"))[0].claim == Claim(kind, bound, False)


def test_all_kinds_of_condition_together(model_file):
    ending, _, solutions = certify(path := model_file((SAMPLES / "depot.lp").read_text()))
    assert ending.claim.kind == "optimal"
    assert check(read_model(path), solutions[-1]).objective == ending.claim.bound


@pytest.mark.parametrize(
    "body",
    ["x\nst\n x + y >= 1\n x + y <= 0.9999999999999\n", "x\nst\n x + y = 0.3\n x = 0.1\n y = 0.20000000000000001"],
)
def test_a_solution_that_holds_only_within_a_tolerance_is_not_called_optimal(body, model_file):
    ending, _, solutions = certify(model_file(f"min\n {body}\nend\n"), incumbent=np.array([0.1, 0.2]))
    assert ending.claim.kind != "optimal"
    assert not solutions


@pytest.mark.parametrize(
    "body", ["x\nst\n x >= 1e-12", "1e30 x + y\nst\n x + y >= 1", "x\nst\n 1e200 x + 1e-200 y >= 1\ngeneral\n x"]
)
def test_numbers_beyond_the_solver_end_with_a_reason(body, model_file):
    ending, claims, _ = certify(model_file(f"min\n {body}\nend\n"))
    assert ending.reason
    assert all(claim.bound <= 1 for claim in claims)


def test_an_unbounded_model_gets_the_reason_and_no_file(model_file):
    ending, _, _ = certify(path := model_file("max\n x\nst\n x - y <= 1\nend\n"))
    assert (ending.claim, ending.reason) == (None, "the LP relaxation is unbounded")
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("ticks", [0, 30, 1000])
def test_when_the_time_runs_out_the_best_bound_is_on_disk(ticks, model_file):
    path, clock = model_file(knapsacks(60, 10, 0)), itertools.count()
    ending, claims, solutions = certify(path, lambda: 1e3 * (ticks - next(clock)), np.zeros(61))
    bounds = [claim.bound for claim in claims]
    assert ending.reason.startswith("the time ran out")
    assert bounds == sorted(set(bounds), reverse=True)
    assert len(bounds) >= 1 + (ticks > 30)
    assert all(check(read_model(path), x).objective < bounds[-1] for x in solutions)


def test_the_incumbent_is_made_exact_and_used(model_file):
    path = model_file(knapsacks(14, 3, 1))
    alone, _, solutions = certify(path)
    helped, _, again = certify(path, lambda: math.inf, solutions[-1] + 1e-8)
    assert helped.claim == alone.claim
    assert len(solutions) > len(again) == 1


def test_a_draft_that_the_checker_rejects_is_not_published(model_file, monkeypatch):
    def reject(model, certificate):
        raise Rejection("no")

    monkeypatch.setattr(publisher, "check_certificate", reject)
    ending, _, _ = certify(path := model_file(knapsacks(5, 1, 0)))
    assert (ending.claim, ending.reason) == (None, "the checker rejected a draft: no")
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(("name", "bound"), [("egout", Fraction("568.1007")), ("neos859080", None)])
def test_miplib_models(name, bound, tmp_path):
    source = SHARED / "instances" / "easy" / f"{name}.mps.gz"
    if not source.exists():
        pytest.skip("the MIPLIB models are not here")
    (path := tmp_path / source.name).symlink_to(source)
    assert certify(path)[0].claim == Claim("infeasible" if bound is None else "optimal", bound, False)
