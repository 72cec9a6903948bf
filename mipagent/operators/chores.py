"""Work that finds no solution itself but opens up operators that do."""

import numpy as np

from mipagent.kernels.native import MODULES, is_built
from mipagent.operators.context import Context, Report


def compile_kernels(context: Context) -> Report:
    from mipagent.kernels.build import build

    for module in MODULES:
        if not is_built(module):
            build(module)
        context.link.send("built")
    return Report(exhausted=True)


def find_structure(context: Context) -> Report:
    from mipagent.problem.naming import as_model, unpack
    from mipagent.structure.analysis import analyse

    problem = context.problem
    names = unpack(context.link.ask("names")["text"], problem.num_columns, "switch")
    structure = analyse(as_model(problem, names))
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
    return Report(exhausted=True, note=f"rows: {rows}; groupings: {', '.join(g.name for g in found) or 'none'}")
