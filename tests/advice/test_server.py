"""The real client against the scripted server, through each fault."""

import pytest

from mipagent.llm.answer import schema
from mipagent.llm.meter import Meter
from mipagent.llm.record import EXCHANGES, Reply, read_replies
from mipagent.llm.server import Server
from mipagent.llm.source import Closed, Failed

from .support import KEY, refusal, reply

HELLO = [{"role": "user", "content": "hello " * 100}]


class Line:
    def __init__(self, folder, budget=100_000, timeout=30):
        self.calls, self._source = [], Server("small", timeout, schema("primal"))
        self._meter = Meter(folder, budget, 2000, lambda _, **call: self.calls.append(call))

    def ask(self):
        return self._meter.ask(self._source, HELLO)


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr("mipagent.llm.meter.sleep", taken.append)
    return taken


def test_a_call_carries_the_key_the_schema_and_a_limit_and_is_recorded(server, tmp_path):
    server.script = [reply("hi")]
    assert Line(tmp_path).ask() == Reply("hi", False, 100)
    (request,) = server.requests
    assert (request["model"], request["messages"], request["max_completion_tokens"]) == ("small", HELLO, 2000)
    assert server.keys == [f"Bearer {KEY}"]
    assert read_replies(tmp_path) == [Reply("hi", False, 100)]
    sent = request["response_format"]["json_schema"]["schema"]
    for part in (sent, *sent["$defs"].values()):
        assert (part["additionalProperties"], part["required"]) == (False, list(part["properties"]))


@pytest.mark.parametrize(
    ("fault", "pause"),
    [
        (refusal(429, retry_after=7), 7),
        (refusal(429, retry_after="tomorrow"), 0.5),
        (refusal(503), 0.5),
        ((200, "<html>", {}), 0.5),
        ((200, {"choices": []}, {}), 0.5),
    ],
)
def test_a_passing_fault_is_retried(server, tmp_path, pauses, fault, pause):
    server.script, line = [fault, reply("hi")], Line(tmp_path)
    assert line.ask().text == "hi"
    assert pauses == [pause]
    assert [call["failure"] is None for call in line.calls] == [False, True]


def test_a_silent_server_is_given_up_on_and_its_prompts_are_charged(server, tmp_path):
    line = Line(tmp_path, timeout=0.05)
    with pytest.raises(Failed, match="no answer in time"):
        line.ask()
    assert [call["tokens"] > 0 for call in line.calls] == [True] * 3


def test_a_dead_server_costs_no_tokens(server, tmp_path):
    line = Line(tmp_path)
    server.shutdown()
    server.server_close()
    with pytest.raises(Failed, match="cannot reach"):
        line.ask()
    assert [call["tokens"] for call in line.calls] == [0] * 3


def test_an_older_server_is_asked_in_plainer_terms_from_then_on(server, tmp_path):
    server.script, line = [refusal(400), refusal(422), reply("a"), reply("b")], Line(tmp_path)
    assert [line.ask().text, line.ask().text] == ["a", "b"]
    asked = [("response_format" in request, "max_tokens" in request) for request in server.requests]
    assert asked == [(True, False), (False, False), (False, True), (False, True)]


@pytest.mark.parametrize(("status", "said"), [(401, "refuses the key"), (404, "no such model"), (307, "not take")])
def test_a_wrong_key_or_name_or_a_redirection_ends_it_at_once(server, tmp_path, status, said):
    server.script = [refusal(status, f"bad key {KEY}", location="/elsewhere")]
    with pytest.raises(Closed, match=said):
        Line(tmp_path).ask()
    assert len(server.requests) == 1
    assert KEY not in (tmp_path / EXCHANGES).read_text()


def test_a_key_that_the_server_repeats_is_not_kept(server, tmp_path):
    server.script = [refusal(500, KEY), reply(f"key = '{KEY}'")]
    assert Line(tmp_path).ask().text == "key = '[key]'"
    assert KEY not in (tmp_path / EXCHANGES).read_text()


def test_no_call_can_pass_the_budget_even_if_the_server_counts_nothing(server, tmp_path):
    server.script, line = [reply("a" * 800, tokens=None)] * 2, Line(tmp_path, budget=1200)
    line.ask()
    with pytest.raises(Closed, match="--llm-budget"):
        line.ask()
    (request,) = server.requests
    assert request["max_completion_tokens"] <= 900 and 700 <= line.calls[0]["tokens"] <= 1200
