import numpy as np

from mipagent.operators.context import Context
from mipagent.operators.wander import Moves, Wanderer
from mipagent.planner.loading import load_skill
from tests.operators.test_operators import QUICK, Desk

SHIPPED = next(rule for rule in load_skill().hypotheses if rule.name == "restart").parameters


def _run(desk, until, **parameters):
    for _ in range(100):
        desk.run("restart", seconds=0.1, **SHIPPED | parameters)
        if until():
            return True
    return False


def test_the_shipped_restart_improves_a_poor_solution():
    desk = Desk().with_poor_solution()
    before = desk.best
    assert _run(desk, lambda: desk.best < before)


def test_a_kick_leaves_even_the_optimum_and_brings_other_solutions_to_the_pool(monkeypatch):
    desk, objectives = Desk().with_poor_solution(), []
    desk.run("search_presolved", seconds=30, engine={"solver": "highs", "options": {}}, presolve=None)
    optimum = desk.best
    monkeypatch.setattr(desk, "send", lambda kind, **fields: objectives.append(fields["objective"]))
    moves = SHIPPED["moves"] | {"engines": [{"name": "quick", "value": QUICK, "effort": 1}]}
    assert _run(desk, lambda: objectives, moves=moves, settings=SHIPPED["settings"] | {"patience": 0})
    assert min(objectives) > optimum


def test_a_wanderer_comes_to_prefer_the_engine_that_wins(monkeypatch):
    desk, asked = Desk().with_poor_solution(), []
    poor, good = desk.notices["best"]["x"], desk.notices["pool0"]["x"]
    assert desk.problem.objective(good) < desk.problem.objective(poor)

    def solve_part(context, engine, part, listener, hint, seconds, free):
        asked.append(engine)
        listener.on_solution(hint - np.sign(part.cost) * (engine == "winner"))
        return False

    monkeypatch.setattr("mipagent.operators.wander.solve_part", solve_part)
    monkeypatch.setattr(Context, "solution", lambda context, x: good)
    engines = [{"name": name, "value": name, "effort": 1} for name in ("loser", "winner")]
    wanderer = Wanderer(Moves(["graph"], ["integer"], engines))
    context = Context(desk.problem, desk, {}, desk.rng, 1.0)
    for _ in range(100):
        wanderer.step(context, poor, desk.problem.cost, 0.05, None)
    assert asked.count("winner") > 2 * asked.count("loser")
