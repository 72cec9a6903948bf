from dataclasses import replace
from math import inf

import pytest

from mipagent.structure.analysis import analyse
from mipverify.model import Indicator


@pytest.mark.parametrize(
    ("expected", "kinds", "lower", "row", "upper"),
    [
        ("free", "bb", -inf, [1, 1], inf),
        ("free", "bb", 0, [0, 0], 1),
        ("singleton", "cb", -inf, [2, 0], 4),
        ("partitioning", "bbb", 1, [1, 1, 1], 1),
        ("packing", "bbb", -inf, [1, 1, 1], 1),
        ("packing", "bbb", -1, [-1, -1, -1], inf),
        ("covering", "bbb", 1, [1, 1, 1], inf),
        ("cardinality", "bbb", -inf, [1, 1, 1], 2),
        ("aggregation", "ci", 0, [1, -3], 0),
        ("precedence", "bb", -inf, [1, -1], 0),
        ("precedence", "cc", 7, [1, -1], inf),
        ("variable bound", "cb", -inf, [1, -50], 0),
        ("variable bound", "cb", -inf, [1, -1], 0),
        ("flow", "ccc", 5, [1, 1, -1], 5),
        ("logical", "bbb", -inf, [1, 1, -1], 1),
        ("knapsack", "bbi", -inf, [3, 4, 5], 8),
        ("big-M", "ccb", -inf, [1, -1, 100], 95),
        ("equation", "cib", 4, [2, 3, 1], 4),
        ("knapsack with signs", "bbb", -inf, [3, 4, -6], 0),
        ("continuous", "ccc", -inf, [3, 4, -6], 2),
        ("mixed", "cib", -inf, [3, 4, -1], 2),
    ],
)
def test_row_gets_its_class(make_model, expected, kinds, lower, row, upper):
    model = make_model([row], kinds=kinds, lower=lower, upper=upper)
    assert analyse(model).row_classes == {expected: 1}


def test_indicator_row_is_not_taken_for_an_ordinary_one(make_model):
    model = replace(make_model([[1, 1, 0]] * 3), indicators=(Indicator(row=0, column=2, value=1),))
    assert list(analyse(model).row_classes.items()) == [("packing", 2), ("indicator", 1)]
