import itertools
import math

import numpy as np
import pytest

from mipagent.operators.bounding import SLOWDOWN, Stride
from tests.dual.test_validity import Run, _rule
from tests.small_problems import dense_problem


@pytest.mark.parametrize("first_rise", [0.2, 1.0, 6.0])
def test_targets_settle_where_each_search_takes_a_few_times_the_last(first_rise):
    stride, target, seconds = Stride(first_rise), 0.0, []
    for _ in range(12):
        target += stride.rise
        seconds.append(math.exp(target))
        stride.adapt(seconds[-1], growth=1.4)
    assert seconds[-1] / seconds[-2] == pytest.approx(SLOWDOWN)


def test_while_the_root_takes_all_the_time_the_rise_grows_by_no_more_than_it_may():
    stride = Stride(1.0)
    for seconds in (5.0, 5.0, 4.0):
        stride.adapt(seconds, growth=1.5)
    assert stride.rise == 1.5**2


def test_targets_that_fall_at_once_lie_ever_further_up_but_no_further_than_the_gap(monkeypatch):
    monkeypatch.setattr("time.process_time", itertools.count().__next__)
    run = Run(dense_problem([1.0], [[1.0]], [100], [np.inf], [0], [200], [False]), np.random.default_rng(0))
    run.notices |= {"bound": {"bound": 0.0}, "best": {"x": np.array([100.0]), "objective": 100.0}}
    bounds = [run.best_of(_rule("refute", first_step=0.1, growth=2)) for _ in range(20)]
    assert bounds[:5] == pytest.approx([10, 10, 20, 40, 80])
    assert run.memory[Stride].rise <= 200
