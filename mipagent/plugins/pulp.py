"""`problem.solve(mipagent.PulpSolver(timeLimit=600))`."""

import time
from dataclasses import replace
from typing import Any

import numpy as np
import pulp

from mipagent.api.call import solve_from
from mipagent.api.options import refuse_unknown
from mipagent.api.result import Interrupted, Result
from mipagent.api.sources.draft import Source
from mipagent.api.sources.pulp import PULP_4, convert

# As with PuLP 3's own solvers, the first is "Optimal" for any solution, and the second tells whether it is proved.
_PULP_3_STATUSES = {
    "optimal": ("LpStatusOptimal", "LpSolutionOptimal"),
    "feasible": ("LpStatusOptimal", "LpSolutionIntegerFeasible"),
    "infeasible": ("LpStatusInfeasible", "LpSolutionInfeasible"),
    "unbounded": ("LpStatusUnbounded", "LpSolutionUnbounded"),
    "unknown": ("LpStatusNotSolved", "LpSolutionNoSolutionFound"),
}
_PULP_4_STOPS = {"budget": "TimeLimit", "gap": "GapLimit", "target": "GapLimit", "interrupted": "Interrupted"}


class PulpSolver(pulp.LpSolver):
    """Takes PuLP's usual arguments, and any of `mipagent.solve`. After a solve, `result` is that call's result."""

    name = "MIPAGENT"

    def __init__(
        self,
        mip: bool = True,
        msg: bool = True,
        timeLimit: float | None = None,
        gapRel: float | None = None,
        warmStart: bool = False,
        **options: Any,
    ) -> None:
        refuse_unknown(options.keys() - {"progress"})
        super().__init__(mip, msg, timeLimit=timeLimit, gapRel=gapRel, warmStart=warmStart, **options)
        self.result: Result | None = None

    def available(self) -> bool:
        return True

    def copy(self) -> "PulpSolver":
        return type(self)(self.mip, self.msg, self.timeLimit, **self.optionsDict)

    def actualSolve(self, lp: Any, **options: Any) -> Any:
        began, clocks = time.monotonic(), pulp.apis.core.clocks() if PULP_4 else None
        source = convert(lp)
        if not self.mip:
            source = replace(source, model=replace(source.model, integer=np.zeros_like(source.model.integer)))
        given = {"budget": self.timeLimit, "verbose": bool(self.msg), **self.optionsDict, **options}
        given.setdefault("gap", given.pop("gapRel", None))
        start = [variable.varValue for variable in source.variables] if given.pop("warmStart") else []
        if any(value is not None for value in start):
            given.setdefault("start", start)
        try:
            result = solve_from(began, source, **given)
        except Interrupted as interruption:
            self._load(lp, source, interruption.result, clocks)
            raise
        return self._load(lp, source, result, clocks)

    def _load(self, lp: Any, source: Source, result: Result, clocks: Any) -> Any:
        """Without a solution the values become None, so that those of an earlier solve cannot pass for one."""
        self.result = result
        values = [None] * len(source.variables) if result.x is None else result.x.tolist()
        for variable, value in zip(source.variables, values, strict=True):
            variable.varValue = value
        if result.x is not None:
            for row in lp.constraints():
                row.slack = -row.value()
        if not PULP_4:
            lp.assignStatus(*(getattr(pulp, name) for name in _PULP_3_STATUSES[result.status]))
            return lp.status
        proved = result.status in ("optimal", "infeasible", "unbounded")
        status = pulp.LpSolveStatus[
            result.status.title() if proved else _PULP_4_STOPS.get(result.stop_reason, "Stopped")
        ]
        return self.buildStats(lp, status, result.x is not None, start=clocks, best_bound=result.dual_bound)
