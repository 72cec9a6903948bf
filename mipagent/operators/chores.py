"""Work that finds no solution itself but opens up operators that do."""

import numpy as np

from mipagent.kernels.native import MODULES, is_built
from mipagent.operators.context import Context, Report
from mipverify.model import Model


def compile_kernels(context: Context) -> Report:
    from mipagent.kernels.build import build

    for module in MODULES:
        if not is_built(module):
            build(module)
        context.link.send("built")
    return Report(exhausted=True)


def find_structure(context: Context) -> Report:
    from mipagent.structure.analysis import analyse

    problem = context.problem
    names = context.link.ask("names")["text"].tobytes().decode().split("\n")
    names += [f"switch{column}" for column in range(len(names), problem.num_columns)]
    arrays = {name: array for name, array in problem.arrays().items() if name not in ("offset", "conditions")}
    model = Model(
        name="",
        maximize=False,
        offset=0.0,
        semi=np.zeros(problem.num_columns, bool),
        column_names=names,
        row_names=[""] * problem.num_rows,
        **arrays,
    )
    structure = analyse(model)
    found = structure.groupings
    if found:
        context.link.send(
            "groupings",
            labels=np.stack([grouping.labels for grouping in found]),
            ordered=[grouping.ordered for grouping in found],
            names=[grouping.name for grouping in found],
            counts=[len(grouping.keys) for grouping in found],
        )
    rows = ", ".join(f"{count} {kind}" for kind, count in structure.row_classes.items())
    return Report(
        exhausted=True, note=f"rows: {rows}; groupings: {', '.join(g.name for g in found) or 'none'}"
    )
