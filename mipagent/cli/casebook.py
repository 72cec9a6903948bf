"""`mipagent casebook`."""

from pathlib import Path

import click

PATH = click.Path(path_type=Path)


@click.group("casebook")
def command() -> None:
    """Keep what runs have taught, for an LLM to read on models of like structure."""


@command.command("add")
@click.argument("run", type=PATH)
@click.option("--name", help="The case's name.  [default: the model's]")
@click.option("--store", type=PATH, help="A folder.  [default: MIPAGENT_CASEBOOK, else in your data folder]")
def add(run: Path, name: str | None, store: Path | None) -> None:
    """Distil the finished run in the folder RUN into a case."""
    from mipagent.casebook.distil import distil
    from mipagent.casebook.store import personal_store, save_case

    click.echo(save_case(distil(run, name), store or personal_store()))


@command.command("list")
def list_cases() -> None:
    """Show each case's file, and the arms that worked in it."""
    from mipagent.casebook.store import load_cases

    for path, case in load_cases().items():
        click.echo(f"{path}: {', '.join(str(each.get('arm')) for each in case.worked) or 'nothing worked'}")
