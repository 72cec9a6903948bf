import contextlib

import numpy as np
import pytest

from mipagent.workers.launcher import Launcher
from mipagent.workers.memory import MemoryGuard
from mipagent.workers.pool import Pool
from mipagent.workers.problem_file import map_problem, write_problem
from tests.small_problems import random_problem

MB = 1 << 20


def test_a_large_model_starts_with_few_workers():
    assert MemoryGuard(8000 * MB, nonzeros=10_000_000).room < 16 < MemoryGuard(8000 * MB, nonzeros=100_000).room


def test_room_follows_the_size_to_which_workers_grow():
    guard = MemoryGuard(1000 * MB, nonzeros=0)
    guard.surplus(0, {"a": MB, "b": MB})
    assert guard.surplus(100 * MB, {"a": 200 * MB, "b": 200 * MB, "new": MB}) == {}
    assert guard.room == 1


@pytest.mark.parametrize(
    ("sizes", "few", "ended"),
    [
        ((300, 300, 300, 200, 200), False, {4: False, 3: False}),
        ((100, 900, 100), False, {1: True}),
        ((300, 300, 400), False, {2: True}),
        ((450, 440, 50, 50), True, {0: True}),
    ],
)
def test_of_too_many_workers_the_youngest_go_but_a_greedy_one_is_blamed(sizes, few, ended):
    guard = MemoryGuard(1000 * MB, nonzeros=0, few=few)
    assert guard.surplus(50 * MB, {age: size * MB for age, size in enumerate(sizes)}) == ended
    assert guard.room == 0


@pytest.mark.parametrize("by_rows", [False, True])
def test_workers_map_the_matrix_by_rows_if_it_is_shared(by_rows):
    problem, _ = random_problem(0)
    with write_problem(problem, by_rows) as file:
        mapped = map_problem(file.fileno())
    for ours, theirs in zip((problem.columns, *problem.matrix), (mapped.columns, *mapped.matrix), strict=True):
        assert (ours.dtype, ours.tolist()) == (theirs.dtype, theirs.tolist())
        assert not (by_rows and theirs.flags.writeable)
    assert np.array_equal(problem.cost, mapped.cost)


@pytest.mark.parametrize(("allowance", "overgrown"), [(MB // 1000, True), (1000 * MB, False)])
def test_a_worker_is_measured_against_the_allowance(monkeypatch, allowance, overgrown):
    monkeypatch.setattr("mipagent.workers.memory.ALLOWANCE", allowance)
    monkeypatch.setattr("mipagent.workers.pool.INTERVAL", 0)
    with contextlib.closing(Pool(Launcher(), random_problem(0)[0], 1, 4000 * MB)) as pool:
        worker = pool.hire(pool.here)
        assert [message.kind for _, message in pool.wait(60)] == ["ready"]
        assert worker.overgrown == overgrown
