"""The operators that a hypothesis can name."""

import importlib
from collections.abc import Callable

from mipagent.operators.anneal import anneal
from mipagent.operators.bounding import case_tree, choose_cases, first_order_bound, grid_tree, refute, relaxed_tree
from mipagent.operators.chores import compile_kernels, find_structure
from mipagent.operators.construct import construct
from mipagent.operators.context import Report
from mipagent.operators.core_walk import core_walk
from mipagent.operators.decompose import decompose, find_blocks
from mipagent.operators.dive import dive, pump, relaxation_bound, round_relaxation, scale_slopes
from mipagent.operators.lns import polish, search_by_distance, search_near_point, search_neighborhood, search_presolved
from mipagent.operators.relax_and_fix import relax_and_fix
from mipagent.operators.repair import economise, repair
from mipagent.operators.restart import restart
from mipagent.operators.tree import tree
from mipagent.operators.walk import local_search


def _deferred(module: str, function: str) -> Callable[..., Report]:
    """Most runs need none of these, and should not wait for their imports."""
    return lambda context, **parameters: getattr(importlib.import_module(module), function)(context, **parameters)


_ALL: tuple[Callable[..., Report], ...] = (
    anneal,
    case_tree,
    choose_cases,
    compile_kernels,
    construct,
    core_walk,
    decompose,
    dive,
    economise,
    find_blocks,
    find_structure,
    first_order_bound,
    grid_tree,
    local_search,
    polish,
    pump,
    refute,
    relax_and_fix,
    relaxation_bound,
    relaxed_tree,
    repair,
    restart,
    round_relaxation,
    scale_slopes,
    search_by_distance,
    search_near_point,
    search_neighborhood,
    search_presolved,
    tree,
)
OPERATORS = {operator.__name__: operator for operator in _ALL} | {
    "certify": _deferred("mipagent.certify.operator", "certify"),
    "explain_conflict": _deferred("mipagent.conflict.explain", "explain_conflict"),
    "proposed": _deferred("mipagent.proposals.trial", "run_trial"),
    "proposed_bound": _deferred("mipagent.proposals.bound_trial", "run_bound_trial"),
}
