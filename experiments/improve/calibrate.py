"""Resample the recorded noise through the real gate: how often does it accept nothing, and how often a real gain?

python -m experiments.improve.calibrate > experiments/improve/calibration.json
"""

import functools
import json
import math
import random
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from mipagent.bench.score import NO_SOLUTION
from mipagent.improve import gate
from mipagent.improve.statistics import next_alpha

CAMPAIGNS, CANDIDATES, TRIES = 1000, 20, 400


def recorded_noise() -> list[list[float]]:
    """For each model, its integrals, spread out so that drawing from them has the variance that they estimate."""
    noise = []
    for integrals in json.loads(Path(__file__).with_name("noise.json").read_text()).values():
        logs = [math.log(value) for value in integrals]
        stretch = math.sqrt(len(logs) / (len(logs) - 1))
        noise.append([math.exp(fmean(logs) + stretch * (value - fmean(logs))) for value in logs])
    return noise


def decide(
    holdout: Sequence[list[float]], gains: Sequence[float], alpha: float, rng: random.Random
) -> tuple[bool, int]:
    """Whether the gate accepts a candidate with these true gains, and the runs that it asks for."""

    def reading(model: int, gain: float) -> gate.Reading:
        integral = rng.choice(holdout[model])
        return gate.Reading(integral / gain, 1.0, solved=integral < NO_SOLUTION, failed=False)

    @functools.cache
    def pair(model: int, _seed: int) -> gate.Pair:
        return gate.Pair(reading(model, 1.0), reading(model, gains[model]), ran=True)

    def compare(models: Sequence[str], seeds: Sequence[int]) -> gate.Pairs:
        return {model: [pair(int(model), seed) for seed in seeds] for model in models}

    decision = gate.judge(compare, [str(model) for model in range(len(holdout))], [], alpha)
    return decision.verdict == "accepted", 2 * pair.cache_info().currsize


def level(position: int) -> float:
    return next_alpha([(0.0, False)] * (position - 1))


def false_acceptance(noise: list[list[float]], models: int, campaigns: int, rng: random.Random) -> dict[str, float]:
    """Every candidate is identical to its parent, and none is screened out first."""
    fooled = runs = 0
    for _ in range(campaigns):
        holdout = rng.choices(noise, k=models)
        tests = [decide(holdout, [1.0] * models, level(k + 1), rng) for k in range(CANDIDATES)]
        fooled += any(accepted for accepted, _ in tests)
        runs += sum(spent for _, spent in tests)
    return {"campaigns_fooled": fooled / campaigns, "runs_per_candidate": round(runs / campaigns / CANDIDATES, 1)}


def power(noise: list[list[float]], models: int, gain: float, uneven: bool, position: int, rng: random.Random) -> float:
    """An uneven gain's logarithm varies from model to model with a standard deviation as large as its mean."""
    found = 0
    for _ in range(TRIES):
        gains = [gain ** rng.gauss(1, uneven) for _ in range(models)]
        found += decide(rng.choices(noise, k=models), gains, level(position), rng)[0]
    return found / TRIES


def main() -> None:
    noise, rng = recorded_noise(), random.Random(0)
    result = {f"no gain, {models} models": false_acceptance(noise, models, CAMPAIGNS, rng) for models in (5, 10, 20)}
    for gain, uneven in ((1.3, False), (1.3, True), (1.1, False)):
        for position in (1, 10):
            found = {str(n): power(noise, n, gain, uneven, position, rng) for n in (5, 6, 8, 10, 15, 20, 30)}
            result[f"{'uneven' if uneven else 'even'} gain {gain}, candidate {position}, by models"] = found
    print("{\n" + ",\n".join(f" {json.dumps(name)}: {json.dumps(row)}" for name, row in result.items()) + "\n}")


if __name__ == "__main__":
    main()
