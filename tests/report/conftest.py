from pathlib import Path

import pytest

from mipagent.bench.jobs import Arm, Job, Limits, ModelFile
from mipagent.bench.store import Store
from mipagent.bench.trajectory import Bound, Incumbent, Trajectory
from mipagent.planner.loading import PRIMAL, content_hash
from mipagent.skillstore.content import seal_of
from mipagent.skillstore.history import shipped_files
from mipagent.skillstore.records import Acceptance, Candidate, Difference, Gain, Validation
from mipagent.skillstore.store import open_store

HOSTILE = "</script><img src=x onerror=alert(1)> $$x^2$$"
SCOPE = "integers > 10 and integers < 40"


@pytest.fixture
def skill_store(tmp_path):
    """v1 and v2 are children of v0, and v3 is v2's. Two more candidates failed, one of them unrun."""
    with open_store(tmp_path / "store") as store:
        for number, (parent, verdict, gain) in enumerate(
            (
                ("v0", "accepted", Gain(1.5, 1.21, 1.86, 0.001, 6, 12)),
                ("v0", "accepted", Gain(1.3, 1.12, 1.51, 0.002, 6, 6)),
                ("v2", "accepted", Gain(1.2, 1.09, 1.32, 0.002, 6, 24)),
                ("v3", "not_enough_evidence", Gain(1.1, 0.93, 1.31, 0.1, 6, 24)),
                ("v3", "rejected", None),
            ),
            1,
        ):
            files = {**shipped_files(), "primal/SKILL.md": f"{HOSTILE} {number} if {SCOPE}\n"}
            store.keep_draft(seal_of(files))
            candidate = Candidate(
                candidate=f"c{number:04}",
                parent=parent,
                side="primal",
                proposer="llm:m",
                proposed_under=parent,
                idea="llm",
                campaign=1,
                hash=content_hash(files),
                hypothesis=HOSTILE,
                change=(Difference((PRIMAL, "rules", HOSTILE, "prior"), 1, 2),),
                frozen_components=(),
                development=gain and Gain(2.0, None, None, 1.0, 1, 1),
                validation=gain and Validation(0.01, gain),
                acceptance=Acceptance(verdict, HOSTILE, 10.0, 2, SCOPE),
            )
            store.record(candidate)
    return tmp_path / "store"


@pytest.fixture
def bench_folder(tmp_path):
    """Two arms on a model with a hostile name, and one of them on another model."""
    store = Store(tmp_path / "bench")
    for model, arm, time in (
        ("<img src=x>$$x$$", "agent", 1.0),
        ("<img src=x>$$x$$", "highs", 4.0),
        ("half", "agent", 1),
    ):
        job = Job(ModelFile(Path(model), model, "ab" * 32), Arm(arm, None), 0, Limits(10.0, 2))
        store.save(job, Trajectory(False, 10.0, (Incumbent(time, 100.0),), (Bound(time, 90.0),)))
    return tmp_path / "bench"
