"""Whether Gurobi would take a problem, told from its licence file: importing it would delay every run."""

import contextlib
import importlib.util
import os
from datetime import date
from pathlib import Path

import numpy as np

from mipagent.problem.problem import Problem

# The most columns, and the most constraints, under the licence that comes with the wheel.
WHEEL_LIMIT = 2000
# Such a licence would send the model to another machine.
_REMOTE = {"COMPUTESERVER", "CSMANAGER", "CLOUDACCESSID"}


def gurobi_takes(problem: Problem) -> bool:
    """False without gurobipy, with MIPAGENT_GUROBI=0, and with a licence that is expired, remote or too small."""
    spec = importlib.util.find_spec("gurobipy")
    if spec is None or spec.origin is None or os.environ.get("MIPAGENT_GUROBI") == "0":
        return False
    licence = _licence(Path(spec.origin).parent)
    if licence is None or _REMOTE & licence.keys() or licence.get("EXPIRATION", "9999") < date.today().isoformat():
        return False
    return licence.get("TYPE") != "PIP" or max(problem.num_columns, _constraints(problem)) <= WHEEL_LIMIT


def _licence(package: Path) -> dict[str, str] | None:
    """The fields of the file that Gurobi would use."""
    named = os.environ.get("GRB_LICENSE_FILE")
    installed = [folder for root in ("/opt", "/Library") for folder in sorted(Path(root).glob("gurobi*"))]
    folders = [Path(), Path(os.path.expanduser("~")), *installed, package / ".libs"]
    for path in [Path(named)] if named else [folder / "gurobi.lic" for folder in folders]:
        with contextlib.suppress(OSError):
            lines = (line.partition("=") for line in path.read_text(errors="replace").splitlines())
            return {name.strip().upper(): value.strip() for name, _, value in lines}
    return None


def _constraints(problem: Problem) -> int:
    """A range takes two, as the adapter states it."""
    lower = np.append(problem.row_lower, problem.conditions["lower"])
    upper = np.append(problem.row_upper, problem.conditions["upper"])
    return int(np.isfinite(lower).sum() + (np.isfinite(upper) & (lower != upper)).sum())
