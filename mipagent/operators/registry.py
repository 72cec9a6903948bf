"""The operators that a hypothesis can name."""

from collections.abc import Callable
from typing import Any

from mipagent.operators.anneal import anneal
from mipagent.operators.chores import compile_kernels, find_structure
from mipagent.operators.construct import construct
from mipagent.operators.context import Context, Report
from mipagent.operators.dive import dive, pump, round_relaxation
from mipagent.operators.lns import search_by_distance, search_near_point, search_neighborhood
from mipagent.operators.relax_and_fix import relax_and_fix
from mipagent.operators.repair import economise, repair
from mipagent.operators.tree import tree
from mipagent.operators.walk import local_search


def proposed(context: Context, **parameters: Any) -> Report:
    """A hypothesis of an LLM or the user. Most runs have none, and should not wait for its imports."""
    from mipagent.proposals.trial import run_trial

    return run_trial(context, **parameters)


_ALL: tuple[Callable[..., Report], ...] = (
    anneal,
    compile_kernels,
    construct,
    dive,
    economise,
    find_structure,
    local_search,
    proposed,
    pump,
    relax_and_fix,
    repair,
    round_relaxation,
    search_by_distance,
    search_near_point,
    search_neighborhood,
    tree,
)
OPERATORS = {operator.__name__: operator for operator in _ALL}
