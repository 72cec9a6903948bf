"""Spoil the shipped skill, let the loop work on it, and measure on fresh models how much of the loss it wins back.

python -m experiments.improve.poor_skill runs/poor
"""

import math
from pathlib import Path

import click

from experiments.improve import common
from instances.catalog import FAMILIES, SIZES
from mipagent.planner.loading import DUAL, FORMAT, PRIMAL, Files
from mipagent.skillstore.content import write_version, write_yaml
from mipagent.skillstore.history import read_history, shipped_files
from mipagent.skillstore.tree import as_files, as_tree


def spoilt(files: Files) -> Files:
    """The trees take nearly all the time, and the neighborhoods that are left begin far too large."""
    tree = as_tree(files)
    for rule in tree[DUAL]["rules"].values():
        rule["prior"] = 10
    for rule in tree[PRIMAL]["rules"].values():
        if "not solution" not in rule.get("when", ()) and rule["operator"] not in ("compile_kernels", "find_structure"):
            rule["prior"] = rule.get("prior", 1) / 100
        if rule["operator"] == "search_neighborhood":
            rule["size"] = 0.8
    return as_files(tree, files)


@click.command()
@click.argument("out", type=click.Path(path_type=Path))
@click.option("--family", type=click.Choice(list(FAMILIES)), default="rostering", show_default=True)
@click.option("--size", type=click.Choice(SIZES), default="medium", show_default=True)
@click.option("--minutes", default=15.0, show_default=True)
@click.option("--run-budget", default=3.0, show_default=True)
@click.option("--models", default=8, show_default=True, help="In each of dev, val and the fresh set.")
def main(out: Path, family: str, size: str, minutes: float, run_budget: float, models: int) -> None:
    for name, first in (("dev", common.DEV), ("val", common.VAL)):
        common.generated(out / name, family, size, range(first, first + models))
    if not (out / "store" / "store.yaml").exists():
        write_version(out / "store" / "poor", spoilt(shipped_files()))
        write_yaml(out / "store" / "store.yaml", {"format": FORMAT, "accepted": "poor"})
    common.learn(out / "store", out / "dev", out / "val", minutes, run_budget, "--focus=primal")
    history = read_history(out / "store")
    versions = {"shipped": shipped_files(), "poor": history.before_learning.files, "learnt": history.current.files}
    fresh = common.generated(out / "fresh", family, size, range(common.FRESH, common.FRESH + models))
    found = common.integrals(out / f"bench-{history.accepted}", versions, fresh, 1, run_budget)
    means = {version: common.mean_integral(runs) for version, runs in found.items()}
    recovered = math.log(means["poor"] / means["learnt"]) / math.log(means["poor"] / means["shipped"])
    result = {"family": family, "size": size, "run_budget": run_budget, "primal_integrals": means}
    result |= {"gain": common.gain(found["poor"], found["learnt"]), "share_of_loss_recovered": round(recovered, 2)}
    common.publish(out, result | common.story(out / "store"))


if __name__ == "__main__":
    main()
