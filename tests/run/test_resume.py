import json
import random
import resource
import shutil
import subprocess

import pytest

from experiments.logs import kills
from mipagent.ledger import LEDGER, locked, read_events
from mipagent.sandbox import confine
from mipverify import verify


@pytest.fixture
def resume(cli):
    return lambda folder, *options, budget="1s", **settings: cli(
        "resume", folder, "--budget", budget, *options, folder=folder, **settings
    )


def cut(run, keep):
    """Leave the folder as a kill does, with the events that `keep` accepts and half of another."""
    lines = [json.dumps(event) + "\n" for event in read_events(run / LEDGER) if keep(event)]
    (run / LEDGER).write_text("".join(lines) + '{"event": "tri')
    (run / "result.json").unlink()


def new_events(run, kind):
    since = run.events("resumed")[-1]["time"]
    return [event for event in run.events(kind) if event["time"] >= since]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_finished_run_goes_on_from_its_own_copy_with_all_it_had(resume, hard_run, hard_model):
    before, manifest = kills.kept(hard_model, hard_run), (hard_run / "manifest.json").read_bytes()
    first = json.loads((hard_run / "result.json").read_text())
    run = resume(hard_run, "--json", budget="2s")
    kills.assert_nothing_lost(before, kills.kept(hard_model, hard_run))
    assert json.loads(run.stdout) == {**run.result, "folder": str(hard_run)}
    assert run.events("resumed")[0]["objective"] == first["objective"]
    assert all(event["objective"] < first["objective"] for event in new_events(run, "incumbent"))
    assert new_events(run, "bound")[0]["bound"] == first["dual_bound"]
    assert "structure" in {event["arm"] for event in new_events(run, "trial")}
    assert run.result["seconds"] >= first["seconds"] + 2
    assert (hard_run / "manifest.json").read_bytes() == manifest


def test_a_run_killed_at_random_moments_resumes_with_nothing_lost(hard_model, tmp_path):
    rng, run = random.Random(0), tmp_path / "run"
    kills.kill(kills.command("solve", hard_model, "--out", run), run / LEDGER, rng.uniform(0, 0.02))
    for _ in range(3):
        before = kills.kept(hard_model, run)
        kills.kill(kills.command("resume", run), run / LEDGER, rng.uniform(0, 1.2))
        kills.assert_nothing_lost(before, kills.kept(hard_model, run))
    kills.assert_resumes(hard_model, run)


def test_a_run_of_format_1_that_was_killed_before_logging_its_solution_recovers_it(resume, old_run):
    cut(old_run, lambda event: event["time"] < 0.6)
    (old_run / "scratch").mkdir()
    (old_run / ".99.best.sol").write_text("=obj")
    run = resume(old_run, budget="30s")
    assert [(event["arm"], event["objective"]) for event in run.events("incumbent")] == [("recovered", 16)]
    assert run.result["status"] == "optimal"
    assert {path.name for path in old_run.iterdir()} == {"model", "best.sol", "manifest.json", "result.json", LEDGER}


def test_a_proved_run_is_left_as_it_is_unless_a_certificate_is_wanted(resume, old_run):
    ledger = (old_run / LEDGER).read_bytes()
    run = resume(old_run)
    assert (run.status, "nothing is left" in run.stderr, (old_run / LEDGER).read_bytes()) == (0, True, ledger)
    run = resume(old_run, "--certify", budget="30s")
    assert run.events("resumed")[0]["settings"]["certify"]
    assert (run.result["status"], run.result["objective"], len(run.events("incumbent"))) == ("optimal", 16, 1)


def test_a_run_killed_before_its_manifest_is_frozen_from_the_unchanged_original(solve, resume, hard_model, tmp_path):
    model = shutil.copy(hard_model, tmp_path / "own.mps")
    folder = solve(model, "--seed", 7, "--focus", "primal", "--target", 1e12).folder
    cut(folder, lambda event: event["event"] in ("start", "frozen"))
    for name in ("manifest.json", "best.sol"):
        (folder / name).unlink()
    (folder / "model" / "own.mps").rename(folder / "model" / ".1.own.mps")
    twin = shutil.copytree(folder, tmp_path / "twin")
    assert resume(folder, budget="30s").result["stop_reason"] == "target"
    manifest = json.loads((folder / "manifest.json").read_text())
    assert (manifest["seed"], manifest["limits"]["focus"]) == (7, "primal")
    assert resume(folder).result["stop_reason"] == "budget"
    model.write_text("changed")
    assert "gone or has changed" in resume(twin).stderr


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("model/knapsack.lp", "Maximize\n a\nSubject To\n a <= 1\nEnd\n", "hash has changed"),
        ("best.sol", "a 1\nb 1\nc 1\n", "fails its check"),
        ("manifest.json", "{", "damaged"),
        (LEDGER, '{"event": "start", "format": 1, "time": 0}\nnonsense\n{}\n', "line 2 is damaged"),
        (LEDGER, '{"event": "start", "format": 2, "time": 0}\n', "format is 2"),
        (LEDGER, "", "nothing to resume"),
    ],
)
def test_a_damaged_run_is_refused_in_one_line_and_left_alone(resume, old_run, file, text, cause):
    (old_run / file).write_text(text)
    before, run = contents(old_run), resume(old_run)
    assert (run.status, cause in run.stderr.splitlines()[-1], contents(old_run)) == (2, True, before)


def test_a_second_writer_is_turned_away(resume, hard_run):
    before = contents(hard_run)
    with locked(hard_run / LEDGER):
        run = resume(hard_run)
    assert (run.status, "another process" in run.stderr, contents(hard_run)) == (2, True, before)


def test_of_two_at_once_one_goes_on(hard_run, hard_model):
    command = kills.command("resume", hard_run, "--budget", "60s")
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **quiet) as one, subprocess.Popen(command, **quiet) as other:
        refused = [b"another process" in process.stderr.readline() for process in (one, other)]
        (other if refused[0] else one).terminate()
    assert sorted(refused) == [False, True]
    assert kills.kept(hard_model, hard_run).solution < float("inf")


def test_a_ledger_that_cannot_grow_is_a_clear_error_and_leaves_all_whole(resume, old_run):
    cut(old_run, lambda event: event["time"] < 0.6)
    limit = (old_run / LEDGER).stat().st_size + 500
    run = resume(old_run, budget="30s", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    assert (run.status, "best.sol is whole" in run.stderr, "Traceback" in run.stderr) == (2, True, False)
    assert (old_run / LEDGER).read_bytes().endswith(b"}\n")
    assert verify(old_run / "model" / "knapsack.lp", old_run / "best.sol").objective == 16


@pytest.mark.skipif(not confine.available(), reason="kept operators run only in the sandbox")
def test_operators_come_back_but_not_the_withdrawn_and_no_llm_is_asked(solve, resume, hard_model, tmp_path, add_events):
    for name, body in (("quiet", "return None"), ("broken", "oops")):
        (tmp_path / f"{name}.py").write_text(f"def construction(model, trial):\n    {body}\n")
    (tmp_path / "answers").mkdir()
    given = ("--operator", tmp_path / "quiet.py", "--operator", tmp_path / "broken.py")
    first = solve(hard_model, *given, "--llm", f"replay:{tmp_path / 'answers'}", "--target", 1e12)
    add_events(first.folder, {"event": "withdrawn", "arm": "user-broken", "outcome": "error", "note": ""})
    cut(first.folder, lambda event: event["event"] != "trial")
    (tmp_path / "quiet.py").unlink()
    (tmp_path / "broken.py").write_text("def construction(model, trial):\n    return None  # mended\n")
    code = (first.folder / "operators" / "user-broken.py").read_text()
    run = resume(first.folder, "--operator", tmp_path / "broken.py", "--target", 0, budget="3s")
    tried = {event["arm"] for event in new_events(run, "trial")}
    assert {"user-quiet", "user-broken-2"} <= tried and "user-broken" not in tried
    assert (first.folder / "operators" / "user-broken.py").read_text() == code
    assert new_events(run, "llm_asked") == [] and "LLM" not in run.stderr


@pytest.mark.skipif(not confine.available(), reason="kept operators run only in the sandbox")
def test_a_kept_operator_works_without_being_named_again(solve, resume, hard_model, tmp_path):
    (tmp_path / "quiet.py").write_text("def construction(model, trial):\n    return None\n")
    first = solve(hard_model, "--operator", tmp_path / "quiet.py", "--target", 1e12)
    cut(first.folder, lambda event: event["event"] != "trial")
    run = resume(first.folder, "--target", 0, budget="3s")
    assert {event["outcome"] for event in new_events(run, "trial") if event["arm"] == "user-quiet"} == {
        "no_improvement"
    }


def test_an_infeasible_run_that_has_no_conflict_yet_gets_one(solve, resume):
    first = solve("Minimize\n cost: x\nSubject To\n many: x + y >= 3\n few: x + y <= 2\nGeneral\n x y\nEnd\n")
    cut(first.folder, lambda event: event["event"] != "conflict")
    result = resume(first.folder, budget="30s").result
    assert (result["status"], result["conflict"]["rows"]) == ("infeasible", ["many", "few"])
