"""A hypothesis as its author states it, and its translation for the scheduler."""

import ast
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Literal

from mipagent.planner.skill import Hypothesis, Skill
from mipagent.proposals.rules import Rules

Kind = Literal["neighborhood", "construction", "repair", "move", "reduction"]
NEEDS = {"neighborhood": ("solution",), "move": ("solution",), "repair": ("not solution", "near")}
LONGEST_TRIAL = 600


@dataclass(frozen=True, kw_only=True)
class Selection:
    """A neighborhood without code: the columns of `families` in some groups of `grouping`."""

    __pydantic_config__: ClassVar[Any] = {"extra": "forbid"}

    grouping: str | None
    pick: Literal["window", "random"]
    families: list[str]
    always_free: list[str]


@dataclass(frozen=True, kw_only=True)
class Proposal:
    """docs/operators.md defines the fields. None has a default, as strict structured output demands."""

    __pydantic_config__: ClassVar[Any] = {"extra": "forbid"}

    name: str
    observation: str
    action: str
    invariants: str
    released: str
    completion: str
    validation: str
    switch_after: int
    kind: Kind
    selection: Selection | None
    code: str | None
    solver: Literal["auto", "highs", "scip", "cpsat"]
    continuous: Literal["free", "fixed"]
    size: float | None
    seconds: float | None
    trials: int | None

    def __post_init__(self) -> None:
        demands = {
            "give either selection or code": (self.selection is None) != (self.code is None),
            "a selection must be of the kind neighborhood": not self.selection or self.kind == "neighborhood",
            "size must lie between 0 and 1": self.size is None or 0 < self.size < 1,
            f"seconds must lie between 0 and {LONGEST_TRIAL}": self.seconds is None
            or 0 < self.seconds <= LONGEST_TRIAL,
            "switch_after must be at least 1": self.switch_after >= 1,
            "trials must be at least 1": self.trials is None or self.trials >= 1,
        }
        if broken := [demand for demand, met in demands.items() if not met]:
            raise ValueError("; ".join(broken))
        if self.code is not None and self.kind not in functions(parse(self.code)):
            raise ValueError(f"the code must define {self.kind}(model, trial)")


def parse(code: str) -> ast.Module:
    """The syntax tree; nothing is run. Raises ValueError."""
    try:
        return ast.parse(code)
    except SyntaxError as error:
        raise ValueError(f"line {error.lineno} of the code: {error.msg}") from None
    except (RecursionError, MemoryError):
        raise ValueError("the code is nested too deeply") from None


def functions(tree: ast.Module) -> set[str]:
    return {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}


def as_hypothesis(proposal: Proposal, name: str, planner: str, skill: Skill, rules: Rules) -> Hypothesis:
    """What a neighborhood leaves open, the skill's choices decide anew for each trial."""
    searches = proposal.kind == "neighborhood"
    seconds = proposal.seconds or (rules.neighborhood_seconds if searches else rules.other_seconds)
    parameters = {
        "kind": proposal.kind,
        "code": proposal.code,
        "selection": proposal.selection and asdict(proposal.selection),
        "fix_continuous": proposal.continuous == "fixed",
        "least_seconds": seconds,
        "engine": _engine(skill, "highs" if proposal.solver == "auto" else proposal.solver, searches),
    }
    open_choices = {"engine": proposal.solver == "auto", "effort": proposal.seconds is None}
    return Hypothesis(
        name=name,
        planner=planner,
        observation=proposal.observation,
        action=proposal.action,
        invariants=proposal.invariants,
        released=proposal.released,
        completion=proposal.completion,
        operator="proposed",
        parameters=parameters,
        choices={c: c for c, is_open in open_choices.items() if searches and is_open and c in skill.choices},
        when=NEEDS.get(proposal.kind, ()),
        seconds=seconds,
        size=(proposal.size or rules.size) if searches else None,
        prior=rules.prior,
        first=rules.first,
        trials=proposal.trials,
        patience=proposal.switch_after,
    )


def _engine(skill: Skill, solver: str, for_neighborhoods: bool) -> dict[str, Any]:
    """Raw solver options can name files to write, so they come from the skill and never from a proposal."""
    tuned = (option.value for option in skill.choices.get("engine", ()) if for_neighborhoods)
    return next((engine for engine in tuned if engine["solver"] == solver), {"solver": solver, "options": {}})
