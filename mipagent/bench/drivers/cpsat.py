"""CP-SAT through its MIP front end, which logs values as it goes and returns one vector at the end."""

import gzip
import os
import re
import threading
import time
from typing import Any

from ortools.linear_solver.python import model_builder_helper as ortools

from mipagent.bench.drivers.stream import Stream, Task, drive

_PROGRESS = re.compile(rb"#(\d+|Bound)\s+\S+\s+best:(\S+)\s+next:\[(?:(\S+),(\S+))?\]")


class _Log:
    """Reads progress off this process's standard output, as the front end's log callback is unusable."""

    def __init__(self, stream: Stream, maximize: bool) -> None:
        self.last_solution_at: float | None = None
        self._stream = stream
        self._maximize = maximize
        reading, writing = os.pipe()
        os.dup2(writing, 1)
        os.close(writing)
        self._reader = threading.Thread(target=self._follow, args=(reading,))
        self._reader.start()

    def finish(self) -> None:
        os.dup2(2, 1)
        self._reader.join()

    def _follow(self, descriptor: int) -> None:
        with open(descriptor, "rb") as lines:
            for match in filter(None, map(_PROGRESS.match, lines)):
                label, best, low, high = match.groups()
                if label != b"Bound":
                    self.last_solution_at = time.monotonic()
                    self._stream.write("logged", float(best), self.last_solution_at)
                # An empty range of next values means that the gap is closed.
                self._stream.bound(float((high if self._maximize else low) or best))


def _read(path: str) -> Any:
    model = ortools.ModelBuilderHelper()
    if path.lower().endswith(".gz"):
        with gzip.open(path) as file:
            readable = model.import_from_mps_string(file.read().decode(errors="replace"))
    else:
        readable = model.import_from_mps_file(path)
    if not readable:
        raise ValueError("OR-Tools cannot read this model")
    return model


def solve(task: Task, stream: Stream) -> None:
    model = _read(task.model_path)
    solver = ortools.ModelSolverHelper("sat")
    solver.enable_output(True)
    # CP-SAT's default seed is 1.
    solver.set_solver_specific_parameters(f"num_workers:{task.threads} random_seed:{task.seed + 1}")
    solver.set_time_limit_in_seconds(task.seconds_left())
    log = _Log(stream, model.maximize())
    solver.solve(model)
    log.finish()
    if solver.has_solution():
        found_at = log.last_solution_at or time.monotonic()
        stream.bound(solver.best_objective_bound())
        columns = range(model.num_variables())
        stream.write("names", [model.var_name(column) for column in columns])
        stream.vector(map(solver.variable_value, columns), found_at)
    elif solver.status() == ortools.SolveStatus.INFEASIBLE:
        stream.write("infeasible")
    elif solver.status() in (ortools.SolveStatus.MODEL_INVALID, ortools.SolveStatus.ABNORMAL):
        raise ValueError("CP-SAT refuses this model")


if __name__ == "__main__":
    drive(solve)
