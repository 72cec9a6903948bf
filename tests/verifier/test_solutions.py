import subprocess
from dataclasses import replace

import numpy as np
import pulp
import pytest

from mipverify import InputError, Solution, assign, format_solution, read_model, read_solution, verify
from tests.verifier.support import SAMPLES, quiet_highs

DEPOT = SAMPLES / "depot.mps"
PLAN = "trucks 1\nbulk 7\nparcels 5\n"
KNAPSACK = "max\n o: 3 a + 2 b + c\nst\n r: 2 a + 2 b + 3 c <= 4.5\nbinary\n a b c\nend\n"


@pytest.mark.parametrize("style", ["miplib", "scip", "cbc", "gurobi", "highs", "cplex"])
@pytest.mark.parametrize("windows", [False, True])
def test_each_format(write, style, windows):
    text = (SAMPLES / f"{style}.sol").read_text()
    path = write("s", "\ufeff" + text.replace("\n", "\r\n") if windows else text)
    solution = read_solution(path)
    assert (solution.objective, solution.sparse) == (125.5, style in ("miplib", "scip", "cbc"))
    assert assign(read_model(DEPOT), solution).x.tolist() == [1, 0, 7, 5, 0]
    assert verify(DEPOT, path, exact=True).feasible


@pytest.mark.parametrize("style", [0, 4], ids=["raw", "sparse"])
def test_what_highs_writes(write, tmp_path, style):
    highs, path = quiet_highs(), write("m.lp", KNAPSACK)
    highs.readModel(str(path))
    highs.run()
    highs.writeSolution(str(tmp_path / "s.sol"), style)
    verdict = verify(path, tmp_path / "s.sol")
    assert (verdict.feasible, verdict.objective) == (True, 5)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("printing", ["normal", "all"])
def test_what_cbc_writes(write, tmp_path, printing):
    path, out = write("m.lp", KNAPSACK), tmp_path / "s.sol"
    command = [pulp.PULP_CBC_CMD().path, path, "solve", "printingOptions", printing, "solution", out]
    subprocess.run(command, check=True, capture_output=True)
    verdict = verify(path, out)
    assert (verdict.feasible, verdict.objective) == (True, 5)


def test_a_bare_list_and_open_values_are_partial(write):
    assert read_solution(write("s", "a 1\nb unknown\n")) == Solution({"a": 1}, None, sparse=False)


def test_open_values_under_scips_header_are_not_zeros(write):
    assert not read_solution(write("s", "objective value: 3\na 1\nb unknown\n")).sparse


def test_assign_reports_given_and_unknown_names():
    assignment = assign(read_model(DEPOT), Solution({"late": 0, "ghost": 1, "bulk": 4}, None, sparse=False))
    assert (assignment.x.tolist(), assignment.given.tolist()) == ([0, 0, 4, 0, 0], [0, 1, 1, 0, 0])
    assert assignment.unknown == ("ghost",)


def test_awkward_names_and_all_digits_survive_a_round_trip(write):
    model = replace(read_model(DEPOT), column_names=["two  words", "#1", "x 1.0", "größe\u00a0", "f(a)"])
    x = np.array([1, 1e-300, 0.1 + 0.2, -1 / 3, 1e22])
    assignment = assign(model, read_solution(write("s", format_solution(model, x))))
    assert assignment.x.tolist() == x.tolist()


def test_format_is_miplibs():
    text = format_solution(read_model(DEPOT), np.array([1, 0, 7, 5, -0.0]))
    assert text == (SAMPLES / "miplib.sol").read_text()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a 1\nb nan", "line 2: NaN"),
        ("a 1\nb -inf", "line 2: the value is infinite"),
        ("a 1\nb 1,5", "line 2: expected a number"),
        ("a 1\nb", "line 2: expected a name and a value"),
        ("a 1\na 2", "line 2: 'a' has two different values"),
        ("=obj= 1\n=obj= 2", "line 2: .* second objective"),
        ("=infeas=", "no solution"),
        ("solution status: infeasible\nno solution available", "no solution"),
        ("# nothing", "no solution"),
        ("Model status\nInfeasible\n\n# Primal solution values\nNone", "no primal solution"),
        ("Model status\nOptimal\n# Columns 2\na 1", "line 4: the file is cut off"),
        ("<?xml version='1.0'?>\n<CPLEXSolution>", "line 2: the XML is cut off"),
        ("<?xml version='1.0'?><!DOCTYPE a [<!ENTITY b 'c'>]><a/>", "document type"),
    ],
)
def test_refusals(write, text, message):
    with pytest.raises(InputError, match=message):
        read_solution(write("s", text))


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        (PLAN, []),
        (PLAN + "ghost 0", ["unknown name"]),
        (PLAN + "slack nan", ["not finite"]),
        (PLAN + "=obj= 125.501", ["objective"]),
        (PLAN + "=obj= 126", ["objective"]),
        (PLAN + "=obj= nan", ["objective"]),
        ("trucks 1\nbulk 7.123456789\nparcels 5.123456789\n=obj= 126.302", []),
        ("trucks 1\nbulk 7.123456789\nparcels 5.123456789\n=obj= 126.30200", ["objective"]),
    ],
)
def test_verify_also_judges_names_and_the_stated_objective(write, text, kinds, exact):
    verdict = verify(DEPOT, write("s", text), exact=exact)
    assert ([each.kind for each in verdict.violations], verdict.feasible) == (kinds, not kinds)


def test_exact_verification_uses_decimals_and_no_tolerance(write):
    model = write("m.lp", "min x\nst\n 0.1 x + 0.2 y = 0.3\nend")
    assert verify(model, write("s", "x 1\ny 1"), exact=True).feasible
    near = write("s", "x 1.00000000000000000001\ny 1")
    assert verify(model, near).feasible
    assert verify(model, near, exact=True).violations[0].amount == 1e-21
