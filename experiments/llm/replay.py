"""Compares the built-in planner with the model-written answers in `answers/`, over three seeds.

    python experiments/llm/replay.py MODELS SOLU OUT > experiments/llm/replay.json

MODELS is a folder with the files that `models.txt` names. The same OUT resumes.
"""

import json
import statistics
import sys
from pathlib import Path

from mipagent.bench.arms import AGENT, AGENT_LLM, named_arm
from mipagent.bench.inputs import find_models, read_known_values
from mipagent.bench.jobs import Limits
from mipagent.bench.runner import plan_jobs, run_jobs
from mipagent.bench.score import reference_value, score
from mipagent.bench.store import Store
from mipagent.story import run_events, tell

HERE = Path(__file__).resolve().parent
LIMITS, SEEDS = Limits(budget=20, threads=2), (0, 1, 2)


def main(folder: Path, solu: Path, out: Path) -> None:
    files = [next(folder.glob(f"{name}.mps*")) for name in (HERE / "models.txt").read_text().split()]
    arms = [named_arm(name, llm=[f"replay:{HERE}/answers/{{model}}"]) for name in (AGENT, AGENT_LLM)]
    known, store, table = read_known_values(solu), Store(out), {}
    for model in find_models(files):
        runs = run_jobs(plan_jobs([model], arms, SEEDS, LIMITS), store)
        reference = reference_value(runs.values(), known.get(model.name))
        table[model.name] = row = {"reference": reference}
        for arm in arms:
            own = {job: run for job, run in runs.items() if job.arm == arm}
            gaps = [score(run, reference).final_primal_gap for run in own.values()]
            chapters = [each for job in own for each in tell(run_events(store.job_folder(job) / "run"))]
            row[arm.name] = {
                "objectives": [run.objective for run in own.values()],
                "final_gaps": gaps,
                "mean_final_gap": statistics.mean(gaps),
                "rejected_vectors": sum(run.rejected for run in own.values()),
                "proposals": [
                    {"arm": each.arm, "outcomes": each.outcomes, "withdrawn": each.withdrawn}
                    for each in chapters
                    if each.planner != "built-in"
                ],
            }
    print(json.dumps({"budget": LIMITS.budget, "threads": LIMITS.threads, "models": table}, indent=1))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
