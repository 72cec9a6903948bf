"""What becomes of a search that has grown large."""

import math

import pytest

from tests.run.stage import Stage


def _trees(tmp_path, own_bound, **facts):
    """The HiGHS tree's trials, if it outgrows its allowance once while another search is at 9.5."""
    stage = Stage(tmp_path, 2, **facts)
    stage.bounds.report("refute", 9.5, "")
    stage.scheduler.race.record("refute", 0.1, 9.5)
    stage.scheduler.race.record("highs-tree", 0.1, own_bound)
    grown = []

    def grow(_):
        for worker in stage.running:
            if (
                not grown
                and worker.task["operator"] == "tree"
                and "highs" in worker.task["parameters"]["engine"].values()
            ):
                worker.overgrown = True
                grown.append(worker)

    stage.play(10, grow)
    assert grown
    return stage.trials("highs-tree")


def test_one_that_is_behind_starts_afresh(tmp_path):
    first, second = _trees(tmp_path, 5.0, solution=True)
    assert first["released"] and "grown large" in first["note"]
    assert second["note"] == "still open when the run ended"


@pytest.mark.parametrize(
    ("own_bound", "facts"),
    [(9.6, {"solution": True}), (-math.inf, {"solution": True}), (5.0, {}), (5.0, {"solution": True, "doubt": True})],
    ids=[
        "it leads, below the rounded bound",
        "it is still at its root",
        "there is no solution",
        "a verdict is in doubt",
    ],
)
def test_one_with_something_to_lose_goes_on(tmp_path, own_bound, facts):
    assert len(_trees(tmp_path, own_bound, **facts)) == 1
