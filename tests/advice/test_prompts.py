"""What is asked and when, and how answers and operator files are read."""

import json
import math
import re
from dataclasses import replace

import numpy as np
import pytest
import yaml

from instances.catalog import generate, generate_scaled
from mipagent.llm.answer import Question, read_answer
from mipagent.llm.connection import destination
from mipagent.llm.preview import preview
from mipagent.llm.questions import look_up
from mipagent.llm.record import Reply
from mipagent.llm.state import State
from mipagent.llm.timing import Timing
from mipagent.planner.loading import SHIPPED, load_skill
from mipagent.proposals.operator_file import format_operator, read_operator
from mipagent.proposals.rules import load_rules, skill_file
from mipagent.proposals.selection import select
from mipverify import InputError

from .support import BY_JOBS, IN_TURN, answer


def digest_of(model):
    task = preview(model, SHIPPED, None, False)[1]["content"]
    return re.search(r"```yaml\n(.*?)```", task, re.DOTALL)[1]


def test_the_digest_does_not_grow_with_the_model():
    small, large = (digest_of(generate_scaled(nonzeros, 0)) for nonzeros in (3000, 300_000))
    assert len(large) < 1.3 * len(small)


def test_the_digest_tells_columns_apart_without_names():
    model = generate("lot-sizing", "small", 0)
    names = {
        "column_names": [f"C{j}" for j in range(model.num_columns)],
        "row_names": [f"R{i}" for i in range(model.num_rows)],
    }
    named, anonymous = (yaml.safe_load(digest_of(each)) for each in (model, replace(model, **names)))
    assert len(anonymous["column_types"]) >= len(named["families"]) >= 3
    assert sum(each["count"] for each in anonymous["row_types"].values()) == model.num_rows


def test_questions_are_answered_by_name_or_position(view):
    x = np.zeros(view.num_columns)
    x[view.column["assign(2,3)"]] = 1
    asked = [("rows", "once(1)"), ("columns", "#18-999"), ("incumbent", "assign(2,*"), ("rows", "[")] * 2
    rows, columns, values, nothing = look_up(view, State(best=x), [Question(*each) for each in asked])
    assert rows["first"] == "once(1)#0: +1 assign(1,1)#0 +1 assign(1,2)#1 +1 assign(1,3)#2 = 1\n"
    assert columns["first"].startswith("overtime(1)#18: continuous [0, 1], cost 2, rows -1 load(1)#6\n")
    assert (columns["matches"], values["first"], nothing["matches"]) == (3, "assign(2,3)#5=1", 0)


def test_an_answer_is_found_among_thoughts_and_fences(view):
    text = f'<think>{{"hypothesis": 1}}</think>Here {{it}} is:\n```json\n{answer(IN_TURN)}\n```'
    assert read_answer(Reply(text), view, True).hypothesis.code == IN_TURN


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "no JSON object"),
        (answer(IN_TURN)[:-9], "not valid JSON"),
        (json.dumps({"questions": [], "hypothesis": None}), "neither"),
        (json.dumps({"hypothesis": {"name": "x"}}), "observation: Field required"),
        (answer(), "either selection or code"),
        (answer("def construction(:"), "line 1"),
        (answer(IN_TURN, "move"), "must define move"),
        (answer(IN_TURN, size=1.0), "size must"),
        (answer(IN_TURN, seconds=math.nan), "seconds must"),
        (answer(IN_TURN, options={"log_file": "x"}), "options"),
        (
            answer(None, "neighborhood", selection={**BY_JOBS, "families": ["y"]}),
            "has: V0, V1, assign, overtime",
        ),
    ],
    ids=range(11),
)
def test_a_bad_answer_is_told_its_fault(view, text, said):
    with pytest.raises(ValueError, match=said):
        read_answer(Reply(text), view, True)


def test_a_window_is_whole_consecutive_groups_and_reaches_both_ends(view):
    name, grouping = next((name, each) for name, each in view.groupings.items() if len(each.keys) == 6)
    rng, selection = np.random.default_rng(0), {**BY_JOBS, "grouping": name, "always_free": ["overtime"]}
    masks = [select(view, rng, 0.5, **selection) for _ in range(60)]
    assert {tuple(np.unique(grouping.labels[mask & view.binary])) for mask in masks} == {
        (first, first + 1, first + 2) for first in range(4)
    }
    assert {int(mask.sum()) for mask in masks} == {9 + 3}


def test_the_llm_is_asked_at_the_start_on_a_change_and_on_a_stall():
    timing = Timing(replace(load_rules(load_skill(SHIPPED)), first_call=1, pause=3, stall_seconds=5, change=0.05))
    assert [timing.reason(now, math.inf, 0) for now in (0.5, 1)] == [None, "start"]
    timing.asked(math.inf)
    timing.answered(2, usable=True)
    assert [timing.reason(now, 100, 4) for now in (4, 5)] == [None, "change"]
    timing.asked(100)
    timing.answered(6, usable=True)
    assert [timing.reason(10, 99, 9), timing.reason(10, 90, 9), timing.reason(14, 99, 9)] == [
        None,
        "change",
        "stall",
    ]
    timing.answered(14, usable=False)
    assert [timing.reason(now, 50, 9) for now in (19, 20)] == [None, "change"]


def test_the_host_is_named_without_secrets(monkeypatch):
    with pytest.raises(InputError, match="needs OPENAI_API_KEY"):
        destination(["a"])
    monkeypatch.setenv("OPENAI_BASE_URL", "http://me:secret@127.0.0.1:81/token/v1")
    assert destination(["a", "b"]) == "a, b at 127.0.0.1:81"
    monkeypatch.setenv("OPENAI_BASE_URL", "127.0.0.1:81")
    with pytest.raises(InputError, match="not an address"):
        destination(["a"])


def test_an_operator_file_is_parsed_but_not_run_and_can_be_written_back(tmp_path):
    path = tmp_path / "idea.py"
    path.write_text(f'"""Deal."""\nraise SystemExit\nHYPOTHESIS = {{"trials": 1}}\n{IN_TURN}')
    proposal = read_operator(path)
    assert (proposal.name, proposal.kind, proposal.action, proposal.trials) == (
        "idea",
        "construction",
        "Deal.",
        1,
    )
    path.write_text(format_operator(replace(proposal, trials=2)))
    assert replace(read_operator(path), code=proposal.code) == replace(proposal, trials=2)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("x = 1", "exactly one of"),
        ("def move(:", "line 1"),
        (f"HYPOTHESIS = f()\n{IN_TURN}", "plain values"),
        (f"HYPOTHESIS = {{'sise': 1}}\n{IN_TURN}", "sise"),
    ],
    ids=range(4),
)
def test_a_bad_operator_file_gets_one_line(tmp_path, text, said):
    (tmp_path / "idea.py").write_text(text)
    with pytest.raises(InputError, match=rf"\A.*idea.py: .*{said}.*\Z"):
        read_operator(tmp_path / "idea.py")


def test_the_shipped_skill_has_the_front_matter_of_an_agent_skill():
    path = skill_file(load_skill(SHIPPED), "SKILL.md")
    front = yaml.safe_load(path.read_text().split("---\n")[1])
    assert front["name"] == path.parent.name and 0 < len(front["description"]) <= 1024
