"""Makes `SolverFactory("mipagent")` work with no import of ours, since Pyomo has no entry point for solvers.

`mipagent_pyomo.pth` runs this whenever Python starts, so it imports nothing. It only watches imports go by.
"""

import sys


def _make_solver(**keywords: object) -> object:
    from mipagent.plugins.pyomo import PyomoSolver

    return PyomoSolver(**keywords)


class _Watcher:
    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name.startswith("pyomo."):
            factory = getattr(sys.modules.get("pyomo.opt.base.solvers"), "SolverFactory", None)
            if factory is not None and "mipagent" not in factory:
                factory.register("mipagent", doc="An agent for hard mixed-integer programs")(_make_solver)


sys.meta_path.insert(0, _Watcher())
