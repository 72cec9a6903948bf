"""A long campaign on models of many kinds, and then the three arms at equal total budget.

python -m experiments.improve.mixed runs/mixed DEV VAL TEST... --solu miplib.solu
"""

import json
from pathlib import Path

import click

from experiments.improve import common
from mipagent.skillstore.history import read_history

PATH = click.Path(exists=True, path_type=Path)


@click.command()
@click.argument("out", type=click.Path(path_type=Path))
@click.argument("dev", type=PATH)
@click.argument("val", type=PATH)
@click.argument("test", nargs=-1, required=True, type=PATH)
@click.option("--solu", type=PATH)
@click.option("--minutes", default=120.0, show_default=True)
@click.option("--run-budget", default=10.0, show_default=True)
@click.option("--horizon", default=730, show_default=True, help="Solves over which the learning is spread.")
def main(
    out: Path,
    dev: Path,
    val: Path,
    test: tuple[Path, ...],
    solu: Path | None,
    minutes: float,
    run_budget: float,
    horizon: int,
) -> None:
    known, store = [f"--solu={solu}"] if solu else [], out / "store"
    common.learn(store, dev, val, minutes, run_budget, *known)
    terms = (f"--budget={run_budget}", f"--threads={common.THREADS}", f"--horizon={horizon}", f"--skills={store}")
    jobs = out / f"bench-{read_history(store).accepted}"
    arms = common.mipagent(
        "bench", *test, "--arms=highs,agent-fixed,agent-updating", f"--out={jobs}", "--json", *terms, *known
    )
    common.publish(out, {"three_arms": json.loads(arms), **common.story(store)})


if __name__ == "__main__":
    main()
