"""The report on a folder of `bench` jobs."""

import bisect
import itertools
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NoReturn

import numpy as np
from bokeh.models import Range1d
from bokeh.plotting import figure

from mipagent.bench.comparison import Comparison, compare
from mipagent.bench.jobs import Arm, Job, Limits, ModelFile
from mipagent.bench.score import SHIFT, Score, combine, score
from mipagent.bench.trajectory import Trajectory
from mipagent.report.page import Page, Subject
from mipagent.report.style import COLOURS, chart, explain, percent_ticks, time_ticks
from mipverify import InputError

JOBS = "*/*/seed-*.json"
INSTANTS = 60
_JOB = re.compile(r"(?P<arm>[^/]+)/(?P<model>[^/]*)-(?P<hash>[0-9a-f]{8})/seed-(?P<seed>\d+)\.json")

Jobs = Mapping[Job, Trajectory]


@dataclass(frozen=True)
class Round:
    """The jobs of one seed. Models that lack an arm's job are `left_out`, since their means would not compare."""

    seed: int
    budget: float
    comparison: Comparison
    left_out: list[str]


def bench_page(subject: Subject) -> Page:
    from mipagent.bench.arms import AGENT
    from mipagent.bench.inputs import read_known_values

    known, stored = read_known_values(subject.solu) if subject.solu else {}, _stored(subject.folder)
    arms = sorted({job.arm.name for job in stored}, key=lambda arm: (arm != AGENT, arm))
    colours = dict(zip(arms, itertools.cycle(COLOURS)))
    rounds, charts = [], {}
    for seed in sorted({job.seed for job in stored}):
        jobs, left_out = _complete({job: found for job, found in stored.items() if job.seed == seed})
        if jobs:
            rounds.append(Round(seed, next(iter(jobs.values())).budget, compare(jobs, known, AGENT), left_out))
            times = np.linspace(0, rounds[-1].budget, INSTANTS + 1)
            scores = _scores_over_time(jobs, rounds[-1].comparison, times)
            for side in ("primal", "dual"):
                charts[f"{side}-{seed}"] = _curves(times, scores, f"final_{side}_gap", colours)
    if not rounds:
        raise InputError(f"{subject.folder}: no model has been run by every arm yet")
    return Page("bench.html", {"subject": subject, "rounds": rounds, "colours": colours}, charts)


def _stored(folder: Path) -> dict[Job, Trajectory]:
    """A job's path says all that the store needs to find it again."""
    from mipagent.bench.store import Store

    store, jobs = Store(folder), {}
    for path in sorted(folder.glob(JOBS)):
        if parts := _JOB.fullmatch(path.relative_to(folder).as_posix()):
            model = ModelFile(Path(parts["model"]), parts["model"], parts["hash"])
            job = Job(model, Arm(parts["arm"], _only_stored), int(parts["seed"]), Limits(0, 0))
            if trajectory := store.load(job):
                jobs[job] = trajectory
    return jobs


def _only_stored(job: Job, *_: object) -> NoReturn:
    raise TypeError(f"{job.arm.name} was read from a folder, and cannot be run")


def _complete(jobs: Jobs) -> tuple[Jobs, list[str]]:
    arms: dict[ModelFile, set[str]] = defaultdict(set)
    for job in jobs:
        arms[job.model].add(job.arm.name)
    everyone = set().union(*arms.values())
    kept = sorted((job for job in jobs if arms[job.model] == everyone), key=lambda job: job.model.key)
    return {job: jobs[job] for job in kept}, [model.name for model, present in arms.items() if present != everyone]


def _scores_over_time(jobs: Jobs, comparison: Comparison, times: np.ndarray) -> dict[str, list[Score]]:
    """Each arm's mean score, had the budget ended at each of the times."""
    models = dict.fromkeys(job.model for job in jobs)
    reference = {model: result.reference for model, result in zip(models, comparison.models, strict=True)}
    return {
        arm: [
            combine(
                [score(_at(found, time), reference[job.model]) for job, found in jobs.items() if job.arm.name == arm]
            )
            for time in times
        ]
        for arm in comparison.overall
    }


def _at(trajectory: Trajectory, time: float) -> Trajectory:
    solutions, bounds = (
        bisect.bisect_right(steps, time, key=lambda step: step.time)
        for steps in (trajectory.incumbents, trajectory.bounds)
    )
    return replace(
        trajectory, incumbents=trajectory.incumbents[:solutions][-1:], bounds=trajectory.bounds[:bounds][-1:]
    )


def _curves(times: np.ndarray, scores: Mapping[str, Sequence[Score]], field: str, colours: Mapping[str, str]) -> figure:
    plot = chart(320, y_axis_type="log", x_range=Range1d(start=0, end=times[-1]))
    plot.xaxis.formatter, plot.yaxis.formatter = time_ticks(), percent_ticks()
    for arm, curve in scores.items():
        gaps = np.array([getattr(each, field) for each in curve])
        data = {"x": times, "y": np.maximum(gaps, SHIFT / 10), "gap": gaps, "arm": [arm] * len(times)}
        line = plot.line("x", "y", source=data, color=colours[arm], line_width=2.5)
        explain(plot, line, arm="@arm", gap="@gap{0.000%}", seconds="@x{0.0}")
    return plot
