"""`solve`: hand the model over, run the command, and bring back its result."""

import os
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Unpack

from mipagent.api.handover import Handover
from mipagent.api.options import Options, as_flags, refuse_unknown, seconds
from mipagent.api.process import Command
from mipagent.api.result import Interrupted, Progress, Result
from mipagent.capacity import usable_cores
from mipagent.result import Conflict

DEFAULT_BUDGET = "1h"
_AS_STATED = (
    *("status", "objective", "dual_bound", "gap", "bound_evidence"),
    *("stop_reason", "certified", "certified_bound"),
)


def solve(
    model: object,
    *,
    progress: Callable[[Progress], object] | None = None,
    verbose: bool = False,
    **options: Unpack[Options],
) -> Result:
    """Search `model` for a verified solution and a bound, as `mipagent solve` does with these `options`.

    `model` is a path, `Arrays`, or a highspy, PySCIPOpt, OR-Tools, PuLP or Pyomo model, and is left unchanged.
    The `budget` counts from this call. `progress` hears of each new solution and bound; by raising StopIteration
    it ends the run, which then returns as usual. With `verbose`, the command's progress lines go to stderr.

    Raises InputError for a model or an option value that cannot be used, and Interrupted on Ctrl-C.
    """
    return solve_from(time.monotonic(), model, progress=progress, verbose=verbose, **options)


def solve_from(
    began: float,
    model: object,
    /,
    progress: Callable[[Progress], object] | None = None,
    verbose: bool = False,
    **options: Any,
) -> Result:
    """As `solve`, with a budget that counts from the `time.monotonic()` of `began`."""
    refuse_unknown(options)
    given = {name: value for name, value in options.items() if value is not None}
    budget = seconds("budget", given.get("budget", DEFAULT_BUDGET))
    with tempfile.TemporaryDirectory(prefix="mipagent-") as scratch:
        handover = Handover(model, Path(scratch))
        if "start" in given:
            given["start"] = handover.start_file(given["start"])
        folder = Path(given.get("out") or _new_folder(handover.path)).absolute()
        given |= {"out": folder, "budget": max(began + budget - time.monotonic(), 1e-3)}
        command = Command([*as_flags(given), str(handover.path)], folder, Path(scratch))
        try:
            if given.get("threads") != 1 and usable_cores() > 1:
                handover.read_ahead()
            command.follow(began, progress, verbose)
        except StopIteration:
            command.stop()
        except BaseException as error:
            command.stop()
            if (answer := command.answer()) is None:
                raise
            if isinstance(error, KeyboardInterrupt):
                raise Interrupted(_result(answer, handover, folder, began)) from None
            error.add_note(f"the run is saved in {folder}")
            raise
        if (answer := command.answer()) is None:
            raise command.failure()
        return _result(answer, handover, folder, began)


def _new_folder(model: Path) -> Path:
    """The ledger can only be followed in a folder that is known beforehand, and calls may start at once."""
    return Path("runs") / f"{model.name.partition('.')[0]}-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(3).hex()}"


def _result(answer: Mapping[str, Any], handover: Handover, folder: Path, began: float) -> Result:
    handover.read_from(folder / "model" / handover.path.name)
    x, values = (None, {}) if answer["objective"] is None else handover.solution(folder / "best.sol")
    conflict = None
    if found := answer["conflict"]:
        rows, bounds = handover.own_rows(found["rows"]), handover.own_columns(found["bounds"])
        conflict = Conflict(**found | {"rows": rows, "bounds": bounds})
    return Result(
        **{name: answer[name] for name in _AS_STATED},
        conflict=conflict,
        seconds=time.monotonic() - began,
        folder=folder,
        x=x,
        values=values,
        details=answer,
    )
