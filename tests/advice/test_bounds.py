"""With --focus dual, an LLM picks among constructions. Whatever it picks, the bound holds."""

import json

import pytest

from mipagent.llm.answer import read_answer
from mipagent.llm.record import Reply

from .support import reply

PLAIN = {
    **dict.fromkeys(("name", "observation", "action", "validation"), "idea"),
    **{name: [] for name in ("cuts", "splits", "drop", "aggregate", "continuous", "linking")},
    "solver": "highs",
    "blocks": None,
}


def bound_answer(**fields):
    return json.dumps({"questions": [], "hypothesis": PLAIN | fields})


def _load_rows(view):
    return next(name for name, rows in view.row_types.items() if view.row_names[rows[0]].startswith("load"))


@pytest.mark.parametrize("choice", ["false cut", "cases", "relaxation", "blocks"])
def test_each_construction_runs_and_reaches_the_optimum_without_crossing_it(choice, server, run, view):
    once = next(name for name in view.row_types if name != _load_rows(view))
    fields, derivation = {
        # All solutions have six assignments, so seven would make the model infeasible.
        "false cut": (
            {"cuts": [{"terms": [{"columns": "assign", "coefficient": 1}], "at_least": 7}]},
            "for 6 of the 7",
        ),
        "cases": ({"splits": [{"column": f"assign({job},1)", "at_most": 0} for job in (1, 2)]}, "4 exhaustive cases"),
        "relaxation": ({"aggregate": [_load_rows(view)], "continuous": ["assign"]}, "3 rows dropped"),
        "blocks": ({"linking": [once]}, "3 blocks and 6 linking rows"),
    }[choice]
    server.script = [reply(bound_answer(**fields))]
    done = run(lambda event: event["event"] == "bound" and event["bound"] < 30.01, llm=("one",), focus="dual")
    assert done.result.dual_bound == pytest.approx(30, abs=0.01)
    assert done.result.bound_source == "llm-idea"
    assert derivation in done.result.bound_derivation
    assert (
        "linking"
        in server.requests[0]["response_format"]["json_schema"]["schema"]["$defs"]["BoundProposal"]["required"]
    )


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"drop": ["R99"]}, "no row type 'R99'"),
        ({"splits": [{"column": "overtime(1)", "at_most": 0}]}, "one integer column"),
        ({"splits": [{"column": "assign(*", "at_most": 0}]}, "one integer column"),
        ({"cuts": [{"terms": [{"columns": "other*", "coefficient": 1}], "at_least": 1}]}, "no column matches"),
        ({"blocks": "any", "linking": ["R0"]}, "not both"),
    ],
)
def test_a_choice_that_names_nothing_goes_back_with_the_cause(fields, cause, view):
    with pytest.raises(ValueError, match=cause):
        read_answer(Reply(bound_answer(**fields)), view, True, "dual")
