from dataclasses import replace

import numpy as np

from mipagent.operators.context import Context
from mipagent.operators.core_walk import SMALLEST_CORE, core_walk
from mipagent.operators.walk import Walker
from mipagent.planner.loading import load_skill
from mipagent.solvers import highs
from mipagent.solvers.interface import Listener, Request
from tests.small_problems import dense_problem

SHIPPED = next(rule for rule in load_skill().hypotheses if rule.name == "core-walk").parameters
ROWS, COLUMNS = 60, 1500


class Cover:
    """A weighted covering model with its relaxation on the board, and the dearest cover of each row as the best."""

    def __init__(self):
        self.rng = np.random.default_rng(0)
        matrix, cost = self.rng.random((ROWS, COLUMNS)) < 0.06, self.rng.integers(1, 100, COLUMNS)
        sides, bounds = (np.ones(ROWS), np.full(ROWS, np.inf)), (np.zeros(COLUMNS), np.ones(COLUMNS))
        self.problem = problem = dense_problem(cost, matrix, *sides, *bounds, [True] * COLUMNS)
        point = highs.Simplex(problem, 10).solve(problem.lower, problem.upper, problem.cost)
        self.notices = {"relaxation": {"x": point.x}, "prices": {"reduced_cost": point.duals()[0]}}
        self.memory, self.offered = {}, []
        self.take(np.isin(np.arange(COLUMNS), (matrix * cost).argmax(axis=1)).astype(float))

    def take(self, x):
        self.notices["best"] = {"x": x, "objective": self.problem.objective(x)}

    def board(self):
        return self.notices

    def send(self, kind, /, x, objective, role):
        assert not self.problem.violation(x)
        self.offered.append(objective)
        self.take(x)

    def walk(self, **parameters):
        return core_walk(Context(self.problem, self, self.memory, self.rng, 0.01), **SHIPPED | parameters)

    def optimum(self):
        found = []
        highs.solve(Request(self.problem), Listener(found.append))
        return self.problem.snap(found[-1])


def test_a_walk_on_a_fraction_of_the_columns_reaches_the_optimum():
    cover = Cover()
    notes = [cover.walk().note for _ in range(30)]
    assert cover.offered[-1] == cover.problem.objective(cover.optimum())
    assert max(int(note.split()[0]) for note in notes) <= max(SHIPPED["per_row"]) * ROWS


def test_each_core_is_kept_for_longer_than_the_one_before():
    cover, walkers = Cover(), []
    for _ in range(16):
        cover.walk(lease=1)
        walkers += [kept.walker for kept in cover.memory.values() if hasattr(kept, "walker")]
    assert [walkers.count(walker) for walker in dict.fromkeys(walkers)] == [1, 1, 2, 4, 8]


def test_a_kept_walk_seeks_nothing_that_another_arm_has_overtaken():
    cover = Cover()
    walker = Walker(Context(cover.problem, cover, {}, cover.rng, 1), cover.problem, SHIPPED["style"])
    walker.restart(cover.notices["best"]["x"])
    walker.aim_below(cover.problem.cutoff(cover.problem.objective(cover.optimum())))
    assert not any(walker.advance() for _ in range(5))


def test_fixed_columns_do_not_shrink_the_core():
    cover = Cover()
    needed = (cover.notices["best"]["x"] > 0) | (np.arange(COLUMNS) < 200)
    cover.problem = replace(cover.problem, upper=needed.astype(float))
    assert int(cover.walk().note.split()[0]) >= 0.9 * SMALLEST_CORE
