"""Score the arms of one seed side by side, per model and overall."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from mipagent.bench.jobs import Job, ModelFile
from mipagent.bench.score import Score, combine, reference_value, score
from mipagent.bench.trajectory import Trajectory


@dataclass(frozen=True)
class Ratio:
    """The subject's primal integral over that of the best other arm."""

    best_peer: str
    value: float


@dataclass(frozen=True)
class Outcome:
    score: Score
    objective: float | None
    bound: float | None
    notes: tuple[str, ...]


@dataclass(frozen=True)
class ModelResult:
    name: str
    reference: float | None
    arms: dict[str, Outcome]
    ratio: Ratio | None


@dataclass(frozen=True)
class Comparison:
    models: tuple[ModelResult, ...]
    overall: dict[str, Score]
    ratio: Ratio | None


def compare(trajectories: Mapping[Job, Trajectory], known: Mapping[str, float], subject: str) -> Comparison:
    """Score every arm on every model, and the arm `subject` against the best of the others."""
    by_model: dict[ModelFile, dict[str, Trajectory]] = defaultdict(dict)
    for job, trajectory in trajectories.items():
        by_model[job.model][job.arm.name] = trajectory
    uses = Counter(model.name for model in by_model)
    # Models that share a name go by their keys, so neither takes a known value meant for the other.
    names = {model: model.name if uses[model.name] == 1 else model.key for model in by_model}
    models = tuple(_on_model(names[model], arms, known.get(names[model]), subject) for model, arms in by_model.items())
    overall = {arm: combine([model.arms[arm].score for model in models]) for arm in models[0].arms}
    return Comparison(models, overall, _ratio(overall, subject))


def _on_model(name: str, arms: Mapping[str, Trajectory], listed: float | None, subject: str) -> ModelResult:
    reference = reference_value(arms.values(), listed)
    scores = {arm: score(trajectory, reference) for arm, trajectory in arms.items()}
    outcomes = {arm: Outcome(scores[arm], t.objective, t.bound, t.notes) for arm, t in arms.items()}
    return ModelResult(name, reference, outcomes, _ratio(scores, subject))


def _ratio(scores: Mapping[str, Score], subject: str) -> Ratio | None:
    peers = {arm: each.primal_integral for arm, each in scores.items() if arm != subject}
    if subject not in scores or not peers:
        return None
    best = min(peers, key=peers.__getitem__)
    return Ratio(best, scores[subject].primal_integral / peers[best])
