"""The job runner: one job at a time, each stored as soon as it ends, none run twice."""

import functools
import shutil
from collections.abc import Callable, Sequence

from mipagent.bench.jobs import Arm, Job, Limits, ModelFile
from mipagent.bench.store import Store
from mipagent.bench.trajectory import Trajectory
from mipverify import read_model


def plan_jobs(models: Sequence[ModelFile], arms: Sequence[Arm], seeds: Sequence[int], limits: Limits) -> list[Job]:
    """Arms take turns on each model, so that a drift in the machine's speed hits them alike."""
    return [Job(model, arm, seed, limits) for model in models for seed in seeds for arm in arms]


def run_jobs(
    jobs: Sequence[Job], store: Store, on_done: Callable[[Job, Trajectory, bool], None] | None = None
) -> dict[Job, Trajectory]:
    """Run the jobs that the store lacks, and return the trajectories of all.

    `on_done` hears of each job in turn, and whether it was already stored.
    """
    store.require_compatible(jobs)
    read = functools.lru_cache(maxsize=1)(read_model)
    trajectories = {}
    for job in jobs:
        trajectory = stored = store.load(job)
        if trajectory is None:
            folder = store.job_folder(job)
            shutil.rmtree(folder, ignore_errors=True)  # left by an interrupted attempt
            trajectory = job.arm.run(job, read(job.model.path), folder)
            store.save(job, trajectory)
        trajectories[job] = trajectory
        if on_done:
            on_done(job, trajectory, stored is not None)
    return trajectories
