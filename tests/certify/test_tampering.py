"""A real certificate, changed in one place. The checksum is taken off, so that the arithmetic has to notice."""

import gzip
import json
from fractions import Fraction

import pytest

from mipverify.certificate import Rejection, verify_certificate
from tests.verifier.support import convert_with_highs

from .models import certify, knapsacks

TEXT = knapsacks(16, 3, 2)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("proved") / "model.lp"
    path.write_text(TEXT)
    assert certify(path)[0].claim.kind == "optimal"
    return path


@pytest.fixture
def fields(model):
    return json.loads(model.with_name("certificate.json").read_text())


@pytest.fixture
def reason(model, fields, tmp_path):
    def run(path=model, without=("checksum",)):
        (tmp_path / "changed.json").write_text(json.dumps({k: v for k, v in fields.items() if k not in without}))
        with pytest.raises(Rejection) as rejection:
            verify_certificate(path, tmp_path / "changed.json")
        return str(rejection.value)

    return run


def test_a_changed_multiplier_of_a_leaf(fields, reason):
    position, leaf = next((k, node) for k, node in enumerate(fields["tree"]) if node["rule"] == "bound")
    leaf["multipliers"]["numerators"][0] *= 50
    assert reason().startswith(f"tree[{position}] fails: ")


def test_a_changed_multiplier_of_a_cut(fields, reason):
    position, cut = next((k, cut) for k, cut in enumerate(fields["cuts"]) if cut["rule"] == "mir")
    cut["multipliers"]["numerators"][0] //= 3
    assert reason().startswith(f"cuts[{position}] is invalid: ")


def test_a_change_too_small_to_spoil_the_proof_spoils_the_checksum(fields, reason):
    multipliers = next(node for node in fields["tree"] if node["rule"] == "bound")["multipliers"]
    multipliers["numerators"] = [numerator * 10**40 - 1 for numerator in multipliers["numerators"]]
    multipliers["denominator"] *= 10**40
    assert "the checksum differs" in reason(without=())


@pytest.mark.parametrize("position", [0, 3, -1])
def test_a_missing_node(position, fields, reason):
    del fields["tree"][position]
    assert reason().startswith("a branch is missing")


def test_a_branch_replaced_by_one_of_its_cases(fields, reason):
    rules = [node["rule"] for node in fields["tree"]]
    position = next(k for k in range(len(rules)) if rules[k : k + 2] == ["integer", "bound"])
    del fields["tree"][position : position + 2]
    assert "fails: its multipliers" in reason()


def test_a_stronger_cut(fields, reason):
    fields["cuts"][-1]["side"] = str(Fraction(fields["cuts"][-1]["side"]) + Fraction(1, 10))
    assert f"cuts[{len(fields['cuts']) - 1}] is invalid: its multipliers prove the side" in reason()


def test_a_stronger_claim(fields, reason):
    fields["claim"]["bound"] = str(Fraction(fields["claim"]["bound"]) - Fraction(1, 10**30))
    assert reason().startswith("the solution's objective is")
    fields["claim"]["kind"] = "bound"
    assert "misses the claimed" in reason()


def test_a_claim_of_infeasibility(fields, reason):
    fields["claim"] = {"kind": "infeasible", "sense": "max"}
    assert "the claim is that there is no solution" in reason()


def test_an_infeasible_solution(fields, reason):
    fields["solution"]["numerators"][-1] *= 2
    assert reason().startswith("the solution is not feasible")


def test_another_model(reason, tmp_path):
    (other := tmp_path / "other.lp").write_text(TEXT.replace("- 0.375 spare", "- 0.37500000000000000001 spare", 1))
    assert "for another model" in reason(other)
    other.write_text(TEXT.replace("- 7 spare", "- 0 spare"))
    assert "for another model" not in reason(other, without=("model",))


def test_the_same_model_saved_in_other_ways(model, tmp_path):
    head, *rows = TEXT.partition("binary")[0].split(" c")
    reordered = head.replace("max\n", "max\n 0 spare + 0 x9 + ") + "".join(" c" + row for row in reversed(rows))
    (tmp_path / "reordered.lp.gz").write_bytes(gzip.compress((reordered + TEXT[TEXT.index("binary") :]).encode()))
    convert_with_highs(model, tmp_path / "converted.mps")
    for name in ("reordered.lp.gz", "converted.mps"):
        assert verify_certificate(tmp_path / name, model.with_name("certificate.json")).kind == "optimal"
