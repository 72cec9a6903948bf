"""Files from outside the project, where they are available."""

import csv

import numpy as np
import pyscipopt
import pytest

from mipverify import InputError, check, read_model, read_solution, verify
from tests.verifier.support import SHARED, convert_with_highs, differences, read_with_highs

FORMATS = SHARED / "formats"
if not FORMATS.is_dir():
    pytest.skip("the shared files are absent", allow_module_level=True)

EXPECTED = list(csv.DictReader((FORMATS / "expected.csv").read_text().splitlines()))
SLOW = {"scip/sparse2.lp", "scip/exp-1-500-5-5.mps"}


def solve(model):
    """Solve the arrays with SCIP, which has every kind of constraint."""
    scip = pyscipopt.Model()
    scip.hideOutput()
    x = []
    for cost, lower, upper, integer, semi in zip(
        model.cost, model.lower, model.upper, model.integer, model.semi, strict=True
    ):
        x.append(scip.addVar(vtype="I" if integer else "C", lb=0 if semi else lower, ub=upper, obj=cost))
        if semi:
            on = scip.addVar(vtype="B")
            scip.addConss([x[-1] >= lower * on, x[-1] <= upper * on])
    totals = [pyscipopt.Expr() for _ in range(model.num_rows)]
    columns = np.repeat(np.arange(model.num_columns), np.diff(model.starts))
    for row, column, value in zip(model.rows, columns, model.values.tolist(), strict=True):
        totals[row] += value * x[column]
    switches = {each.row: each for each in model.indicators}
    for row, total in enumerate(totals):
        constraint = pyscipopt.ExprCons(total, model.row_lower[row], model.row_upper[row])
        if row in switches:
            switch = switches[row]
            scip.chgVarType(x[switch.column], "B")
            scip.addConsIndicator(total <= model.row_upper[row], x[switch.column], bool(switch.value))
        else:
            scip.addCons(constraint)
    for sos in model.sos:
        (scip.addConsSOS1 if sos.kind == 1 else scip.addConsSOS2)([x[j] for j in sos.columns])
    if model.maximize:
        scip.setMaximize()
    scip.optimize()
    return scip.getStatus(), np.array([scip.getVal(each) for each in x]) if scip.getNSols() else None


@pytest.mark.parametrize("row", EXPECTED, ids=lambda row: row["file"])
def test_expected_outcome(row):
    if row["outcome"] == "refused":
        with pytest.raises(InputError, match=r", line \d+: "):
            read_model(FORMATS / row["file"])
        return
    model = read_model(FORMATS / row["file"])
    if row["file"] in SLOW:
        scip = pyscipopt.Model()
        scip.hideOutput()
        scip.readProblem(str(FORMATS / row["file"]))
        assert model.num_columns + len(model.indicators) == scip.getNVars()
        return
    status, x = solve(model)
    assert status == row["outcome"] or (status, row["outcome"]) == ("inforunbd", "unbounded")
    if status == "optimal":
        verdict = check(model, x)
        assert verdict.feasible
        assert verdict.objective == pytest.approx(float(row["objective"]), abs=1e-5)


@pytest.mark.parametrize("path", sorted(SHARED.glob("instances/easy/*.mps*")), ids=lambda path: path.name)
def test_both_formats_read_as_in_highs(path, tmp_path):
    assert differences(read_model(path), read_with_highs(path)) == []
    convert_with_highs(path, tmp_path / "m.lp")
    assert differences(read_model(tmp_path / "m.lp"), read_with_highs(tmp_path / "m.lp")) == []


@pytest.mark.parametrize("name", ["highs.sol", "scip.sol"])
def test_solver_solutions_verify(name):
    verdict = verify(FORMATS / "written/scip.lp", FORMATS / "written" / name)
    assert (verdict.feasible, verdict.objective) == (True, pytest.approx(152))


@pytest.mark.parametrize(("name", "objective"), [("egout", 568.1007), ("gt2", 21166), ("lseu", 1120)])
def test_start_files_load(name, objective):
    solution = read_solution(FORMATS / f"scip/{name}.mps.mst")
    assert (solution.objective, solution.sparse, bool(solution.values)) == (objective, True, True)
