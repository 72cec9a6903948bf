"""Read-only answers, of bounded size, to an LLM's questions."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mipagent.llm.answer import Question
from mipagent.llm.spelling import column_name, spell_column, spell_row
from mipagent.llm.state import State
from mipagent.proposals.selection import matching
from mipagent.sandbox.api import ModelView

MOST_QUESTIONS, MOST_LINES, MOST_TERMS, MOST_VALUES = 4, 10, 20, 100


def look_up(model: ModelView, state: State, questions: Sequence[Question]) -> list[dict[str, Any]]:
    return [
        {"about": question.about, "match": question.match[:100], **_look_up(model, state, question)}
        for question in questions[:MOST_QUESTIONS]
    ]


def _look_up(model: ModelView, state: State, question: Question) -> dict[str, Any]:
    found = matching(model.row_names if question.about == "rows" else model.column_names, question.match)
    if question.about != "incumbent":
        spell = spell_row if question.about == "rows" else spell_column
        lines = (f"{spell(model, each, MOST_TERMS)}\n" for each in found[:MOST_LINES])
        return {"matches": len(found), "first": "".join(lines)}
    if (x := state.best) is None:
        return {"incumbent": None}
    used = found[np.abs(x[found]) > 1e-9]
    values = (f"{column_name(model, column)}={x[column]:.7g}" for column in used[:MOST_VALUES])
    return {"matches": len(found), "nonzero": len(used), "first": " ".join(values)}
