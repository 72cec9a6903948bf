"""The operators that a hypothesis can name."""

from collections.abc import Callable

from mipagent.operators.anneal import anneal
from mipagent.operators.chores import compile_kernels, find_structure
from mipagent.operators.construct import construct
from mipagent.operators.context import Report
from mipagent.operators.dive import dive, pump, round_relaxation
from mipagent.operators.lns import search_by_distance, search_near_point, search_neighborhood
from mipagent.operators.relax_and_fix import relax_and_fix
from mipagent.operators.repair import repair
from mipagent.operators.tree import tree
from mipagent.operators.walk import local_search

_ALL: tuple[Callable[..., Report], ...] = (
    anneal,
    compile_kernels,
    construct,
    dive,
    find_structure,
    local_search,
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
