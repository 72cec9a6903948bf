"""Record how the primal integral varies from run to run, into noise.json.

python -m experiments.improve.noise runs/noise 50v-10.mps.gz glass4.mps.gz cost266-UUE.mps.gz sct2.mps.gz
"""

import json
from pathlib import Path

import click

from experiments.improve import common
from instances.catalog import FAMILIES
from mipagent.skillstore.history import shipped_files

BUDGET, SEEDS, GENERATOR_SEED = 3.0, 5, 900


@click.command()
@click.argument("out", type=click.Path(path_type=Path))
@click.argument("others", nargs=-1, type=click.Path(exists=True, path_type=Path))
def main(out: Path, others: tuple[Path, ...]) -> None:
    kinds = [(family, size) for family in FAMILIES for size in ("medium", "large")]
    paths = [*(common.generated(out / "models", *kind, [GENERATOR_SEED])[0] for kind in kinds), *others]
    found = common.integrals(out / "jobs", {"agent": shipped_files()}, paths, SEEDS, BUDGET)["agent"]
    lines = (f' "{model.name}": {json.dumps([round(v, 4) for v in values])}' for model, values in found.items())
    Path(__file__).with_suffix(".json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
