"""Certificates written out by hand, so that these tests pin the format and need no prover."""

import json
import math
import subprocess
import sys
from fractions import Fraction

import pytest

from mipagent.cli.app import run
from mipverify import InputError
from mipverify.certificate import Claim, Rejection, verify_certificate
from tests.verifier.support import SAMPLES

MODEL, PROOF = SAMPLES / "pack.lp", SAMPLES / "pack.json"


def vector(entries, denominator=1):
    return {"indices": list(entries), "numerators": list(entries.values()), "denominator": denominator}


def leaf(entries, denominator=1, rule="bound"):
    return {"rule": rule, "multipliers": vector(entries, denominator)}


def cut(terms, side, multipliers, denominator=1, **more):
    rule = "mir" if more else "linear"
    return {"rule": rule, "terms": vector(terms), "side": side, "multipliers": vector(multipliers, denominator), **more}


@pytest.fixture
def verify(write):
    def check(body, bound, tree, cuts=()):
        claim = {"kind": "infeasible"} if bound is None else {"kind": "bound", "bound": bound}
        fields = {"format": "mipagent-certificate", "version": 1, "claim": {**claim, "sense": "min"}}
        proof = write("proof.json", json.dumps({**fields, "cuts": cuts, "tree": tree}))
        try:
            return verify_certificate(write("model.lp", f"min\n {body}\nend\n"), proof).kind
        except Rejection as rejection:
            return str(rejection)

    return check


def test_the_example_in_the_manual_holds():
    assert verify_certificate(MODEL, PROOF) == Claim("optimal", 20, maximize=True)
    manual = (SAMPLES.parents[2] / "docs" / "certificates.md").read_text()
    assert MODEL.read_text() in manual
    assert PROOF.read_text() in manual


def test_the_numbers_are_the_decimals_of_the_file(verify):
    assert verify("x\nst\n x >= 0.1", "1/10", [leaf({1: 1})]) == "bound"
    assert "misses the claimed" in verify("x\nst\n x >= 0.1", str(Fraction(0.1)), [leaf({1: 1})])


def test_a_bound_is_rounded_only_on_a_lattice(verify):
    body = "0.5 x + 1.5 y + 0.2\nst\n x + 3 y >= 0.1\ngeneral\n x"
    assert verify(body + " y", "7/10", [leaf({2: 1}, 100)]) == "bound"
    assert "misses the claimed" in verify(body, "7/10", [leaf({2: 1}, 100)])


def test_a_missing_bound_is_named(verify):
    assert "an upper bound on column 'x'" in verify("x\nst\n x >= 1", "1", [leaf({1: 10**30 + 1}, 10**30)])
    assert "an upper bound on row 'R1'" in verify("x\nst\n x >= 1", "0", [leaf({1: -1})])


def test_a_chvatal_gomory_cut_needs_integer_columns(verify):
    body = "- x - y - z\nst\n x + y <= 1\n y + z <= 1\n x + z <= 1\ngeneral\n x y"
    cuts = [cut({0: -1, 1: -1, 2: -1}, "-1", {3: -1, 4: -1, 5: -1}, 2)]
    assert verify(body + " z", "-1", [leaf({6: 1})], cuts) == "bound"
    assert (
        verify(body, "-1", [leaf({6: 1})], cuts) == "cuts[0] is invalid: its multipliers prove the side -1.5, not -1.0"
    )


def test_a_mixed_integer_rounding_cut(verify):
    body, cuts = "x + 2 y\nst\n x + y >= 1.5", [cut({0: 1, 1: 2}, "2", {2: -1}, complemented=[])]
    assert verify(body + "\ngeneral\n x", "2", [leaf({3: 1})], cuts) == "bound"
    assert verify(body, "2", [leaf({3: 1})], cuts).startswith("cuts[0] is invalid")


@pytest.mark.parametrize("variable", [0, 2, 3, 2**31 - 1])
def test_a_cut_can_use_only_rows_and_earlier_cuts(variable, verify):
    assert "belongs to no row" in verify("x\nst\n x >= 1", "5", [leaf({})], [cut({0: 1}, "5", {variable: 1})])


def test_the_denominators_of_cuts_are_limited(verify):
    cuts = [cut({0: 1}, f"-1/{prime**40}", {}) for prime in (7, 11, 13)]
    assert "more than 256 bits" in verify("x\nst\n x >= 1", "0", [leaf({})], cuts)


def test_an_indicator_row_counts_only_where_it_is_switched_on(verify):
    body, branch = "x + 3 b\nst\n b = 0 -> x >= 2\nbinary\n b", {"rule": "integer", "column": 0, "at": 0}
    assert verify(body, "2", [branch, leaf({2: 1}), leaf({})]) == "bound"
    assert "a lower bound on row" in verify(body, "2", [leaf({2: 1})])
    assert verify(body, "2", [branch, leaf({2: 1}), leaf({2: 1})]).startswith("tree[2] fails")


def test_a_semi_continuous_column_may_be_zero(verify):
    body = "x\nst\n x >= 1\nbounds\n 2 <= x <= 5\nsemi-continuous\n x"
    assert "misses the claimed" in verify(body, "2", [leaf({})])
    assert verify(body, "2", [{"rule": "semi", "column": 0}, leaf({1: 1}, rule="infeasible"), leaf({})]) == "bound"


@pytest.mark.parametrize(
    "branch",
    [
        {"rule": "integer", "column": 0, "at": 0},
        {"rule": "integer", "column": 9, "at": 0},
        {"rule": "semi", "column": 0},
        {"rule": "sos", "set": 0, "at": 0},
    ],
)
def test_a_branch_that_the_model_does_not_allow(branch, verify):
    assert verify("x\nst\n x >= 0.5", "0", [branch, leaf({}), leaf({})]).startswith("tree[0] fails: it branches on")


def test_infeasibility_needs_a_strict_contradiction(verify):
    tree = [leaf({1: 1, 2: -1}, rule="infeasible")]
    assert verify("x\nst\n x >= 1\n x <= 0.999999999999999999999", None, tree) == "infeasible"
    assert "no contradiction" in verify("x\nst\n x >= 1\n x <= 1", None, tree)
    assert "a branch is missing" in verify("x\nst\n x >= 1", None, [])


def test_a_deep_tree_with_huge_numbers(verify):
    tree = [{"rule": "integer", "column": 0, "at": 10**400}] * 3000 + [leaf({})] * 3001
    assert verify("x\nst\ngeneral\n x", "0", tree) == "bound"
    assert "misses the claimed 1e+4000" in verify("x\nst\ngeneral\n x", str(10**4000), tree)


def test_a_model_with_endless_decimals_is_refused(verify):
    with pytest.raises(InputError, match="more than 400 decimal places"):
        verify(f"x\nst\n 0.{'3' * 500} x >= 1", "0", [leaf({})])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"20"', '"1e999999999"', "claim.bound must be a string such as"),
        ('"20"', '"20/0"', "claim.bound must be a string such as"),
        ('"20"', "20", "claim.bound must be a string such as"),
        ('"20"', '"20", "bound": "19"', "has a field twice"),
        ('"optimal"', '["optimal"]', "whose kind is one of"),
        ('"solution"', '"answer"', "exactly the fields"),
        ('"version": 1', '"version": 2', "version is not 1"),
        ('"version": 1', '"version": true', "version is not 1"),
        ("mipagent-certificate", "other", 'lacks "format"'),
        ("[4]", "[1e999999999]", "is not an integer"),
        ("[4]", "[NaN]", "is not an integer"),
        ("[4]", "[true]", "must hold only integers"),
        ("[4]", "[4, 4]", "as many numerators as indices"),
        pytest.param("[4]", f"[{'9' * 10**6}]", "more than 4300 digits", id="long"),
        pytest.param("[4]", "[" * 10**6, "nested more deeply", id="deep"),
        ("[3]", "[-1]", r"tree\[2\].multipliers.indices must be from 0"),
        ("[3]", f"[{2**64}]", "must be from 0"),
        ("[3]", "[3, 3]", "has an index twice"),
        ('"denominator": 6', '"denominator": -6', "must be a positive integer"),
        ('"denominator": 6', '"denominator": 0', "must be a positive integer"),
        ('"column": 1', '"column": -1', "must be from 0"),
        ('"at": 1', '"at": "1"', "must be an integer"),
        ('"cuts": []', '"cuts": {}', "must be a list"),
        ('"cuts": []', '"cuts": [null]', r"cuts\[0\] must be an object"),
        ("  ]\n}", "", "not JSON"),
    ],
)
def test_a_malformed_file_is_refused(old, new, cause, write):
    with pytest.raises(InputError, match=cause):
        verify_certificate(MODEL, write("proof.json", PROOF.read_text().replace(old, new)))


def test_the_float_of_a_bound_is_on_the_safe_side():
    for bound in (Fraction(1, 10), Fraction(-1, 3), Fraction(10**400), Fraction(-(10**400)), Fraction(1, 10**400)):
        lower, upper = (Claim("bound", bound, maximize).safe_bound for maximize in (False, True))
        assert lower < bound < upper == math.nextafter(lower, math.inf)
    assert Claim("optimal", Fraction(3), True).safe_bound == 3


def test_the_command(write, capsys):
    def command(*arguments):
        return run(["verify", str(MODEL), *map(str, arguments)], 0.0, None), "".join(capsys.readouterr())

    assert command("--certificate", PROOF) == (0, "certified optimal, objective 20\n")
    weaker = write("weaker.json", PROOF.read_text().replace('"optimal"', '"bound"').replace('"20"', '"41/2"'))
    assert command("--certificate", weaker) == (0, "certified bound: every solution has objective <= 20.5\n")
    status, text = command("--certificate", weaker, "--json")
    assert json.loads(text) == {"valid": True, "kind": "bound", "bound": 20.5, "exact_bound": "41/2", "reason": None}
    status, text = command("--certificate", write("wrong.json", PROOF.read_text().replace("max", "min")), "--json")
    assert (status, json.loads(text)["valid"]) == (1, False)
    assert "another model" in json.loads(text)["reason"]
    for bad in (
        [],
        ["--certificate", MODEL],
        [PROOF, "--certificate", PROOF],
        ["--certificate", PROOF, "--tolerance", 1],
    ):
        status, text = command(*bad)
        assert (status, text.count("\n")) == (2, 1)


def test_the_check_loads_no_solver():
    code = "import sys, mipverify.certificate; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"scipy", "numba", "highspy", "pyscipopt", "ortools", "mipagent"} & set(loaded.split())
