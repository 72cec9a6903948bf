import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from mipagent import ledger
from mipagent.cli import log as log_command
from mipagent.ledger import LEDGER, locked, read_events
from mipagent.llm import record
from mipverify import InputError


def log(*arguments, **settings):
    return CliRunner().invoke(log_command.command, list(map(str, arguments)), catch_exceptions=False, **settings)


def test_the_story_opens_with_the_answer_and_stays_short(hard_run):
    text, told = log(hard_run).output, json.loads(log(hard_run, "--json").output)
    marks = ["feasible", "numerically feasible solution", "numerical bound", "What worked", "What to try", "because"]
    assert sorted(marks, key=text.index) == marks
    assert all(each["arm"] in text for each in told["hypotheses"]) and text.count("\n") < 120
    assert (told["state"], told["result"]) == ("ended", json.loads((hard_run / "result.json").read_text()))


def test_filters_pick_trials_by_arm_and_outcome(old_run):
    def picked(*options):
        return [trial["trial"] for trial in json.loads(log(old_run, "--json", *options).output)["trials"]]

    assert (picked("--arm", "*-tree"), picked("--outcome", "no_improvement")) == ([2], [1])
    assert picked("--arm", "construct", "--outcome", "first_feasible") == []
    assert "invariants" in log(old_run, "--arm", "construct").output
    assert "found    16" in log(old_run, "--trial", 2).output


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--arm", "nobody"), "construct, highs-tree"),
        (("--trial", 9), "no trial 9 has ended; this run has 2 trials"),
        (("--exchange", 1), "0 exchanges"),
        (("--trial", 1, "--follow"), "alone"),
    ],
)
def test_asking_for_what_is_not_there_is_one_line_and_exit_status_2(cli, old_run, options, cause):
    done = cli("log", old_run, *options)
    assert (done.status, done.stdout, done.stderr.count("\n"), cause in done.stderr) == (2, "", 1, True)


def test_an_exchange_is_shown_in_full_and_cannot_steer_the_terminal(old_run):
    for question, answer in (("first", "one"), ("second", "two\x1b]0;owned\x07\nlines")):
        record.append(old_run, "request", model="m", messages=[{"role": "user", "content": question}])
        record.append(old_run, "reply", model="m", text=answer, cut_off=False, tokens=5)
    text = log(old_run, "--exchange", 2).output
    assert "second" in text and "two ]0;owned \nlines" in text and "first" not in text


def test_a_ledger_cut_off_anywhere_is_still_told(old_run):
    whole = (old_run / LEDGER).read_bytes()
    for length in range(0, len(whole) - 1, 37):
        (old_run / LEDGER).write_bytes(whole[:length])
        text = log(old_run).output
        assert "cut off" in text and "mipagent resume" in text


@pytest.mark.parametrize("block", [1, 100, 500])
def test_the_size_of_a_block_changes_neither_the_story_nor_the_number_of_a_damaged_line(old_run, monkeypatch, block):
    whole, lines = log(old_run, "--all").output, (old_run / LEDGER).read_text().splitlines(keepends=True)
    monkeypatch.setattr(ledger, "BLOCK", block)
    assert log(old_run, "--all").output == whole and "1 improvement," in whole
    (old_run / LEDGER).write_text("".join([*lines[:7], "{\n", *lines[7:]]))
    with pytest.raises(InputError, match="line 8 is damaged"):
        log(old_run)


def test_a_line_that_is_finished_during_the_reading_is_left_out(old_run):
    before = read_events(old_run / LEDGER)
    with locked(old_run / LEDGER) as file:
        file.write(b'{"event": "no')
        batches = ledger.read_batches(old_run / LEDGER)
        first = next(batches)
        file.write(b'te", "time": 1, "text": "late"}\n')
    assert [first, *batches] == [before]


def test_the_log_says_why_an_arm_was_dropped(old_run, add_events):
    add_events(
        old_run,
        {"event": "withdrawn", "arm": "construct", "outcome": "timeout", "note": ""},
        {"event": "parked", "arm": "highs-tree"},
    )
    fates = [each["fate"].split()[0] for each in json.loads(log(old_run, "--json").output)["hypotheses"]]
    assert fates == ["parked", "withdrawn"]


@pytest.mark.parametrize(("last_gain", "advice"), [(0.9, "--budget 1h"), (0.2, "--focus dual")])
def test_the_advice_depends_on_whether_solutions_still_improve(old_run, add_events, last_gain, advice):
    lines = (old_run / LEDGER).read_text().splitlines(keepends=True)
    (old_run / LEDGER).write_text("".join(lines[:5]))
    found = {"event": "incumbent", "arm": "construct", "trial": 1}
    end = {"event": "end", "time": 3600, "status": None, "stop_reason": "budget"}
    add_events(old_run, {**found, "objective": 10}, {**found, "objective": 12, "time": 3600 * last_gain}, end)
    assert json.loads(log(old_run, "--json").output)["next"][0]["command"].endswith(advice)


def test_follow_prints_news_until_the_writer_lets_go(old_run):
    command = [sys.executable, "-m", "mipagent", "log", old_run, "--follow", "--json"]
    with locked(old_run / LEDGER) as file:
        assert json.loads(log(old_run, "--json").output)["state"] == "running"
        follower = subprocess.Popen(command, stdout=subprocess.PIPE)
        seen = [json.loads(follower.stdout.readline()) for _ in read_events(old_run / LEDGER)]
        file.write(b'{"event": "note", "time": 1, "text": "news"}\n{"event": "no')
    seen += map(json.loads, follower.communicate(timeout=60)[0].splitlines())
    assert (seen, seen[-1]["text"]) == (read_events(old_run / LEDGER), "news")
    assert "news" in log(old_run, "--follow").output


@pytest.mark.parametrize("no_color", ["", "1"])
def test_no_color_turns_the_styles_off(old_run, no_color):
    text = log(old_run, color=True, env={**os.environ, "NO_COLOR": no_color}).output
    assert ("\x1b[" in text) == (not no_color)


def test_text_that_is_no_valid_unicode_does_not_make_a_ledger_unreadable(old_run, add_events):
    add_events(old_run, {"event": "note", "text": "caf\udce9 au lait"})
    assert "caf  au lait" in log(old_run).output
