"""`mipagent report`."""

import json
from pathlib import Path

import click

from mipagent.cli.app import examples

PATH = click.Path(path_type=Path)
EXAMPLES = examples("report runs/plan", "report runs/bench-20270102-120000 --solu miplib.solu --out bench.html")


@click.command("report", epilog=EXAMPLES)
@click.argument("folder", type=PATH)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="[default: FOLDER/report.html]")
@click.option("--solu", type=PATH, help="For a bench folder: known objective values, in MIPLIB's .solu format.")
@click.option("--json", "as_json", is_flag=True, help="Print the file's path as JSON.")
def command(folder: Path, out: Path | None, solu: Path | None, as_json: bool) -> None:
    """Write a page that works offline about the run or the bench in FOLDER, and print its path."""
    from mipagent.report.write import write_report

    path = write_report(folder, out, solu=solu)
    click.echo(json.dumps({"report": str(path)}) if as_json else path)
