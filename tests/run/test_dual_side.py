"""The bound, its certificate and an infeasibility's explanation, through the command."""

import json
import subprocess
import sys

import pytest

from instances.catalog import generate
from mipagent.mps_writer import write_mps
from mipagent.problem.reformulate import reformulate
from mipagent.solvers.gurobi_licence import gurobi_takes
from mipverify import read_model

KNAPSACK = """Maximize
 value: 5 a + 4 b + 3 c + 0.1 d + 10
Subject To
 weight: 2 a + 3 b + c + 0.3 d <= 4.5
Bounds
 d <= 1
Binary
 a b c
End
"""
CLASH = """Minimize
 cost: x + y + z
Subject To
 enough: x + y >= 3
 spare: y + z <= 9
 little: x + y <= 2
General
 x y z
End
"""


def _mipagent(*arguments):
    return subprocess.run([sys.executable, "-m", "mipagent", *map(str, arguments)], capture_output=True, text=True)


def _verified(run):
    (model,) = (run.folder / "model").iterdir()
    return json.loads(_mipagent("verify", model, "--certificate", run.folder / "certificate.json", "--json").stdout)


@pytest.fixture(scope="module")
def batching(tmp_path_factory):
    path = tmp_path_factory.mktemp("blocks") / "batching.mps"
    write_mps(generate("batching", "medium", 0), path)
    return path


def test_a_run_that_is_asked_for_a_certificate_waits_for_it(solve):
    run = solve(KNAPSACK, "--certify")
    stated = [run.result[name] for name in ("status", "certified", "bound_evidence", "stop_reason")]
    assert stated == ["optimal", "optimal", "certified", "proof"]
    assert run.result["certified_bound"] == pytest.approx(18.1)
    assert (_verified(run)["valid"], _verified(run)["kind"]) == (True, "optimal")


def test_without_certify_a_bound_is_only_numerical_and_names_its_derivation(solve):
    result = solve(KNAPSACK, "--focus", "dual").result
    assert (result["status"], result["bound_evidence"], result["certified"]) == ("optimal", "numerical", None)
    assert result["bound_source"] and result["bound_derivation"]


def test_an_infeasible_model_gets_a_certificate_a_conflict_and_the_least_violating_point(solve):
    run = solve(CLASH, "--certify")
    assert (run.result["status"], run.result["certified"]) == ("infeasible", "infeasible")
    assert _verified(run)["kind"] == "infeasible"
    assert run.result["conflict"]["rows"] == ["enough", "little"]
    assert (run.folder / run.result["conflict"]["point"]).exists() and not (run.folder / "best.sol").exists()


def test_an_unbounded_model_says_why_it_has_no_certificate(solve):
    result = solve("Minimize\n cost: - x\nSubject To\n r: x - y <= 1\nGeneral\n x y\nEnd\n", "--certify").result
    assert (result["status"], result["certified"]) == ("unbounded", None)
    assert "unbounded" in result["certified_note"]


def test_an_early_stop_waits_for_a_first_certificate_and_a_resumed_run_never_weakens_it(solve, hard_model):
    run = solve(hard_model, "--certify", "--gap", "0.99")
    assert (run.result["stop_reason"], run.result["certified"]) == ("gap", "bound")
    first = run.result["certified_bound"]
    assert _mipagent("resume", run.folder, "--budget", "2s").returncode == 0
    assert first <= run.result["certified_bound"] == _verified(run)["bound"] <= run.result["dual_bound"]
    assert not list(run.folder.glob(".*"))


def test_detected_blocks_close_a_gap_that_the_trees_leave_open(solve, batching):
    result = solve(batching, "--focus", "dual", "--gap", "0.6", budget="120s").result
    assert (result["stop_reason"], result["bound_source"].partition(":")[0]) == ("gap", "blocks")
    assert "20 blocks and " in result["bound_derivation"]


def test_a_dec_file_names_the_blocks(solve, batching, tmp_path):
    blocks = (
        f"BLOCK {batch}\nroom[batch{batch}]\n" + "".join(f"lasts[batch{batch},job{job}]\n" for job in range(1, 41))
        for batch in range(1, 21)
    )
    (tmp_path / "ovens.dec").write_text("NBLOCKS\n20\n" + "".join(blocks))
    run = solve(batching, "--focus", "dual", "--gap", "0.6", "--dec", tmp_path / "ovens.dec", budget="60s")
    assert "given-blocks" in {event["source"] for event in run.events("bound")}


def test_a_dec_file_for_another_model_is_refused_before_there_is_a_run(solve, tmp_path):
    (tmp_path / "other.dec").write_text("BLOCK 1\nvolume\n")
    run = solve(KNAPSACK, "--dec", tmp_path / "other.dec")
    assert (run.status, run.folder.exists()) == (2, False)
    assert "has no row 'volume'" in run.stderr


def test_gurobi_joins_a_run_where_it_is_licensed(solve, batching, monkeypatch):
    monkeypatch.delenv("MIPAGENT_GUROBI")
    if not gurobi_takes(reformulate(read_model(batching)).problem):
        pytest.skip("Gurobi has no usable licence")
    run = solve(batching, budget="3s")
    outcomes = {event["outcome"] for event in run.events("trial") if event["arm"] == "gurobi-tree"}
    assert outcomes and "error" not in outcomes
