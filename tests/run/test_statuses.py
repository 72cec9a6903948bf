import csv
from pathlib import Path

import pytest

from mipverify import verify

FORMATS = Path(__file__).parents[3] / "shared" / "formats"
EXPECTED = list(csv.DictReader((FORMATS / "expected.csv").read_text().splitlines())) if FORMATS.is_dir() else []
EDGES = {
    "no integers": ("Maximize\n x + y + 5\nSubject To\n 2 x + 4 y <= 3\n", "optimal", 6.5),
    "no rows": ("Minimize\n x - y\nSubject To\nBounds\n y <= 2.5\nGeneral\n y\n", "optimal", -2),
    "no objective": ("Minimize\n obj:\nSubject To\n 3 x + 5 y = 22\nGeneral\n x y\n", "optimal", 0),
    "all columns fixed": ("Minimize\n 2 x\nSubject To\n x >= 1\nBounds\n x = 3\nGeneral\n x\n", "optimal", 6),
    "a bound that stands for infinity": (
        "Minimize\n y\nSubject To\n s <= 0.7\n s + 0.7 y >= 0.7\nBounds\n s <= 1e12\nBinary\n y\n",
        "optimal",
        0,
    ),
    "infeasible in integers": (
        "Minimize\n x\nSubject To\n 2 x + 4 y = 7\nGeneral\n x y\n",
        "infeasible",
        None,
    ),
    "unbounded": ("Maximize\n x\nSubject To\n x - y <= 1\nGeneral\n x\n", "unbounded", None),
    "infeasible with an unbounded relaxation": (
        "Maximize\n x\nSubject To\n 2 y + 2 z = 1\n x - y >= 0\nBinary\n y z\n",
        "infeasible",
        None,
    ),
    "crossed bounds": ("Minimize\n x\nSubject To\n x + y >= 0\nBounds\n 3 <= x <= 2\n", "infeasible", None),
    "no whole value": (
        "Minimize\n x\nSubject To\n x >= 0\nBounds\n 0.2 <= x <= 0.8\nGeneral\n x\n",
        "infeasible",
        None,
    ),
    "tiny coefficient": ("Maximize\n x\nSubject To\n 1e-10 x + y <= 1\nBinary\n y\n", "optimal", 1e10),
    "tiny row": ("Maximize\n x + y\nSubject To\n 1e-13 x + 1e-13 y <= 1e-3\nBinary\n y\n", "optimal", 1e10),
    "tiny costs": (
        "Maximize\n 3e-9 x + 4e-9 y\nSubject To\n 2 x + 3 y <= 7\nGeneral\n x y\n",
        "optimal",
        1e-8,
    ),
    "huge coefficients": (
        "Maximize\n x + y\nSubject To\n 2e16 x + 3e16 y <= 7e16\nGeneral\n x y\n",
        "optimal",
        3,
    ),
    "huge costs": ("Minimize\n 1e18 x + 3e18 y\nSubject To\n x + 2 y >= 3\nGeneral\n x y\n", "optimal", 3e18),
    "big-M that a tolerance would cheat": (
        "Minimize\n 1000 a + 1200 b + x + y\nSubject To\n x + y - w >= 5\n x - 1e9 a <= 0\n y - 1e9 b <= 0\n"
        " x - y - v <= 0\n w + v - u >= 0\nBinary\n a b\n",
        "optimal",
        1005,
    ),
    "indicator on an unbounded row": (
        "Maximize\n x - 2 z\nSubject To\n a: z = 0 -> x <= 3\n b: z = 1 -> x <= 10\nBinary\n z\n",
        "optimal",
        8,
    ),
    "infeasible through indicators": (
        "Minimize\n x\nSubject To\n a: z = 0 -> x <= 3\n b: z = 1 -> x <= 4\n c: x >= 5\nBinary\n z\n",
        "infeasible",
        None,
    ),
    "unbounded semi-continuous": (
        "Minimize\n x + 3 y\nSubject To\n x + y >= 2\nBounds\n x >= 5\nSemi-continuous\n x\n",
        "optimal",
        5,
    ),
}


@pytest.mark.parametrize("case", EDGES)
def test_an_edge_model_gets_its_status(solve, case):
    text, status, objective = EDGES[case]
    run = solve(text + "End\n", budget="10s")
    assert (run.status, run.result["status"]) == (0, status)
    assert run.result["objective"] == (None if objective is None else pytest.approx(objective, rel=1e-6, abs=0))


@pytest.mark.parametrize("row", EXPECTED, ids=lambda row: row["file"])
def test_a_shared_file_has_its_expected_outcome(solve, row):
    run = solve(FORMATS / row["file"], budget="3m")
    if row["outcome"] == "refused":
        assert (run.status, run.stderr.count("\n"), run.folder.exists()) == (2, 1, False)
        return
    assert run.result["status"] == row["outcome"]
    if row["objective"]:
        verdict = verify(FORMATS / row["file"], run.folder / "best.sol")
        assert verdict.feasible
        assert verdict.objective == pytest.approx(float(row["objective"]), abs=1e-5)


@pytest.mark.skipif(not EXPECTED, reason="the shared files are absent")
@pytest.mark.parametrize(
    ("model", "start"),
    [
        *((f"../instances/easy/{name}.mps.gz", f"scip/{name}.mps.mst") for name in ("egout", "gt2", "lseu")),
        *((f"written/{tool}.mps", f"written/{tool}.sol") for tool in ("highs", "scip")),
    ],
)
def test_a_shared_start_loads(solve, model, start):
    run = solve(FORMATS / model, "--start", FORMATS / start)
    assert run.result["status"] == "optimal"
    assert run.result["start"]["objective"] is not None or run.events("note")


@pytest.mark.parametrize("path", sorted((FORMATS.parent / "instances" / "easy").glob("*")), ids=lambda path: path.name)
def test_a_small_miplib_model_ends_with_its_known_value(solve, path):
    listed = (line.split() for line in (path.parents[1] / "miplib.solu").read_text().splitlines())
    mark, _, *value = next(entry for entry in listed if entry[1] == path.name.partition(".")[0])
    result = solve(path, budget="2m").result
    assert result["status"] == {"=opt=": "optimal", "=inf=": "infeasible"}[mark]
    assert result["objective"] == (pytest.approx(float(value[0]), rel=1e-6, abs=1e-6) if value else None)
