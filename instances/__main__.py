"""`python -m instances FAMILY --size SIZE --seed N --out FILE`."""

from pathlib import Path

import click

from instances.catalog import FAMILIES, SIZES, generate, generate_scaled
from mipagent.mps_writer import write_mps


@click.command()
@click.argument("family", type=click.Choice(list(FAMILIES)))
@click.option("--size", type=click.Choice(SIZES), help="[default: small]")
@click.option("--nonzeros", type=click.IntRange(min=100), help="Scale facility-location to about this many.")
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), required=True, help="An .mps file.")
def main(family: str, size: str | None, nonzeros: int | None, seed: int, out: Path) -> None:
    """Generate a feasible model of a family."""
    if out.suffix != ".mps":
        raise click.UsageError("--out must end in .mps")
    if nonzeros and (size or family != "facility-location"):
        raise click.UsageError("--nonzeros replaces --size, and only for facility-location")
    model = generate_scaled(nonzeros, seed) if nonzeros else generate(family, size or "small", seed)
    try:
        write_mps(model, out)
    except OSError as error:
        raise click.UsageError(f"cannot write {out}: {error.strerror or error}") from error
    click.echo(f"{out}: {model.num_columns:,} columns, {model.num_rows:,} rows, {len(model.rows):,} nonzeros")


if __name__ == "__main__":
    main()
