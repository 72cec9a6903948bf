"""Whole runs, with real workers, sandboxes and client."""

import json
import subprocess
import sys
from dataclasses import replace

import psutil
import pytest
from click.testing import CliRunner

from instances.catalog import generate
from mipagent.casebook.case import closest, features
from mipagent.casebook.store import load_cases
from mipagent.cli import bench, casebook, inspect, log, solve
from mipagent.llm.record import NEXT_PROMPT
from mipagent.sandbox import confine
from mipverify import InputError, read_model, verify

from .support import BY_JOBS, IN_BLOCKS, IN_TURN, KEY, OVERLOADED, answer, refusal, reply

sandboxed = pytest.mark.skipif(not confine.available(), reason="this machine has no Landlock or no seccomp")
WIDE = answer(None, "neighborhood", selection=BY_JOBS, size=0.95, solver="highs")


def said(text):
    return lambda event: text in event.get("text", "")


def last_message(request):
    return request["messages"][-1]["content"]


def operator(folder, name, code):
    (folder / f"{name}.py").write_text(code)
    return folder / f"{name}.py"


@sandboxed
def test_questions_repairs_and_a_second_hypothesis_lead_to_the_optimum_and_replay(server, run, tmp_path, model_path):
    question = json.dumps({"questions": [{"about": "rows", "match": "load(2)"}], "hypothesis": None})
    texts = [question, answer("def construction(model, trial): return 1 / 0"), answer(OVERLOADED, trials=1)]
    server.script = [reply(text) for text in (*texts, answer(IN_BLOCKS, trials=1))]
    server.script += [reply('{"hypo', "length"), reply(None), reply(WIDE)]
    (tmp_path / "notes").write_text("Jobs cost $5.")
    live = run(llm=("one", "two"), notes=tmp_path / "notes", target=30)

    prompts = [last_message(request) for request in server.requests]
    expected = [
        "Jobs cost $5.",
        "load(2)#7: ",
        "ZeroDivisionError",
        "load(1) (#6) too high",
        "incumbent: -14",
    ]
    for prompt, text in zip(prompts, [*expected, "cut off", "no JSON object"], strict=False):
        assert text in prompt
    assert "withdrawn: true" in prompts[4]
    assert [request["model"] for request in server.requests[:7]] == ["one"] * 4 + ["two"] * 3
    found = [(event["arm"], event["objective"]) for event in live.of("incumbent")]
    assert (found[0], found[-1][1]) == (("llm-an-idea-3", 14), 30)
    assert verify(model_path, live.folder / "best.sol").feasible
    result = json.loads((live.folder / "result.json").read_text())
    assert (result["llm"]["calls"], result["llm"]["tokens"]) == (7, 700)
    assert f"one, two at 127.0.0.1:{server.server_port}" in live.said[0]
    assert not any(KEY.encode() in file.read_bytes() for file in live.folder.rglob("*") if file.is_file())
    assert not (live.folder / "scratch").exists()

    asked = len(server.requests)
    again = run(out="again", llm=(f"replay:{live.folder}",), target=30)
    assert [event["arm"] for event in again.of("proposal")] == [event["arm"] for event in live.of("proposal")]
    assert (again.result.objective, len(server.requests)) == (30, asked)


@sandboxed
def test_repairs_are_bounded_and_a_replay_leaves_the_next_prompt(run, tmp_path):
    (tmp_path / "answers").mkdir()
    for number in range(3):
        (tmp_path / "answers" / f"{number}.json").write_text(answer("def construction(model, trial): oops"))
    ended = run(said("no answer is left"), llm=(f"replay:{tmp_path / 'answers'}",))
    assert [event["reason"] for event in ended.of("llm_asked")] == ["start", "repair", "repair", "stall"]
    assert "NameError" in (ended.folder / NEXT_PROMPT).read_text()


def test_a_wrong_key_is_reported_and_inspect_shows_what_was_sent(server, run, model_path, idle_skills):
    server.script = [refusal(401, KEY)]
    run(said("the server refuses the key"), llm=("one",))
    arguments = [str(model_path), "--prompt", "--json", f"--skills={idle_skills}"]
    shown = json.loads(CliRunner().invoke(inspect.command, arguments).output)["messages"]
    (request,) = server.requests
    assert shown[0] == request["messages"][0]
    assert shown[1]["content"].partition("search:")[0] == last_message(request).partition("search:")[0]


def test_the_search_goes_on_while_the_server_is_silent_and_leaves_no_process(server, run):
    meanwhile = []

    def until(event):
        meanwhile.extend([event] * (event["event"] == "trial" and bool(server.requests)))
        return len(meanwhile) > 20

    assert run(until, llm=("one",)).result.llm.calls == 0
    assert psutil.Process().children() == []


def test_without_a_sandbox_only_selections_and_the_users_files_run(server, run, tmp_path, monkeypatch):
    monkeypatch.setattr(confine, "available", lambda: False)
    server.script = [reply(answer(IN_TURN)), reply(WIDE)]
    ended = run(llm=("one",), operators=(operator(tmp_path, "blocks", IN_BLOCKS),), target=30)
    assert "def neighborhood" not in server.requests[0]["messages"][0]["content"]
    assert "code cannot run" in last_message(server.requests[1])
    assert {event["arm"] for event in ended.of("incumbent")} == {"user-blocks", "llm-an-idea"}


@sandboxed
def test_code_that_ignores_its_alarm_is_killed_with_its_sandbox(run, tmp_path):
    code = "import signal\nHYPOTHESIS = {'seconds': 0.01}\ndef construction(model, trial):\n"
    code += "    signal.signal(signal.SIGALRM, signal.SIG_IGN)\n    while True: pass\n"
    guests = set()

    def note_guests(self, now):
        guests.update(psutil.Process().children(recursive=True))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("mipagent.run.advice.Advice.turn", note_guests)
        ended = run(said("withdrawn"), operators=(operator(tmp_path, "spin", code),))
    assert ended.of("withdrawn")[0]["outcome"] == "timeout"
    alive = psutil.wait_procs(guests, timeout=0.5)[1]
    assert len(guests) >= 3 and all(each.status() == psutil.STATUS_ZOMBIE for each in alive)


def test_a_run_is_told_by_log_and_becomes_a_case_only_when_asked(run, tmp_path, model_path):
    files = operator(tmp_path, "blocks", f'"""Fill up."""{IN_BLOCKS}'), operator(tmp_path, "pile", OVERLOADED)
    seen = set()
    ended = run(lambda event: seen.add(event["event"]) or {"withdrawn", "incumbent"} <= seen, operators=files)
    told = CliRunner().invoke(log.command, [str(ended.folder)]).output
    assert "user-blocks (user): 1 improvement," in told and "fault    1 rows are violated: load(1)" in told
    record = json.loads(CliRunner().invoke(log.command, [str(ended.folder), "--json"]).output)
    assert (record["result"]["objective"], record["hypotheses"][0]["stated"]["action"]) == (14, "Fill up.")

    assert not (tmp_path / "cases").exists()
    assert CliRunner().invoke(casebook.command, ["add", str(ended.folder)]).exit_code == 0
    assert isinstance(CliRunner().invoke(casebook.command, ["add", str(ended.folder)]).exception, InputError)
    case = load_cases()[(tmp_path / "cases" / "jobs.yaml").resolve()]
    assert ([each["arm"] for each in case.worked], [each["arm"] for each in case.failed]) == (
        ["user-blocks"],
        ["user-pile"],
    )
    other = replace(case, name="other", features=features(generate("lot-sizing", "small", 0)))
    assert closest([other, case], features(read_model(model_path)), 1) == [case]
    assert closest([case, other], features(generate("lot-sizing", "medium", 1)), 1) == [other]
    prompts = (
        CliRunner().invoke(inspect.command, [str(model_path), "--prompt", flag]) for flag in ("--cases", "--no-cases")
    )
    assert ["Fill up." in prompt.output for prompt in prompts] == [True, False]


def test_a_key_alone_sends_nothing_and_imports_nothing(server, model_path, idle_skills, tmp_path):
    arguments = [
        "solve",
        model_path,
        "--budget=1s",
        f"--out={tmp_path / 'run'}",
        f"--skills={idle_skills}",
        "--threads=1",
    ]
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "mipagent", *arguments], capture_output=True, text=True
    )
    assert (tmp_path / "run" / "result.json").exists() and "mipagent.run.loop" in done.stderr
    assert not [
        name for name in ("mipagent.llm", "mipagent.proposals", "mipagent.sandbox", "openai") if name in done.stderr
    ]
    assert server.requests == []


def test_only_the_bench_arm_with_the_llm_asks_one(model_path, tmp_path, monkeypatch):
    commands = []
    monkeypatch.setattr("mipagent.bench.agent.run_confined", lambda arguments, *_: commands.append(arguments))
    monkeypatch.setenv("MIPAGENT_LLM", f"replay:{tmp_path}/{{model}}")
    (tmp_path / "jobs").mkdir()
    done = CliRunner().invoke(bench.command, [str(model_path), "--arms=agent,agent-llm", f"--out={tmp_path / 'out'}"])
    assert done.exit_code == 0
    given = [solve.command.make_context("solve", each[each.index("solve") + 1 :]).params for each in commands]
    assert [(each["llm"], each["cases"]) for each in given] == [
        ((), False),
        ((f"replay:{tmp_path}/jobs",), False),
    ]
