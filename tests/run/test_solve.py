import hashlib
import json
import subprocess
import sys

import numpy as np
import pytest

from mipverify import read_model, read_solution, verify

KNAPSACK = "Maximize\n 5 a + 4 b + 3 c + 7\nSubject To\n weight: 2 a + 3 b + c <= 5\nBinary\n a b c\nEnd\n"


def test_a_run_folder_holds_the_model_a_verified_solution_and_the_story(solve):
    run = solve(KNAPSACK, "--json", "--seed", 3)
    printed, manifest = json.loads(run.stdout), json.loads((run.folder / "manifest.json").read_text())
    headline = [printed[key] for key in ("status", "objective", "dual_bound", "gap", "bound_evidence", "stop_reason")]
    assert headline == ["optimal", 16, 16, 0, "numerical", "proof"]
    assert printed == {**run.result, "folder": str(run.folder)}
    assert (run.folder / manifest["model"]["file"]).read_text() == KNAPSACK
    assert manifest["model"]["sha256"] == hashlib.sha256(KNAPSACK.encode()).hexdigest()
    assert (manifest["model"]["sense"], manifest["seed"], manifest["skill"]["version"]) == (
        "maximize",
        3,
        "v0",
    )
    assert verify(run.folder / manifest["model"]["file"], run.folder / "best.sol").objective == 16
    assert {trial["arm"] for trial in run.events("trial")} == {stated["arm"] for stated in run.events("hypothesis")}
    assert "planner built-in; skill v0" in run.stderr


def test_a_hard_model_uses_its_budget_with_no_failed_trial(solve, hard_model):
    run = solve(hard_model, budget="5s")
    objectives = [event["objective"] for event in run.events("incumbent")]
    assert (run.status, run.result["status"], run.result["stop_reason"]) == (0, "feasible", "budget")
    assert objectives == sorted(set(objectives), reverse=True)
    assert run.result["dual_bound"] < objectives[-1] == verify(hard_model, run.folder / "best.sol").objective
    assert [trial for trial in run.events("trial") if trial["outcome"] in ("error", "invalid")] == []


@pytest.mark.parametrize(("option", "value"), [("gap", 0.9), ("target", 1e12), ("stall", "10ms")])
def test_an_early_stop_is_feasible_and_not_optimal(solve, hard_model, option, value):
    result = solve(hard_model, f"--{option}", value).result
    assert (result["status"], result["stop_reason"]) == ("feasible", option)


def test_one_thread_runs_one_trial_at_a_time(solve, hard_model):
    run = solve(hard_model, "--threads", 1, budget="2s")
    assert 0 < sum(trial["seconds"] for trial in run.events("trial")) <= run.result["seconds"]


def test_no_solution_is_exit_status_1(solve):
    """A market split model (Cornuejols and Dawande, 1999) of a size that no solver settles."""
    weights = np.random.default_rng(0).integers(1, 1000, (8, 70))
    rows = (" + ".join(f"{w} x{j}" for j, w in enumerate(row)) + f" = {row.sum() // 2}" for row in weights)
    names = " ".join(f"x{j}" for j in range(70))
    run = solve("\n ".join(["Minimize\n x0\nSubject To", *rows]) + f"\nBinary\n {names}\nEnd\n", budget="2s")
    assert (run.status, run.result["status"], run.result["objective"], run.result["gap"]) == (1, "unknown", None, None)
    assert not (run.folder / "best.sol").exists()


def test_the_summary_compares_with_the_start_and_the_baseline(solve, tmp_path):
    (tmp_path / "start.sol").write_text("=obj= 10\nc 1\n")
    run = solve(KNAPSACK, "--start", tmp_path / "start.sol", "--baseline")
    assert run.events("incumbent")[0]["arm"] == "start"
    assert "10 (this run's is 37.5% better)" in run.stdout
    assert "highs: 16 (this run's is the same)" in run.stdout


@pytest.mark.parametrize(
    ("damage", "word"), [("partial", "completed"), ("infeasible", "repaired"), ("sibling", "carry over")]
)
def test_an_imperfect_start_leads_to_a_solution_about_as_good(solve, hard_model, tmp_path, damage, word):
    good = solve(hard_model, budget="2s")
    values = read_solution(good.folder / "best.sol").values
    lines = {name: values.get(name, 0) for name in read_model(hard_model).column_names}
    if damage == "partial":
        lines = {name: value for name, value in lines.items() if name.startswith("setup")}
    else:
        lines[next(name for name in values if name.startswith("setup"))] = 0
        lines |= {"retired_item": 1} if damage == "sibling" else {}
    (tmp_path / "start.sol").write_text("".join(f"{name} {value}\n" for name, value in lines.items()))
    run = solve(
        hard_model,
        "--start",
        tmp_path / "start.sol",
        "--threads",
        1,
        "--target",
        1.02 * good.result["objective"],
    )
    assert word in run.stderr
    assert run.events("incumbent")[0]["arm"] == "complete-start"
    assert run.result["stop_reason"] == "target"


def test_a_start_that_uses_up_the_tolerance_refutes_no_bound(solve, tmp_path):
    (tmp_path / "start.sol").write_text("x 0.3333331\n")
    run = solve("Minimize\n 1000 x - 333\nSubject To\n 3 x >= 1\nEnd\n", "--start", tmp_path / "start.sol")
    assert (run.result["status"], run.events("note")) == ("optimal", [])


def test_an_output_folder_that_cannot_be_made_is_an_error(solve, tmp_path):
    (tmp_path / "dangling").symlink_to(tmp_path / "gone")
    run = solve(KNAPSACK, "--out", tmp_path / "dangling")
    assert (run.status, "dangling" in run.stderr) == (2, True)


def test_positional_names_get_a_notice(solve, tmp_path):
    (tmp_path / "start.sol").write_text("x1 1\nx2 0\n")
    run = solve(
        "Maximize\n x1 + x2\nSubject To\n x1 + x2 <= 1\nBinary\n x1 x2\nEnd\n",
        "--start",
        tmp_path / "start.sol",
    )
    assert "only positions" in run.stderr


@pytest.mark.parametrize(
    ("text", "budget", "cause"),
    [
        ("", "5s", "empty"),
        (KNAPSACK[:-12], "5s", "cut off"),
        *((KNAPSACK, b, "duration") for b in ("0", "-3s", "soon", "nan")),
    ],
)
def test_bad_input_is_one_line_and_exit_status_2(solve, text, budget, cause):
    run = solve(text, budget=budget)
    assert (run.status, run.stdout, run.stderr.count("\n"), run.folder.exists()) == (2, "", 1, False)
    assert cause in run.stderr


def test_a_missing_model_is_named(solve, tmp_path):
    run = solve(tmp_path / "absent.mps")
    assert (run.status, run.stderr.count("\n"), "absent.mps" in run.stderr) == (2, 1, True)


def test_an_existing_run_is_never_overwritten(solve):
    first = solve(KNAPSACK)
    before = (first.folder / "trials.jsonl").read_bytes()
    second = solve(KNAPSACK, "--out", first.folder)
    assert (second.status, "never overwritten" in second.stderr) == (2, True)
    assert (first.folder / "trials.jsonl").read_bytes() == before


@pytest.mark.parametrize(
    ("solution", "status", "words"), [("a 1\n", 0, "objective 12"), ("a 1\nb 1\nc 1\n", 1, "row weight: 1")]
)
def test_verify_names_the_worst_violation(tmp_path, solution, status, words):
    (tmp_path / "m.lp").write_text(KNAPSACK)
    (tmp_path / "s.sol").write_text(solution)
    command = [sys.executable, "-m", "mipagent", "verify", "m.lp", "s.sol"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, words in done.stdout) == (status, True)
