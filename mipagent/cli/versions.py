"""What `--version` prints."""

import platform
from collections.abc import Iterator
from importlib.metadata import version
from importlib.util import find_spec


def versions() -> Iterator[str]:
    from pyscipopt import Model

    scip = Model()
    yield f"mipagent {version('mipagent')}"
    yield f"HiGHS {version('highspy')}"
    yield (
        f"SCIP {scip.getMajorVersion()}.{scip.getMinorVersion()}.{scip.getTechVersion()} "
        f"(PySCIPOpt {version('pyscipopt')})"
    )
    yield f"CP-SAT {version('ortools')} (OR-Tools)"
    if find_spec("gurobipy"):
        yield f"Gurobi {version('gurobipy')}"
    yield f"Python {platform.python_version()} on {platform.system()} {platform.machine()}"
