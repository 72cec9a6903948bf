"""Runs skill versions through the job runner, and scores them. No candidate can reach any of this."""

import random
import shutil
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mipagent.bench.agent import UNREAD
from mipagent.bench.jobs import Arm, Job, Limits, ModelFile
from mipagent.bench.runner import run_jobs
from mipagent.bench.score import reference_value, score
from mipagent.bench.store import Store
from mipagent.bench.trajectory import Trajectory
from mipagent.improve.allowance import Allowance
from mipagent.improve.gate import Reading
from mipagent.improve.setting import Subject
from mipagent.ledger import LEDGER, Event, read_events
from mipagent.planner.loading import Files, content_hash
from mipagent.planner.scheduler import MOST_ERRORS
from mipagent.run.bounds import CONTRADICTED
from mipagent.skillstore.records import Side
from mipagent.story import tell
from mipverify import Model


def solving_files(files: Files) -> dict[str, str]:
    """The `improve` skill steers campaigns, and no solve reads it."""
    return {name: text for name, text in files.items() if not name.startswith("improve/")}


@dataclass(frozen=True)
class Contender:
    """A skill version, and how it is run: the dual side with `--focus dual`, and prose with an LLM to read it."""

    files: Files
    side: Side
    with_llm: bool = False
    label: str = ""

    @property
    def name(self) -> str:
        parts = (self.side, self.label, "llm" * self.with_llm, content_hash(solving_files(self.files))[:12])
        return "-".join(filter(None, parts))


@dataclass(frozen=True, eq=False)
class Run:
    model: Subject
    contender: str
    seed: int
    trajectory: Trajectory
    folder: Path

    def events(self) -> list[Event]:
        return _events(self.folder)


class Evaluator:
    """Keeps every run in `folder`, and never repeats one. `make_arm` says how a contender is run."""

    def __init__(
        self, folder: Path, limits: Limits, allowance: Allowance, make_arm: Callable[[Contender], Arm]
    ) -> None:
        self._store, self._limits, self._allowance, self._make_arm = Store(folder), limits, allowance, make_arm
        self._runs: dict[Subject, dict[tuple[str, int], Run]] = {}
        self._arms: dict[str, Arm] = {}
        self._failed: dict[Run, bool] = {}

    def run(self, contenders: Sequence[Contender], slots: Sequence[tuple[Subject, int]]) -> list[list[Run]]:
        """For each model and seed, the run of each contender. Those follow one another, in a random order."""
        arms, jobs = [self._arm(contender) for contender in contenders], {}
        for model, seed in slots:
            for arm in random.Random(f"{model.file.sha256} {seed}").sample(arms, len(arms)):
                if (arm.name, seed) not in self._known(model):
                    jobs[Job(_nameless(model.file), arm, seed, self._limits)] = model

        def keep(job: Job, trajectory: Trajectory, _stored: bool) -> None:
            run = Run(jobs[job], job.arm.name, job.seed, trajectory, self._store.job_folder(job) / "run")
            self._known(jobs[job])[job.arm.name, job.seed] = run

        if jobs:
            run_jobs(list(jobs), self._store, keep)
        return [[self._known(model)[arm.name, seed] for arm in arms] for model, seed in slots]

    def runs(self, model: Subject) -> list[Run]:
        return list(self._known(model).values())

    def reference(self, model: Subject) -> float | None:
        return reference_value([run.trajectory for run in self.runs(model)], model.known)

    def reading(self, run: Run, side: Side) -> Reading:
        scored = score(run.trajectory, self.reference(run.model))
        if run not in self._failed:
            self._failed[run] = _went_wrong(run)
        integrals = (scored.primal_integral, scored.dual_integral)
        own, other = integrals if side == "primal" else reversed(integrals)
        failed = self._failed[run] or bool(scored.false_bounds or scored.rejected_vectors)
        return Reading(own, other, solved=bool(scored.solutions) or side == "dual", failed=failed)

    def _known(self, model: Subject) -> dict[tuple[str, int], Run]:
        if model not in self._runs:
            self._runs[model] = {
                (arm, seed): Run(model, arm, seed, trajectory, folder / "run")
                for arm, seed, trajectory, folder in self._store.finished(_nameless(model.file))
            }
        return self._runs[model]

    def _arm(self, contender: Contender) -> Arm:
        if (name := contender.name) not in self._arms:
            arm = self._make_arm(contender)

            def run(job: Job, model: Model, folder: Path) -> Trajectory:
                self._allowance.require(contender.with_llm)
                began = time.monotonic()
                trajectory = arm.run(job, model, folder)
                # A campaign makes thousands of runs, and needs only their logs.
                shutil.rmtree(folder / "run" / "model", ignore_errors=True)
                (folder / "run" / "best.sol").unlink(missing_ok=True)
                tokens = sum(event["tokens"] for event in _events(folder / "run") if event["event"] == "llm_call")
                self._allowance.book_run(time.monotonic() - began, tokens)
                return trajectory

            self._arms[name] = Arm(name, run)
        return self._arms[name]


def _nameless(file: ModelFile) -> ModelFile:
    """Today's model may have yesterday's file name, and a renamed file is still the same model."""
    return replace(file, name=file.sha256[-8:])


def _events(folder: Path) -> list[Event]:
    return read_events(folder / LEDGER) if (folder / LEDGER).exists() else []


def _went_wrong(run: Run) -> bool:
    """The run crashed or overran, or an arm of the skill broke for good or gave a false bound."""
    arms = (chapter for chapter in tell(run.events()) if not str(chapter.planner).startswith("llm"))
    broken = any(arm.withdrawn or arm.outcomes.get("error", 0) >= MOST_ERRORS for arm in arms)
    broken |= any(CONTRADICTED in event["text"] for event in run.events() if event["event"] == "note")
    return broken or bool(set(run.trajectory.notes) - {UNREAD})
