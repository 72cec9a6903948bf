"""What the experiments on the outer loop share. Each is run from the repository's root, and resumes in its folder."""

import json
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import fmean
from typing import Any

from instances.catalog import generate
from mipagent.bench.arms import version_arm
from mipagent.bench.inputs import find_models
from mipagent.bench.jobs import Limits, ModelFile
from mipagent.bench.runner import plan_jobs, run_jobs
from mipagent.bench.score import reference_value, score, shifted_mean
from mipagent.bench.store import Store
from mipagent.improve.statistics import log_gain, summarise
from mipagent.mps_writer import write_mps
from mipagent.planner.loading import Files
from mipagent.skillstore.history import read_history

THREADS = 2
# The generators' seeds of each set begin here.
DEV, VAL, FRESH = 1000, 2000, 3000


def generated(folder: Path, family: str, size: str, seeds: Iterable[int]) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = {seed: folder / f"{family}-{size}-{seed}.mps" for seed in seeds}
    for seed, path in paths.items():
        if not path.exists():
            write_mps(generate(family, size, seed), folder.parent / "unfinished.mps")
            (folder.parent / "unfinished.mps").rename(path)
    return list(paths.values())


def learn(store: Path, dev: Path, val: Path, minutes: float, run_budget: float, *options: object) -> None:
    """Give `improve-skills` what is left of the minutes."""
    campaigns = read_history(store).campaigns if (store / "store.yaml").exists() else ()
    left = 60 * minutes - sum(campaign.seconds for campaign in campaigns)
    if left > 5 * run_budget:
        limits = (f"--budget={left - run_budget:.1f}", f"--run-budget={run_budget}", f"--threads={THREADS}")
        mipagent("improve-skills", f"--dev={dev}", f"--val={val}", f"--skills={store}", "--llm=", *limits, *options)


def mipagent(*arguments: object) -> str:
    command = [sys.executable, "-m", "mipagent", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def integrals(
    folder: Path, versions: Mapping[str, Files], paths: Sequence[Path], seeds: int, budget: float
) -> dict[str, dict[ModelFile, list[float]]]:
    """The primal integrals of each version on each model, from runs that take turns."""
    arms, models = [version_arm(name, files) for name, files in versions.items()], find_models(paths)
    done = run_jobs(plan_jobs(models, arms, range(seeds), Limits(budget, THREADS)), Store(folder))
    found: dict[str, dict[ModelFile, list[float]]] = {name: {model: [] for model in models} for name in versions}
    for job, trajectory in done.items():
        reference = reference_value([each for other, each in done.items() if other.model == job.model])
        found[job.arm.name][job.model].append(score(trajectory, reference).primal_integral)
    return found


def mean_integral(runs: Mapping[ModelFile, list[float]]) -> float:
    return round(shifted_mean(value for values in runs.values() for value in values), 4)


def gain(old: Mapping[ModelFile, list[float]], new: Mapping[ModelFile, list[float]]) -> dict[str, Any]:
    gains = [fmean(map(log_gain, old[model], new[model])) for model in old]
    return asdict(summarise(gains, sum(map(len, old.values()))))


def story(store: Path) -> dict[str, Any]:
    """A store's campaigns in short, without the paths of this machine."""
    history = read_history(store)
    return {
        "began_from": history.began_from,
        "accepted": history.accepted,
        "scope": history.campaigns[-1].scope,
        "seconds": round(sum(campaign.seconds for campaign in history.campaigns)),
        "runs": sum(campaign.runs for campaign in history.campaigns),
        "candidates": [
            {
                "candidate": each.candidate,
                "proposed_under": each.proposed_under,
                "idea": each.idea,
                "dev": each.development and each.development.ratio,
                "val": each.validation and each.validation.gain and asdict(each.validation.gain),
                "verdict": each.acceptance.verdict,
                "version": each.acceptance.version,
            }
            for each in history.candidates
        ],
    }


def publish(folder: Path, result: dict[str, Any]) -> None:
    (folder / "result.json").write_text(json.dumps(result, indent=1) + "\n")
    print(json.dumps({name: value for name, value in result.items() if name != "candidates"}, indent=1))
