"""`mipagent verify`."""

import json
import math
from pathlib import Path

import click

from mipagent.cli.units import FiniteFloat


@click.command("verify", epilog="Example: mipagent verify model.mps runs/model-20270102-120000/best.sol")
@click.argument("model", type=click.Path(path_type=Path))
@click.argument("solution", type=click.Path(path_type=Path))
@click.option("--tolerance", type=FiniteFloat(min=0), help="Absolute tolerance.  [default: 1e-6]")
@click.option("--exact", is_flag=True, help="Check in rational arithmetic, with no tolerance.")
@click.option("--json", "as_json", is_flag=True, help="Print the verdict as JSON.")
def command(model: Path, solution: Path, tolerance: float | None, exact: bool, as_json: bool) -> int:
    """Check SOLUTION against MODEL, with no solver. The exit status is 1 if the check fails."""
    from mipverify import verify

    if exact and tolerance is not None:
        raise click.UsageError("--exact has no tolerance; give only one of the two")
    verdict = verify(model, solution, 1e-6 if tolerance is None else tolerance, exact)
    if as_json:
        worst = [{"kind": v.kind, "name": v.name, "amount": _finite(v.amount)} for v in verdict.violations]
        fields = {
            "feasible": verdict.feasible,
            "objective": _finite(verdict.objective),
            "count": verdict.count,
        }
        click.echo(json.dumps({**fields, "violations": worst}))
    elif verdict.feasible:
        click.echo(f"feasible, objective {verdict.objective:.15g}")
    else:
        click.echo(f"not feasible: {verdict.count} violation{'s' * (verdict.count > 1)}, the worst first")
        for violation in verdict.violations:
            click.echo(f"  {violation.kind} {violation.name}: {violation.amount:.6g}")
    return int(not verdict.feasible)


def _finite(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None
