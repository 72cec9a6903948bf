"""`python check_installed.py CHECKOUT`, in an environment with mipagent[pyomo] installed from that checkout."""

import json
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pyomo.environ as pyo

from mipagent.kernels.native import MODULES, object_file

# Where each folder of the checkout is installed.
HOMES = {
    "mipagent": "mipagent",
    "verifier/mipverify": "mipverify",
    "skills": "mipagent/shipped_skills",
    "casebook": "mipagent/shipped_cases",
}


def check_files(checkout: Path) -> None:
    installed = distribution("mipagent")
    site = Path(installed.locate_file(""))
    for folder, home in HOMES.items():
        tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=checkout / folder, text=True).split("\0")[:-1]
        missing = [name for name in tracked if not (site / home / name).is_file()]
        assert tracked and not missing, f"the wheel lacks these files of {folder}: {missing}"
    kernels = set((site / "mipagent" / "kernels" / "built").iterdir())
    assert kernels == set(map(object_file, MODULES)), f"the wheel's kernels are {kernels}"
    assert "-any" not in installed.read_text("WHEEL"), "the wheel holds machine code, but is tagged for any platform"


def check_command(checkout: Path) -> None:
    command, model = Path(sys.executable).with_name("mipagent"), checkout / "instances/examples/lot-sizing.mps"
    options = ["--budget", "60s", "--gap", "0.5", "--json"]
    result = json.loads(subprocess.check_output([command, "solve", model, *options]))
    subprocess.run([command, "verify", model, Path(result["folder"]) / "best.sol"], check=True)


def check_pyomo() -> None:
    model = pyo.ConcreteModel()
    model.x = pyo.Var(domain=pyo.Integers)
    model.floor, model.cost = pyo.Constraint(expr=2 * model.x >= 3), pyo.Objective(expr=model.x)
    pyo.assert_optimal_termination(pyo.SolverFactory("mipagent").solve(model, timelimit=60))
    assert model.x.value == 2


if __name__ == "__main__":
    check_files(Path(sys.argv[1]))
    check_command(Path(sys.argv[1]))
    check_pyomo()
    print("The installed package is whole, and solves.")
