import numpy as np
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st

from mipagent import Arrays
from mipagent.api.handover import Handover
from mipagent.mps_writer import distinct, writable
from mipverify import assign, format_solution, read_model, read_solution

AWKWARD = ["", "a b", "a_b", "a\tb", "größe", "x", "x", "x#2", "x0", "*c", "$d", "#e", "=obj=", "'MARKER'", "RHS"]
AWKWARD += ["ENDATA", "QUADOBJ", "objective", "S1", "BOUND", "\ud800", "n" * 70_000, "n" * 70_001, "1e5"]


def dense(model):
    shape = model.num_rows, model.num_columns
    return scipy.sparse.csc_array((model.values, model.rows, model.starts), shape=shape).toarray()


@pytest.mark.parametrize("seed", range(10))
def test_every_number_reads_back_exactly(handed_over, seed):
    rng = np.random.default_rng(seed)

    def numbers(*shape):
        return rng.normal(size=shape) * 10.0 ** rng.integers(-12, 12, shape) * (rng.random(shape) < 0.6)

    def interval(count):
        lower, upper = rng.normal(size=(2, count)) * (rng.random((2, count)) < 0.8)
        return np.where(rng.random(count) < 0.3, -np.inf, lower), np.where(rng.random(count) < 0.3, np.inf, upper)

    cost, matrix, kinds, bounds, sides = (
        numbers(30),
        numbers(40, 30),
        rng.integers(0, 4, 30),
        interval(30),
        interval(40),
    )
    matrix[:, :4] = 0
    model = handed_over(
        Arrays(cost, integrality=kinds, bounds=bounds, constraints=(matrix, *sides), offset=np.pi, maximize=seed % 2)
    )
    assert (model.maximize, model.offset) == (seed % 2, np.pi)
    for read, stated in zip((model.cost, model.lower, model.upper), (cost, *bounds), strict=True):
        assert np.array_equal(read, stated)
    assert np.array_equal(model.integer + 2 * model.semi, kinds)
    origin = [int(name[1:].removesuffix(".upper")) for name in model.row_names]
    assert np.array_equal(dense(model), matrix[origin])
    lower, upper = np.full(40, -np.inf), np.full(40, np.inf)
    np.maximum.at(lower, origin, model.row_lower)
    np.minimum.at(upper, origin, model.row_upper)
    assert np.array_equal([lower, upper], sides)


def assert_names_survive(names, folder):
    count = len(names)
    arrays = Arrays(np.ones(count), constraints=(np.eye(count), 1, 3), integrality=1, names=names, row_names=names)
    handover = Handover(arrays, folder)
    model, x = read_model(handover.path), np.arange(1.0, count + 1)
    assert np.array_equal(dense(model), np.eye(count))
    assert np.array_equal(assign(model, read_solution(handover.start_file(x))).x, x)
    (folder / "best.sol").write_text(format_solution(model, x), encoding="utf-8")
    _, values = handover.solution(folder / "best.sol")
    assert list(values.values()) == x.tolist()
    assert handover.own_columns(model.column_names) == list(values)
    assert handover.own_rows(model.row_names) == distinct(names, "c")
    assert all(values[name] == names.index(name) + 1 for name in names if name)


def test_awkward_names_come_back_as_the_caller_wrote_them(tmp_path):
    assert_names_survive(AWKWARD, tmp_path)


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(st.lists(st.text(max_size=4) | st.sampled_from(AWKWARD[:20]), min_size=1, max_size=6))
def test_any_names_come_back(tmp_path_factory, names):
    assert_names_survive(names, tmp_path_factory.mktemp("names"))


def test_only_the_names_that_need_it_change():
    assert distinct(["x", "", "x", "x#2", "x1"], "x") == ["x", "x1#2", "x#3", "x#2", "x1"]
    assert writable(["flow[a,b]", "größe", "a b"], "x") == ["flow[a,b]", "größe", "a_b"]
