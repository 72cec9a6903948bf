import numpy as np
import pytest

from instances.catalog import generate
from mipagent.structure.analysis import analyse
from mipagent.structure.tokens import tokenize


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("x[truck3,t12]", ["x", "truck3", "t12"]),
        ("x_3_12", ["x", "3", "12"]),
        ("x(a_b_1)", ["x", "a", "b", "1"]),
        ("x#4#0", ["x", "4", "0"]),
        ("x(Ac.Ehv.1)", ["x", "Ac", "Ehv", "1"]),
        ("x16_2", ["x", "16", "2"]),
        ("x2y[3]", ["x2y", "3"]),
        ("set_up[New_York,3]", ["set_up", "New_York", "3"]),
        ("x_(1,_2)", ["x", "1", "2"]),
        ("größe[Köln]", ["größe", "Köln"]),
        ("17", ["17"]),
        ("...", []),
    ],
)
def test_name_splits_into_stem_and_indices(name, expected):
    tokens = tokenize(["before[1,2]", name, "after_3"])
    assert tokens.spell(tokens.first[1] + np.arange(tokens.count[1])) == expected


def keys_by_column(grouping):
    return [grouping.keys[label] if label >= 0 else None for label in grouping.labels]


def test_periods_of_all_families_form_one_ordered_grouping():
    model = generate("lot-sizing", "medium", 0)
    (weeks,) = (grouping for grouping in analyse(model).groupings if grouping.ordered)
    assert weeks.source == "names"
    assert weeks.labels.dtype == np.int32
    assert weeks.keys == tuple(f"week{week}" for week in range(1, 25))
    assert keys_by_column(weeks) == [name[name.index("week") : -1] for name in model.column_names]


def test_coupling_matches_positions_when_all_keys_are_bare_numbers(rename):
    def spell(_, stem, indices):
        numbers = [index[4:] for index in indices]
        return "_".join([stem, *(reversed(numbers) if stem == "stock" else numbers)])

    model = generate("lot-sizing", "medium", 0)
    groupings = analyse(rename(model, spell)).groupings
    (weeks,) = (grouping for grouping in groupings if grouping.ordered)
    assert keys_by_column(weeks) == [name[name.index("week") + 4 : -1] for name in model.column_names]
    assert sorted(len(grouping.keys) for grouping in groupings) == [24, 30]


def test_both_ends_of_an_arc_run_over_one_set():
    model = generate("routing", "medium", 0)
    structure = analyse(model)
    trucks, tails, heads = structure.families[0].indices
    assert tails.index_set == heads.index_set != trucks.index_set
    (nodes,) = (grouping for grouping in structure.groupings if "depot" in grouping.keys)
    assert not nodes.ordered
    assert keys_by_column(nodes)[model.column_names.index("drive[truck2,stop7,stop3]")] == "stop7"


def test_words_keep_the_order_in_which_they_appear(make_model):
    days = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
    next_day = np.kron(np.eye(6, 7) + np.eye(6, 7, 1), np.ones((1, 4)))
    model = make_model(next_day, names=[f"x[{day},{person}]" for day in days for person in "abcd"])
    best = analyse(model).groupings[0]
    assert (best.keys, best.ordered) == (tuple(days), True)
