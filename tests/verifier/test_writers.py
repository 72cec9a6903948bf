"""Random models, written by four libraries in both formats, read back equal."""

import random
from dataclasses import dataclass
from math import inf

import highspy
import numpy as np
import pulp
import pyscipopt
import pytest
from ortools.linear_solver import pywraplp

from mipverify import read_model
from tests.verifier.support import matrix, quiet_highs

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@dataclass(frozen=True)
class Plain:
    """Columns map to (cost, lower, upper, integer); rows map to (terms, lower, upper)."""

    maximize: bool
    offset: float
    columns: dict
    rows: dict


def random_model(seed):
    """Numbers have at most five digits, which every writer keeps."""
    rng = random.Random(seed)

    def number():
        return float(f"{rng.choice([-1, 1]) * rng.randint(1, 999)}e{rng.choice([-7, -2, -1, 0, 0, 0, 2])}")

    columns, rows = {}, {}
    for j in range(rng.randint(1, 25)):
        integer = rng.random() < 0.5
        low, high = sorted(rng.sample(range(-9, 10), 2) if integer else [number(), number()])
        bounds = rng.choice([(0, inf), (0, 1), (low, high), (low, inf), (-inf, high), (-inf, inf), (low, low)])
        columns[rng.choice(["x", "flow_from_depot_", "e"]) + str(j)] = (number(), *bounds, integer)
    for i in range(rng.randint(0, 12)):
        terms = {name: number() for name in rng.sample(list(columns), rng.randint(1, len(columns)))}
        low = rng.randint(-99, 99) / 4
        rows[f"row{i}x"] = (terms, *rng.choice([(low, inf), (-inf, low), (low, low), (low, low + 2.5)]))
    return Plain(rng.random() < 0.5, rng.choice([0, number()]), columns, rows)


def write_highs(plain, path):
    highs, index = quiet_highs(), {name: j for j, name in enumerate(plain.columns)}
    for name, (cost, lower, upper, integer) in plain.columns.items():
        highs.addVariable(lower, upper, cost, highspy.HighsVarType(int(integer)), name)
    for i, (name, (terms, lower, upper)) in enumerate(plain.rows.items()):
        highs.addRow(lower, upper, len(terms), [index[each] for each in terms], list(terms.values()))
        highs.passRowName(i, name)
    highs.changeObjectiveOffset(plain.offset)
    highs.changeObjectiveSense(highspy.ObjSense.kMaximize if plain.maximize else highspy.ObjSense.kMinimize)
    highs.writeModel(str(path))


def finite(value):
    return value if abs(value) < inf else None


def write_scip(plain, path):
    scip = pyscipopt.Model()
    scip.hideOutput()
    x = {
        name: scip.addVar(name, "I" if integer else "C", finite(lower), finite(upper), cost)
        for name, (cost, lower, upper, integer) in plain.columns.items()
    }
    for name, (terms, lower, upper) in plain.rows.items():
        total = pyscipopt.quicksum(a * x[each] for each, a in terms.items())
        scip.addCons(pyscipopt.ExprCons(total, finite(lower), finite(upper)), name)
    scip.addObjoffset(plain.offset)
    if plain.maximize:
        scip.setMaximize()
    scip.writeProblem(str(path), verbose=False)


def write_ortools(plain, path):
    solver = pywraplp.Solver.CreateSolver("SAT")
    objective, x = solver.Objective(), {}
    for name, (cost, lower, upper, integer) in plain.columns.items():
        x[name] = solver.Var(lower, upper, integer, name)
        objective.SetCoefficient(x[name], cost)
    for name, (terms, lower, upper) in plain.rows.items():
        row = solver.Constraint(lower, upper, name)
        for each, a in terms.items():
            row.SetCoefficient(x[each], a)
    objective.SetOffset(plain.offset)
    objective.SetOptimizationDirection(plain.maximize)
    is_lp = path.suffix == ".lp"
    path.write_text(solver.ExportModelAsLpFormat(False) if is_lp else solver.ExportModelAsMpsFormat(False, False))


def write_pulp(plain, path):
    problem = pulp.LpProblem("random", pulp.LpMaximize if plain.maximize else pulp.LpMinimize)
    x = {
        name: pulp.LpVariable(name, finite(lower), finite(upper), "Integer" if integer else "Continuous")
        for name, (_, lower, upper, integer) in plain.columns.items()
    }
    problem += pulp.lpSum(column[0] * x[name] for name, column in plain.columns.items())
    for name, (terms, lower, upper) in plain.rows.items():
        total = pulp.lpSum(a * x[each] for each, a in terms.items())
        if lower == upper:
            problem += total == lower, name
        if -inf < lower < upper:
            problem += total >= lower, name + "lo"
        if lower < upper < inf:
            problem += total <= upper, name + "up"
    (problem.writeLP if path.suffix == ".lp" else problem.writeMPS)(str(path))


def read_plain(path):
    """Undoes what writers do for lack of syntax: a range as two rows, a constant as a fixed column."""
    model = read_model(path)
    fields = zip(model.cost, model.lower, model.upper, model.integer, strict=True)
    columns = dict(zip(model.column_names, fields, strict=True))
    offset = model.offset + columns.pop("Constant", [0])[0]
    rows = {}
    for name, row, lower, upper in zip(
        model.row_names, matrix(model).toarray(), model.row_lower, model.row_upper, strict=True
    ):
        terms, name = (
            {model.column_names[j]: row[j] for j in np.flatnonzero(row)},
            name.partition("x")[0] + "x",
        )
        earlier, low, high = rows.get(name, (terms, -inf, inf))
        assert earlier == terms
        rows[name] = (terms, max(low, lower), min(high, upper))
    return Plain(model.maximize, offset, columns, rows)


@pytest.mark.parametrize("suffix", ["mps", "lp"])
@pytest.mark.parametrize("writer", [write_highs, write_scip, write_ortools, write_pulp])
def test_written_models_read_back_equal(tmp_path, writer, suffix):
    for seed in range(40):
        plain, path = random_model(seed), tmp_path / f"{seed}.{suffix}"
        writer(plain, path)
        offset = 0 if writer is write_pulp else plain.offset  # PuLP writes no constant
        columns = dict(plain.columns)
        if (writer, suffix) == (write_ortools, "lp"):
            # It writes -inf <= x <= u as x <= u, which in this format leaves the lower bound at 0.
            for name, (cost, lower, upper, integer) in plain.columns.items():
                if lower == -inf and upper < inf and not integer:
                    columns[name] = (cost, 0, upper, integer)
        assert read_plain(path) == Plain(plain.maximize, offset, columns, plain.rows), path
