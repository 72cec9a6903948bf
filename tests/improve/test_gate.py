import random

import pytest
from scipy.stats import ttest_1samp

from experiments.improve.calibrate import false_acceptance, recorded_noise
from mipagent.improve import gate
from mipagent.improve.gate import Pair, Reading
from mipagent.improve.statistics import ERROR_BUDGET, next_alpha, summarise

MODELS = list("abcdefgh")


def judged(ratio, holdout=MODELS, regression=(), ran=True, **flags):
    """`ratio` and each flag are functions of the model and the seed. Also returns the pairs that were asked for."""
    asked = set()

    def compare(models, seeds):
        asked.update((model, seed) for model in models for seed in seeds)
        return {model: [pair(model, seed) for seed in seeds] for model in models}

    def pair(model, seed):
        stated = {"solved": True, "failed": False} | {name: flag(model, seed) for name, flag in flags.items()}
        return Pair(Reading(0.5, 0.5, True, False), Reading(0.5 / ratio(model, seed), 0.5, **stated), ran)

    return gate.judge(compare, holdout, regression, 0.01), asked


def test_a_clear_gain_is_accepted_after_one_seed():
    decision, asked = judged(lambda model, seed: 1.3 + ord(model) % 3 / 20)
    assert decision.verdict == "accepted"
    assert len(asked) == len(MODELS)
    assert 1.25 < decision.validation.gain.low < decision.validation.gain.ratio < decision.validation.gain.high < 1.45


def test_a_clear_loser_costs_three_models():
    decision, asked = judged(lambda model, seed: 0.7)
    assert (decision.verdict, len(asked)) == ("rejected", 3)


def test_seeds_cannot_stand_in_for_models():
    decision, _ = judged(lambda model, seed: 2.0 if model in "ab" else 1.0)
    assert decision.verdict == "not_enough_evidence"
    assert decision.validation.gain.models == len(MODELS) < decision.validation.models_needed
    assert str(decision.validation.models_needed) in decision.reason


def test_too_few_models_cost_no_run_and_no_alpha():
    decision, asked = judged(lambda model, seed: 3.0, holdout=MODELS[:4])
    assert (decision.verdict, decision.validation.alpha, decision.validation.models_needed) == (
        "not_enough_evidence",
        0,
        5,
    )
    assert not asked


@pytest.mark.parametrize(
    ("harm", "reason"),
    [
        ({"ran": False}, "never ran"),
        ({"solved": lambda model, seed: model != "c"}, "loses feasibility on c"),
        ({"failed": lambda model, seed: (model, seed) == ("d", 0)}, "fail on d"),
        ({"regression": ["bad"]}, "clearly worse on bad"),
        ({"regression": ["dull1", "dull2", "dull3"]}, "worse on the regression set"),
    ],
)
def test_a_gain_does_not_excuse_harm(harm, reason):
    decision, _ = judged(lambda model, seed: {"bad": 0.5, "dul": 0.9}.get(model[:3], 1.5), **harm)
    assert decision.verdict == "rejected"
    assert reason in decision.reason


def test_one_unlucky_run_is_no_regression():
    decision, asked = judged(lambda model, seed: 0.4 if (model, seed) == ("odd", 0) else 1.5, regression=["odd"])
    assert decision.verdict == "accepted"
    assert sum(model == "odd" for model, _ in asked) == 4


def test_the_test_is_students():
    gains = [0.3, -0.1, 0.25, 0.05, 0.4]
    assert summarise(gains, 5).p_value == pytest.approx(ttest_1samp(gains, 0, alternative="greater").pvalue)


def test_failed_candidates_never_spend_more_than_the_error_budget():
    spent = []
    for position in range(3000):
        spent.append((next_alpha(spent), position % 7 == 0))
    assert 0.95 * ERROR_BUDGET < sum(alpha for alpha, accepted in spent if not accepted) <= ERROR_BUDGET
    assert spent[1][0] > spent[0][0] > spent[2][0]


def test_campaigns_of_identical_candidates_seldom_accept_one():
    assert false_acceptance(recorded_noise(), 6, 100, random.Random(1))["campaigns_fooled"] <= ERROR_BUDGET
