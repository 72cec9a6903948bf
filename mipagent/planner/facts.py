"""What a skill's conditions can ask about, and the conditions themselves."""

import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cache

import numpy as np

from mipagent.problem.problem import Problem, is_whole
from mipagent.solvers.gurobi_licence import gurobi_takes


@dataclass
class Facts:
    """The model's fixed features, and the state of the run as it changes. docs/skills.md defines each."""

    nonzeros: int = 0
    integers: int = 0
    binaries: int = 0
    continuous: int = 0
    binary_share: float = 0.0
    general_share: float = 0.0
    continuous_share: float = 0.0
    fractional_share: float = 0.0
    equation_share: float = 0.0
    conditions: int = 0
    rows_per_column: float = 0.0
    gurobi: bool = False
    threads: int = 1
    primal_focus: bool = False
    dual_focus: bool = False
    solution: bool = False
    start: bool = False
    near: bool = False
    relaxation: bool = False
    exact_relaxation: bool = False
    bound: bool = False
    given_blocks: bool = False
    pool: int = 0
    doubt: bool = False
    elapsed: float = 0.0
    stall: float = 0.0
    gap: float = math.inf
    propagation: bool = False
    local_search: bool = False
    graph: bool = False
    branching: bool = False
    first_order: bool = False
    compiled: bool = False


def measure(problem: Problem) -> Facts:
    free = problem.lower < problem.upper
    count = max(int(free.sum()), 1)
    continuous = ~problem.integer & free
    odd = ~is_whole(problem.values) & continuous[problem.columns]
    return Facts(
        nonzeros=len(problem.values),
        integers=int((problem.integer & free).sum()),
        binaries=int((problem.binary & free).sum()),
        continuous=int(continuous.sum()),
        binary_share=float((problem.binary & free).sum() / count),
        general_share=float((problem.integer & ~problem.binary & free).sum() / count),
        continuous_share=float(continuous.sum() / count),
        fractional_share=float(np.count_nonzero(problem.column_sums(odd)) / count),
        equation_share=np.count_nonzero(problem.row_lower == problem.row_upper) / max(problem.num_rows, 1),
        conditions=len(problem.conditions),
        gurobi=gurobi_takes(problem),
        rows_per_column=problem.num_rows / count,
    )


_CONDITION = re.compile(r"(not )?(\w+)(?: ([<>]) ([\d.e]+))?")


@cache
def parse_condition(text: str) -> Callable[[Facts], bool]:
    """A test from text such as "solution", "not solution" or "nonzeros > 1e5 and threads > 2"."""
    clauses = []
    for clause in text.split(" and "):
        match = _CONDITION.fullmatch(clause)
        if not match or match[2] not in {field.name for field in fields(Facts)}:
            raise ValueError(f"{clause!r} is not a condition on a known fact")
        clauses.append(
            (bool(match[1]), match[2], operator.lt if match[3] == "<" else operator.gt, float(match[4] or 0))
        )
    return lambda facts: all(
        compare(getattr(facts, name), limit) != negated for negated, name, compare, limit in clauses
    )
