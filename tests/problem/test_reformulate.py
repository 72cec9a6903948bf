import itertools

import numpy as np
import pytest

from mipagent.problem.reformulate import reformulate
from mipverify import check, read_model
from tests.small_problems import solutions

HEAD = "Maximize\n obj: a + 2 b + 3 c + 4 d\nSubject To\n r: a + b + c + d <= 5\n"
BOUNDS = "Bounds\n -1 <= a <= 2\n b <= 2\n 2 <= c <= 3\n d <= 1\n"
PLAIN = BOUNDS.replace("2 <= c", "c") + "General\n a b c\nBinary\n d\n"
MODELS = {
    "indicator": HEAD + " i: d = 1 -> a + b <= 1\n j: d = 0 -> a - c = 0\n" + PLAIN,
    "indicator that holds its own switch": HEAD + " i: d = 1 -> a + b + d <= 1\n" + PLAIN,
    "sos1": HEAD + PLAIN + "SOS\n s: S1:: a:1 b:2 c:3\n",
    "sos2": HEAD + PLAIN + "SOS\n s: S2:: a:1 b:2 c:3 d:4\n",
    "semi-integer": HEAD + BOUNDS + "General\n a b c d\nSemi-continuous\n c\n",
}


def _read(tmp_path, text):
    (tmp_path / "m.lp").write_text(text + "End\n")
    return read_model(tmp_path / "m.lp")


@pytest.mark.parametrize("kind", MODELS)
def test_the_problem_has_exactly_the_models_solutions(tmp_path, kind):
    model = _read(tmp_path, MODELS[kind])
    space = reformulate(model)
    points = map(np.array, itertools.product([-1.0, 0, 1, 2, 3], repeat=4))
    expected = [x for x in points if check(model, x).feasible]
    assert {tuple(space.lift(y)) for y in solutions(space.problem)} == set(map(tuple, expected))
    for x in expected:
        assert space.problem.violation(space.project(x)) == 0
        assert space.problem.objective(space.project(x)) == -check(model, x).objective


def test_no_big_m_is_guessed_for_an_unbounded_row(tmp_path):
    text = "Minimize\n obj: - x\nSubject To\n i: z = 1 -> x <= 3\n r: z >= 0\nBinary\n z\n"
    problem = reformulate(_read(tmp_path, text)).problem
    assert problem.conditions[["column", "value", "upper"]].tolist() == [(1, 1.0, 3.0)]
    assert problem.num_rows == 2
