import math

import pytest

from mipagent.operators.bounding import SLOWDOWN, Stride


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
