"""`mipagent solve`."""

import contextlib
from pathlib import Path
from typing import Any

import click

from mipagent.capacity import usable_cores, usable_memory
from mipagent.cli import cluster_option, run_options
from mipagent.cli.app import Process, examples
from mipagent.cli.common import PATH
from mipagent.options import Options
from mipagent.workers.launcher import Launcher

EXAMPLES = examples(
    "solve model.mps --budget 10m",
    "solve model.mps --budget 1h --start last-week.sol --out runs/this-week",
    "solve model.lp.gz --gap 0.01 --json",
)


@click.command("solve", epilog=EXAMPLES)
@click.argument("model", type=PATH)
@click.option("--out", type=PATH, help="A new or empty run folder.  [default: runs/MODEL-TIME]")
@run_options.shared
@click.option("--baseline", is_flag=True, help="First run a plain solver under the same limits, and compare.")
@click.pass_obj
def command(process: Process, model: Path, as_json: bool, **values: Any) -> int:
    """Search MODEL (MPS or LP, perhaps compressed) for a verified solution and a bound."""
    from mipagent.cli.progress import progress_display
    from mipagent.cli.summary import conclude
    from mipagent.run.solve import solve

    machine: dict[str, Any] = {"threads": usable_cores(), "memory": usable_memory()}
    given = run_options.given(values)
    options, make_pool = Options(**machine | given), cluster_option.pool_maker(given)
    with contextlib.closing(process.launcher or Launcher()) as launcher, progress_display() as display:
        result, folder = solve(model, options, launcher, process.began, display, make_pool)
    return conclude(result, folder, options.report, as_json)
