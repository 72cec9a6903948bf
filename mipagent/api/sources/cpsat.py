"""CP-SAT's `CpModelProto`, where its constraints are linear or Boolean, under one enforcement literal at most."""

import math
from collections.abc import Iterable
from typing import Any

from mipagent.api.sources.draft import Draft, unsupported

# CP-SAT states a missing bound as a number near the end of the 64-bit range.
_ENDLESS = 2**61
_LARGEST_EXACT = 2**53
# How many of its literals each kind of constraint wants; None for all.
_COUNTS = {"bool_or": (1, math.inf), "at_most_one": (-math.inf, 1), "exactly_one": (1, 1), "bool_and": None}


def draft_of(proto: Any) -> Draft:
    draft = Draft(proto.name)
    if len(proto.assumptions):
        raise unsupported("the model", proto.name, "has assumptions")
    for column, variable in enumerate(proto.variables):
        lower, upper = _interval("the variable", variable.name or f"x{column}", variable.domain)
        draft.add_column(variable.name, lower, upper, integer=True)
    for row, constraint in enumerate(proto.constraints):
        _add_constraint(draft, constraint.name or f"c{row}", constraint)
    if proto.has_floating_point_objective():
        objective = proto.floating_point_objective
        draft.maximize, draft.offset = objective.maximize, objective.offset
        draft.add_costs(objective.vars, objective.coeffs)
    elif proto.has_objective():
        objective, scale = proto.objective, proto.objective.scaling_factor or 1.0
        if len(objective.domain):
            raise unsupported("the objective of", proto.name or "the model", "has a domain")
        columns, values = _terms("the objective", objective)
        draft.maximize, draft.offset = scale < 0, scale * objective.offset
        draft.add_costs(columns, [scale * value for value in values])
    return draft


def _interval(part: str, name: str, domain: Iterable[int]) -> tuple[float, float]:
    ends = list(domain) or [1, 0]
    if len(ends) > 2:
        raise unsupported(part, name, "has a domain with holes")
    if any(_LARGEST_EXACT < abs(end) < _ENDLESS for end in ends):
        raise unsupported(part, name, "has a bound beyond 2^53")
    return -math.inf if ends[0] <= -_ENDLESS else ends[0], math.inf if ends[1] >= _ENDLESS else ends[1]


def _terms(name: str, linear: Any) -> tuple[list[int], list[int]]:
    """A negative reference stands for minus the variable."""
    references, values = list(linear.vars), list(linear.coeffs)
    if max(map(abs, values), default=0) > _LARGEST_EXACT:
        raise unsupported("the expression of", name, "has a coefficient beyond 2^53")
    signed = [value if reference >= 0 else -value for reference, value in zip(references, values, strict=True)]
    return [max(reference, ~reference) for reference in references], signed


def _add_constraint(draft: Draft, name: str, constraint: Any) -> None:
    conditions = list(constraint.enforcement_literal)
    if len(conditions) > 1:
        raise unsupported("the constraint", name, "has several enforcement literals")
    if constraint.has_linear():
        draft.add_row(
            name, *_terms(name, constraint.linear), *_interval("the constraint", name, constraint.linear.domain)
        )
    else:
        _add_count(draft, name, constraint)
    for literal in conditions:
        draft.condition_last_row(max(literal, ~literal), int(literal >= 0))


def _add_count(draft: Draft, name: str, constraint: Any) -> None:
    """A constraint on how many literals hold. A negative literal stands for one minus the variable."""
    kind = next((kind for kind in _COUNTS if getattr(constraint, f"has_{kind}")()), None)
    if kind is None:
        present = [test[4:] for test in dir(constraint) if test.startswith("has_") and getattr(constraint, test)()]
        raise unsupported("the constraint", name, f"is of the type {''.join(present) or 'none'}")
    literals = list(getattr(constraint, kind).literals)
    least, most = _COUNTS[kind] or (len(literals), math.inf)
    negated = sum(literal < 0 for literal in literals)
    columns, signs = [max(each, ~each) for each in literals], [1 if each >= 0 else -1 for each in literals]
    draft.add_row(name, columns, signs, least - negated, most - negated)
