"""A constructed Pyomo model or block."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from pyomo.common.gc_manager import PauseGC
from pyomo.core import Block, Constraint, Objective, SOSConstraint, Suffix, Var, maximize, value
from pyomo.core.base.block import BlockData
from pyomo.core.base.component import ActiveComponent
from pyomo.core.base.component_namer import name_repr
from pyomo.repn import generate_standard_repn

from mipagent.api.sources.draft import Draft, Source, not_a_model, unsupported
from mipverify import InputError

_UNDERSTOOD = (Block, Constraint, Objective, SOSConstraint, Suffix)
_PUNCTUATION = re.compile(r"[\W_]+")


def convert(model: Any) -> Source:
    if not isinstance(model, BlockData):
        raise not_a_model(model)
    if not model.parent_component().is_constructed():
        raise InputError(f"the model {model.name!r} is abstract: solve what its create_instance() returns")
    _refuse_other_components(model)
    # Collections of the model's many small objects would take longer than the reading.
    with PauseGC():
        return _Reader(model).read()


def _refuse_other_components(model: Any) -> None:
    for kind in model.collect_ctypes(active=True):
        if issubclass(kind, ActiveComponent) and kind not in _UNDERSTOOD:
            for each in model.component_data_objects(kind, active=True):
                raise unsupported("the component", each.name, f"is a {kind.__name__} that is not transformed")


def _keys(index: Any) -> tuple[Any, ...]:
    return () if index is None else index if type(index) is tuple else (index,)


class _Reader:
    def __init__(self, model: Any) -> None:
        self._model, self._draft = model, Draft("" if model.name == "unknown" else model.name)
        self._variables: list[Any] = []
        self._spellings: list[str] = []
        self._columns: dict[int, int] = {}
        self._shown: Callable[[Any], str] = lru_cache(None, typed=True)(name_repr)
        # Structure detection splits names at punctuation, but takes the middle dot for a letter.
        self._word: Callable[[Any], str] = lru_cache(None, typed=True)(lambda key: _PUNCTUATION.sub("·", str(key)))

    def read(self) -> Source:
        for component in self._model.component_objects(Var, active=True):
            if not component.is_reference():
                self._add_columns(component)
        self._add_objective()
        for component in self._model.component_objects(Constraint, active=True):
            for name, _, constraint in self._members(component):
                if constraint.active:
                    self._add_row(name, constraint)
        for sos in self._model.component_data_objects(SOSConstraint, active=True):
            if sos.level not in (1, 2):
                raise unsupported("the set", sos.name, f"is of level {sos.level}")
            members = list(sos.get_items())
            columns = self._columns_of([variable for variable, _ in members])
            self._draft.add_sos(sos.name, sos.level, columns, [value(weight) for _, weight in members])
        return Source(self._draft.finish(), self._variables, self._spellings)

    def _members(self, component: Any) -> Iterator[tuple[str, tuple[Any, ...], Any]]:
        """Each member with its name and keys. Asking each for its own name is several times slower."""
        stem = component.name
        for index, member in component.items():
            keys = _keys(index)
            yield f"{stem}[{','.join(map(self._shown, keys))}]" if keys else stem, keys, member

    def _add_columns(self, component: Any) -> None:
        """In the file, `plant[a].make[1]` is `plant_make[a,1]`: one family, with the blocks' indices as its own."""
        stem, outer, block = component.local_name, _keys(None), component.parent_block()
        while block is not None and block.parent_block() is not None:
            stem, outer = f"{block.parent_component().local_name}_{stem}", _keys(block.index()) + outer
            block = block.parent_block()
        for name, keys, variable in self._members(component):
            if id(variable) not in self._columns:
                self._columns[id(variable)] = self._draft.add_column(name, *_domain(name, variable))
                self._variables.append(variable)
                self._spellings.append(f"{stem}[{','.join(map(self._word, outer + keys))}]" if outer or keys else stem)

    def _columns_of(self, variables: Any) -> list[int]:
        """A constraint may use variables of a deactivated block, or from outside the block that is solved."""
        try:
            return [self._columns[id(variable)] for variable in variables]
        except KeyError:
            for variable in variables:
                if id(variable) not in self._columns:
                    self._add_columns(variable.parent_component())
            return [self._columns[id(variable)] for variable in variables]

    def _add_objective(self) -> None:
        objectives = list(self._model.component_data_objects(Objective, active=True))
        if len(objectives) > 1:
            raise unsupported("the objective", objectives[1].name, "is a second active one")
        for objective in objectives:
            terms = _linear("the objective", objective.name, objective.expr)
            self._draft.maximize, self._draft.offset = objective.sense == maximize, terms.constant
            self._draft.add_costs(self._columns_of(terms.linear_vars), terms.linear_coefs)

    def _add_row(self, name: str, constraint: Any) -> None:
        lower, body, upper = constraint.to_bounded_expression(evaluate_bounds=True)
        terms = _linear("the constraint", name, body)
        lower = None if lower is None else lower - terms.constant
        upper = None if upper is None else upper - terms.constant
        self._draft.add_row(name, self._columns_of(terms.linear_vars), terms.linear_coefs, lower, upper)


def _domain(name: str, variable: Any) -> tuple[float | None, float | None, bool]:
    """The bounds, and whether it is integer. To Pyomo, a fixed variable is a number, whatever its domain."""
    if variable.fixed and variable.value is not None:
        return variable.value, variable.value, False
    integer = variable.is_integer()
    if not integer and not variable.is_continuous():
        raise unsupported("the variable", name, f"has the domain {variable.domain}")
    lower, upper = variable.bounds
    return lower, upper, integer


def _linear(part: str, name: str, expression: Any) -> Any:
    try:
        terms = generate_standard_repn(expression, quadratic=False)
    except (TypeError, ValueError, ZeroDivisionError) as error:
        raise InputError(f"{part} {name!r} cannot be evaluated: {error}") from None
    if terms.nonlinear_expr is not None:
        raise unsupported(part, name, "is nonlinear")
    return terms
