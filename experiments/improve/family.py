"""Learn on one generated family, then compare with the shipped skill on fresh models and on other kinds.

python -m experiments.improve.family rostering runs/rostering [OTHER MODELS...]
"""

from pathlib import Path

import click

from experiments.improve import common
from instances.catalog import FAMILIES, SIZES
from mipagent.planner.facts import measure, parse_condition
from mipagent.problem.reformulate import reformulate
from mipagent.skillstore.history import read_history
from mipverify import read_model


@click.command()
@click.argument("family", type=click.Choice(list(FAMILIES)))
@click.argument("out", type=click.Path(path_type=Path))
@click.argument("others", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--size", type=click.Choice(SIZES), default="medium", show_default=True)
@click.option("--minutes", default=45.0, show_default=True)
@click.option("--run-budget", default=4.0, show_default=True)
@click.option("--models", default=12, show_default=True, help="In each of dev, val and the fresh set.")
@click.option("--seeds", default=2, show_default=True, help="Of the final comparison.")
def main(
    family: str,
    out: Path,
    others: tuple[Path, ...],
    size: str,
    minutes: float,
    run_budget: float,
    models: int,
    seeds: int,
) -> None:
    for name, first in (("dev", common.DEV), ("val", common.VAL)):
        common.generated(out / name, family, size, range(first, first + models))
    common.learn(out / "store", out / "dev", out / "val", minutes, run_budget, "--focus=primal")
    history = read_history(out / "store")
    versions = {"shipped": history.before_learning.files, "learnt": history.current.files}
    fresh = common.generated(out / "fresh", family, size, range(common.FRESH, common.FRESH + models))
    kinds = [(other, each) for other in FAMILIES if other != family for each in ("medium", "large")]
    elsewhere = [*(common.generated(out / "elsewhere", *kind, [common.FRESH])[0] for kind in kinds), *others]
    result = {"family": family, "size": size, "run_budget": run_budget}
    for name, paths in (("fresh", fresh), ("elsewhere", elsewhere)):
        found = common.integrals(out / f"bench-{history.accepted}-{name}", versions, paths, seeds, run_budget)
        means = {version: common.mean_integral(runs) for version, runs in found.items()}
        in_scope = sum(_in_scope(path, history.campaigns[-1].scope) for path in paths)
        result[name] = {**means, "gain": common.gain(found["shipped"], found["learnt"]), "in_scope": in_scope}
    common.publish(out, result | common.story(out / "store"))


def _in_scope(path: Path, scope: str | None) -> bool:
    return scope is None or parse_condition(scope)(measure(reformulate(read_model(path)).problem))


if __name__ == "__main__":
    main()
