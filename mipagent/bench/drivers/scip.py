"""SCIP with its default settings, which use one thread."""

import time

import pyscipopt
from pyscipopt import SCIP_EVENTTYPE, SCIP_STAGE

from mipagent.bench.drivers.stream import Stream, Task, drive


def solve(task: Task, stream: Stream) -> None:
    scip = pyscipopt.Model()
    scip.hideOutput()
    scip.readProblem(task.model_path)
    columns: list[pyscipopt.Variable] = []

    def report_solution(*_: object) -> None:
        found_at, best = time.monotonic(), scip.getBestSol()
        if not columns:  # wrapping them is slow, and must not delay the first solution
            columns.extend(scip.getVars())
            stream.write("names", [column.name for column in columns])
        stream.vector((best[column] for column in columns), found_at)

    def report_bound(*_: object) -> None:
        # Freeing an unfinished tree fires the event once more, with the incumbent's value as the bound.
        if scip.getStage() == SCIP_STAGE.SOLVING:
            stream.bound(scip.getDualbound())

    scip.attachEventHandlerCallback(report_solution, [SCIP_EVENTTYPE.BESTSOLFOUND])
    scip.attachEventHandlerCallback(report_bound, [SCIP_EVENTTYPE.DUALBOUNDIMPROVED])
    scip.setParam("randomization/randomseedshift", task.seed)
    scip.setParam("limits/time", task.seconds_left())
    scip.optimize()
    if scip.getStatus() == "infeasible":
        stream.write("infeasible")
    elif scip.getStatus() == "optimal":
        report_solution()
        stream.bound(scip.getDualbound())


if __name__ == "__main__":
    drive(solve)
