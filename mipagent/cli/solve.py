"""`mipagent solve`."""

import contextlib
import json
from pathlib import Path
from typing import Any

import click

from mipagent.cli import llm_options
from mipagent.cli.app import INTERRUPTED, Process
from mipagent.cli.units import DURATION, MEMORY, FiniteFloat
from mipagent.run.options import LLM_BUDGET, LLM_TIMEOUT, Options, usable_cores, usable_memory
from mipagent.workers.launcher import Launcher

PATH = click.Path(path_type=Path)


@click.command("solve", epilog="Example: mipagent solve model.mps --budget 10m --start last-week.sol")
@click.argument("model", type=PATH)
@click.option("--budget", type=DURATION, default="1h", show_default=True, help="Wall-clock time, reading included.")
@click.option("--threads", type=click.IntRange(min=1), help="Cores to keep busy.  [default: all that it may use]")
@click.option("--memory", type=MEMORY, help="Memory for all processes, such as 8G.  [default: 80% of what it may use]")
@click.option("--seed", type=int, default=0, show_default=True, help="Seed of the random choices.")
@click.option("--out", type=PATH, help="A new or empty run folder.  [default: runs/MODEL-TIME]")
@click.option("--start", type=PATH, help="A solution to start from; it may be partial or infeasible.")
@click.option(
    "--focus",
    type=click.Choice(["both", "primal", "dual"]),
    default="both",
    help="Whether the cores go to solutions, to the bound, or to both.",
)
@click.option("--gap", type=FiniteFloat(min=0), help="Stop at this relative gap, such as 0.01.")
@click.option("--target", type=FiniteFloat(), help="Stop at a solution at least this good.")
@click.option("--stall", type=DURATION, help="Stop when the best solution has not improved for this long.")
@click.option("--baseline", is_flag=True, help="First run a plain solver under the same limits, and compare.")
@click.option("--certify", is_flag=True, help="Prove a bound in exact arithmetic, and write certificate.json.")
@click.option(
    "--dec",
    "decomposition",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The model's blocks, as a .dec file.",
)
@click.option("--skills", type=PATH, help="A skill store to use.")
@click.option("--operator", "operators", type=PATH, multiple=True, help="A Python file with an operator to test.")
@llm_options.llm
@llm_options.notes
@llm_options.cases
@click.option("--llm-budget", type=click.IntRange(min=1), default=LLM_BUDGET, show_default=True, help="Tokens in all.")
@click.option("--llm-timeout", type=DURATION, default=LLM_TIMEOUT, show_default=True, help="Wait for one reply.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.pass_obj
def command(process: Process, model: Path, as_json: bool, threads: int | None, memory: int | None, **given: Any) -> int:
    """Search MODEL (MPS or LP, perhaps compressed) for a verified solution and a bound."""
    from mipagent.cli.progress import progress_display
    from mipagent.cli.summary import summary
    from mipagent.run.solve import solve

    options = Options(threads=threads or usable_cores(), memory=memory or usable_memory(), **given)
    with contextlib.closing(process.launcher or Launcher()) as launcher, progress_display() as display:
        result, folder = solve(model, options, launcher, process.began, display)
    click.echo(json.dumps({**result.as_json(), "folder": str(folder)}) if as_json else summary(result, folder))
    return INTERRUPTED if result.stop_reason == "interrupted" else int(result.status == "unknown")
