"""Measures operators on the development models. Fitness comes from verified vectors, and no operator can reach this."""

import contextlib
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from pydantic import TypeAdapter

from mipagent.bench.jobs import Arm, Job, Limits
from mipagent.bench.runner import run_jobs
from mipagent.bench.score import NO_SOLUTION, score
from mipagent.bench.store import Store
from mipagent.bench.trajectory import Trajectory
from mipagent.capacity import usable_memory
from mipagent.evolve import journal
from mipagent.evolve.behaviour import Behaviour
from mipagent.evolve.episode import Episode
from mipagent.evolve.ground import Ground, Start
from mipagent.evolve.judge import Brief
from mipagent.evolve.records import Score
from mipagent.llm.answer import check_selection
from mipagent.llm.digest import FAMILIES, digest
from mipagent.llm.state import State
from mipagent.plain_text import as_yaml
from mipagent.planner.skill import Skill
from mipagent.proposals.operator_file import parse_operator
from mipagent.proposals.proposal import Proposal, as_hypothesis
from mipagent.proposals.rules import load_rules
from mipagent.sandbox.box import WatchedBox
from mipverify import Model

PROFILE, LP_EPISODES = "profile.json", 4
_SCORE = TypeAdapter(Score)


class Evaluator:
    """The `Judge` with real models. An episode is a job of the job runner, kept in `folder`, and lasts for `seconds`.

    `vet` raises ValueError for an operator file that may not run.
    """

    def __init__(
        self,
        starts: Sequence[Start],
        skill: Skill,
        seconds: float,
        folder: Path,
        seed: int = 0,
        vet: Callable[[str], None] = lambda _: None,
    ) -> None:
        self._starts, self._skill, self._rules = starts, skill, load_rules(skill)
        self.seconds, self._folder, self._seed, self._vet = seconds, folder, seed, vet
        self.names, self.families = [each.model.name for each in starts], [each.family for each in starts]
        self._grounds: dict[int, Ground] = {}

    def __enter__(self) -> Self:
        self._shelves = Path(tempfile.mkdtemp(prefix="mipagent-search-"))
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self._shelves, ignore_errors=True)

    def proposal(self, file: str) -> Proposal:
        """The operator as it is tested: with trials so short that an episode holds two."""
        proposal, rules = parse_operator("evolved", file), self._rules
        usual = rules.neighborhood_seconds if proposal.kind == "neighborhood" else rules.other_seconds
        too_long = (proposal.seconds or usual) > self.seconds / 2
        return replace(proposal, seconds=self.seconds / 2) if too_long else proposal

    def brief(self, model: int) -> Brief:
        ground = self._ground(model)
        state = State(best=ground.x, relaxation=ground.relaxation, bound=ground.bound, budget=self.seconds)
        view = ground.view
        families = tuple(view.families or view.column_types)[:FAMILIES]
        return Brief(as_yaml(digest(view, state)), families, tuple(view.groupings), view.num_columns)

    def probe(self, file: str, model: int) -> Behaviour:
        if fault := self._refusal(file, model):
            return Behaviour(fault=fault)
        with self._episode(file, model) as episode:
            return episode.probe()

    def score(self, file: str, model: int) -> Score:
        if fault := self._refusal(file, model):
            return Score(fault=fault)

        def run(job: Job, arrays: Model, folder: Path) -> Trajectory:
            with self._episode(file, model) as episode:
                trajectory, profile = episode.run(arrays, job.seed, self._rules.strikes)
            folder.mkdir(parents=True)
            (folder / PROFILE).write_bytes(_SCORE.dump_json(profile))
            return trajectory

        start = self._starts[model]
        key = journal.digest(file, start.fingerprint, self._skill.digest, self.seconds)
        store = Store(self._folder / key)
        job = Job(start.model, Arm("episode", run), self._seed, Limits(self.seconds, 1))
        trajectory = run_jobs([job], store)[job]
        return measured(trajectory, start, _SCORE.validate_json((store.job_folder(job) / PROFILE).read_bytes()))

    def _refusal(self, file: str, model: int) -> str:
        ground, selection = self._ground(model), self.proposal(file).selection
        try:
            self._vet(file)
            if selection:
                check_selection(selection, ground.view)
        except ValueError as error:
            return str(error)
        return ""

    def _ground(self, model: int) -> Ground:
        if model not in self._grounds:
            self._grounds[model] = Ground(self._starts[model], self._shelves / str(model), LP_EPISODES * self.seconds)
        return self._grounds[model]

    @contextlib.contextmanager
    def _episode(self, file: str, model: int) -> Iterator[Episode]:
        """Each has a sandbox of its own, so that none inherits work from another, or from a probe."""
        ground, proposal = self._ground(model), self.proposal(file)
        hypothesis = as_hypothesis(proposal, proposal.name, "search", self._skill, self._rules)
        box = WatchedBox(ground.shelf, usable_memory() // 2, confined=True) if proposal.code else None
        with contextlib.closing(box) if box else contextlib.nullcontext():
            if box:
                box.start()
            yield Episode(ground, self._skill, hypothesis, box, self.seconds)


def measured(trajectory: Trajectory, start: Start, profile: Score) -> Score:
    """The benchmark's rule, with the start as the reference: what is a gap there is a gain here.

    With no start, the gain is what it takes off the gap of a run without a solution, measured against the bound.
    """
    found = trajectory.incumbents
    if start.solution and found:
        scored, improved = score(trajectory, found[0].objective), len(found) > 1
        gain, final = scored.primal_integral, scored.final_primal_gap
    else:
        scored, improved = score(trajectory, start.bound or 0.0), bool(found)
        gain, final = NO_SOLUTION - scored.primal_integral, NO_SOLUTION - scored.final_primal_gap
    return replace(profile, gain=gain, final=final, seconds=found[-1].time if improved else trajectory.budget)
