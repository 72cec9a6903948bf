"""The first prompt of a run, made without one."""

import tempfile
from pathlib import Path

from mipagent.casebook.store import load_cases
from mipagent.llm.notes import read_notes
from mipagent.llm.prompt import Prompter
from mipagent.llm.record import Messages
from mipagent.llm.state import State
from mipagent.planner.loading import load_skill
from mipagent.planner.skill import Side
from mipagent.problem.reformulate import reformulate
from mipagent.sandbox import confine
from mipagent.sandbox.api import ModelView
from mipagent.sandbox.shelf import store_model
from mipverify import Model


def preview(model: Model, skills: Path | None, notes: Path | None, use_cases: bool, side: Side = "primal") -> Messages:
    cases = list(load_cases().values()) if use_cases else []
    with tempfile.TemporaryDirectory() as shelf:
        store_model(Path(shelf), reformulate(model).problem, model.column_names, model.row_names)
        view, skill = ModelView(Path(shelf)), load_skill(skills)
        prompter = Prompter(view, skill, read_notes(notes), cases, confine.available(), side)
        return prompter.opening("start", State(), [])
