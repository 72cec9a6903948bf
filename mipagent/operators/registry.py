"""The operators that a hypothesis can name."""

from collections.abc import Callable
from typing import Any

from mipagent.operators.anneal import anneal
from mipagent.operators.bounding import case_tree, choose_cases, grid_tree, refute, relaxed_tree
from mipagent.operators.chores import compile_kernels, find_structure
from mipagent.operators.construct import construct
from mipagent.operators.context import Context, Report
from mipagent.operators.decompose import decompose, find_blocks
from mipagent.operators.dive import dive, pump, relaxation_bound, round_relaxation
from mipagent.operators.lns import search_by_distance, search_near_point, search_neighborhood
from mipagent.operators.relax_and_fix import relax_and_fix
from mipagent.operators.repair import economise, repair
from mipagent.operators.tree import tree
from mipagent.operators.walk import local_search


def proposed(context: Context, **parameters: Any) -> Report:
    """A hypothesis of an LLM or the user. Most runs have none, and should not wait for its imports."""
    from mipagent.proposals.trial import run_trial

    return run_trial(context, **parameters)


def proposed_bound(context: Context, **parameters: Any) -> Report:
    from mipagent.proposals.bound_trial import run_bound_trial

    return run_bound_trial(context, **parameters)


_ALL: tuple[Callable[..., Report], ...] = (
    anneal,
    case_tree,
    choose_cases,
    compile_kernels,
    construct,
    decompose,
    dive,
    economise,
    find_blocks,
    find_structure,
    grid_tree,
    local_search,
    proposed,
    proposed_bound,
    pump,
    refute,
    relax_and_fix,
    relaxation_bound,
    relaxed_tree,
    repair,
    round_relaxation,
    search_by_distance,
    search_near_point,
    search_neighborhood,
    tree,
)
OPERATORS = {operator.__name__: operator for operator in _ALL}
