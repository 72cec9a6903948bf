from pathlib import Path

import pytest

from mipagent.bench.jobs import Arm, Job, Limits, ModelFile
from mipagent.bench.store import Store
from mipagent.bench.trajectory import Bound, Incumbent, Trajectory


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
