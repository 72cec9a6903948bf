"""Equal total budgets: what the updating agent spent on learning, the other arms get as retries."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from mipagent.bench.arms import AGENT_UPDATING
from mipagent.bench.jobs import Arm, Job, Limits, ModelFile
from mipagent.bench.runner import plan_jobs
from mipagent.bench.trajectory import Bound, Trajectory, improvements
from mipagent.skillstore.records import History


@dataclass(frozen=True)
class Learning:
    """The cost of learning is spread over `horizon` solves. `seen` names the listed models that it learnt from."""

    fixed: str
    updated: str
    seconds: float
    tokens: int
    horizon: int
    retries: int
    seen: tuple[str, ...]


def learning_cost(history: History, models: Sequence[ModelFile], limits: Limits, horizon: int | None) -> Learning:
    """Every campaign of the store counts, by its core time, and the retries are rounded up."""
    horizon, campaigns = horizon or len(models), history.campaigns
    seconds = sum(campaign.seconds * campaign.threads for campaign in campaigns) / limits.threads
    seen = {member.sha256 for campaign in campaigns for member in (*campaign.dev, *campaign.val)}
    return Learning(
        fixed=history.before_learning.name,
        updated=history.accepted,
        seconds=seconds,
        tokens=sum(campaign.tokens for campaign in campaigns),
        horizon=horizon,
        retries=math.ceil(seconds / horizon / limits.budget),
        seen=tuple(model.name for model in models if model.sha256 in seen),
    )


def plan_retries(
    models: Sequence[ModelFile], arms: Sequence[Arm], seed: int, retries: int, limits: Limits
) -> list[Job]:
    jobs = plan_jobs(models, arms, range(seed, seed + retries + 1), limits)
    return [job for job in jobs if job.seed == seed or job.arm.name != AGENT_UPDATING]


def with_best_of_retries(trajectories: Mapping[Job, Trajectory]) -> dict[Job, Trajectory]:
    """Each arm's first try, and as one more arm the best of all its tries."""
    tries: dict[tuple[ModelFile, Arm], list[Job]] = defaultdict(list)
    for job in trajectories:
        tries[job.model, job.arm].append(job)
    merged = {}
    for (_, arm), jobs in tries.items():
        merged[jobs[0]] = trajectories[jobs[0]]
        if len(jobs) > 1:
            retried = replace(jobs[0], arm=replace(arm, name=f"{arm.name} x{len(jobs)}"))
            merged[retried] = envelope([trajectories[job] for job in jobs])
    return merged


def envelope(tries: Sequence[Trajectory]) -> Trajectory:
    """The best solution and bound that any try had at each time, as if they had all run side by side."""
    first = tries[0]
    found = sorted((each for one in tries for each in one.incumbents), key=lambda each: each.time)
    tightest, held, bounds = min if first.maximize else max, {}, []
    reports = [(bound, position) for position, one in enumerate(tries) for bound in one.bounds]
    for bound, position in sorted(reports, key=lambda report: report[0].time):
        held[position] = bound.value
        bounds.append(Bound(bound.time, tightest((v for v in held.values() if v is not None), default=None)))
    return replace(
        first,
        incumbents=improvements(found, first.maximize, first.budget),
        bounds=tuple(bounds),
        claims_infeasible=any(one.claims_infeasible for one in tries),
        rejected=sum(one.rejected for one in tries),
        notes=tuple(dict.fromkeys(note for one in tries for note in one.notes)),
    )
