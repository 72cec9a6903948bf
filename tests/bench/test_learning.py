import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from mipagent.bench import arms
from mipagent.bench.inputs import find_models
from mipagent.bench.learning import envelope
from mipagent.bench.score import score
from mipagent.bench.trajectory import Bound, Incumbent, Trajectory
from mipagent.cli.bench import command
from mipagent.planner.loading import PRIMAL, content_hash, load_skill
from mipagent.skillstore.content import seal_of
from mipagent.skillstore.records import Acceptance, Campaign, Candidate, Member
from mipagent.skillstore.store import open_store


def test_the_best_of_retries_takes_the_best_at_each_time() -> None:
    early = Trajectory(False, 10, (Incumbent(1, 50), Incumbent(6, 40)), (Bound(2, 5), Bound(8, None)))
    late = Trajectory(False, 10, (Incumbent(3, 60), Incumbent(4, 20)), (Bound(5, 3),))
    best = envelope([early, late])
    assert best.incumbents == (Incumbent(1, 50), Incumbent(4, 20))
    assert [bound.value for bound in best.bounds] == [5, 5, 3]


def test_the_dual_integral_counts_no_false_or_withdrawn_bound() -> None:
    bounds = (Bound(2, 50), Bound(4, 150), Bound(6, None), Bound(8, 90))
    assert score(Trajectory(False, 10, bounds=bounds), 100).dual_integral == pytest.approx((2 + 4 * 0.5 + 2 + 0.2) / 10)


def test_fixed_arms_get_the_cost_of_learning_as_retries(knapsack: Path, tmp_path: Path, monkeypatch) -> None:
    with open_store(tmp_path / "store") as store:
        first = store.history.current
        files = {**first.files, PRIMAL: first.files[PRIMAL] + "# learnt\n"}
        seen = (Member("", find_models([knapsack])[0].sha256, ""),)
        store.record_campaign(
            1, Campaign(started="", run_budget=10, threads=2, scope=None, seconds=25, dev=seen, val=())
        )
        store.keep_draft(seal_of(files))
        words = dict.fromkeys(("candidate", "proposer", "proposed_under", "idea", "hypothesis"), "c1")
        verdict = Acceptance("accepted", "", 10, 2, None)
        facts = {"parent": first.name, "side": "primal", "campaign": 1, "hash": content_hash(files)}
        store.record(Candidate(**words, **facts, change=(), frozen_components=(), acceptance=verdict))

    def run_agent(job, model, folder, skills, *_):
        learnt = load_skill(skills).digest != first.hash[:12]
        return Trajectory(True, 10, (Incumbent(1 if learnt else 8 - 2 * job.seed, 19),))

    monkeypatch.setattr(arms, "run_agent", run_agent)
    options = {"arms": "agent-fixed,agent-updating", "budget": 10, "threads": 1, "horizon": 2, "skills": store.folder}
    arguments = [str(knapsack), "--json", f"--out={tmp_path / 'out'}", *(f"--{k}={v}" for k, v in options.items())]
    result = json.loads(CliRunner().invoke(command, arguments, catch_exceptions=False).stdout)
    assert (result["learning"]["retries"], result["learning"]["seen"]) == (3, ["knapsack"])
    integrals = {arm: each["primal_integral"] for arm, each in result["overall"].items()}
    assert integrals == pytest.approx({"agent-fixed": 1.6, "agent-fixed x4": 0.4, "agent-updating": 0.2})
    assert result["ratio"] == {"best_peer": "agent-fixed x4", "value": pytest.approx(0.5)}
