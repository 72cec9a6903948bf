"""A hypothesis about the bound as its author states it. It only picks among constructions that are always valid."""

import math
from dataclasses import asdict, dataclass, replace
from typing import Any, ClassVar, Literal

from mipagent.planner.builtin import case_hypotheses
from mipagent.planner.loading import SHIPPED, load_skill
from mipagent.planner.skill import Hypothesis, Skill
from mipagent.proposals.rules import Rules

MOST_SPLITS, MOST_CUTS = 3, 20


@dataclass(frozen=True)
class Term:
    """`columns` is a family, a type, or a pattern of names."""

    __pydantic_config__: ClassVar[Any] = {"extra": "forbid"}

    columns: str
    coefficient: float


@dataclass(frozen=True)
class Cut:
    __pydantic_config__: ClassVar[Any] = {"extra": "forbid"}

    terms: list[Term]
    at_least: float


@dataclass(frozen=True)
class CaseSplit:
    __pydantic_config__: ClassVar[Any] = {"extra": "forbid"}

    column: str
    at_most: int


@dataclass(frozen=True, kw_only=True)
class BoundProposal:
    """llm/prompts/dual_system.md defines the fields."""

    __pydantic_config__: ClassVar[Any] = {"extra": "forbid"}

    name: str
    observation: str
    action: str
    validation: str
    solver: Literal["highs", "scip"]
    cuts: list[Cut]
    splits: list[CaseSplit]
    drop: list[str]
    aggregate: list[str]
    continuous: list[str]
    blocks: str | None
    linking: list[str]

    def __post_init__(self) -> None:
        numbers = [number for cut in self.cuts for number in (cut.at_least, *(term.coefficient for term in cut.terms))]
        demands = {
            f"give at most {MOST_SPLITS} splits": len(self.splits) <= MOST_SPLITS,
            f"give at most {MOST_CUTS} cuts": len(self.cuts) <= MOST_CUTS,
            "a cut's numbers must be finite and below 1e12": all(math.fabs(number) < 1e12 for number in numbers),
            "give blocks or linking, not both": not (self.blocks and self.linking),
        }
        if broken := [demand for demand, met in demands.items() if not met]:
            raise ValueError("; ".join(broken))


def as_bound_hypotheses(
    proposal: BoundProposal, name: str, planner: str, skill: Skill, rules: Rules
) -> list[Hypothesis]:
    """One for each case, or a single one. The solvers' settings come from the skill's rules, or else the shipped."""
    known = *skill.hypotheses, *load_skill(SHIPPED).hypotheses
    tuned = [rule.parameters for rule in known if rule.side == "dual" and not rule.prior]
    engines = (each["engine"] for each in tuned if each.get("engine", {}).get("solver") == proposal.solver)
    fields = asdict(proposal)
    rule = Hypothesis(
        name=name,
        planner=planner,
        side="dual",
        observation=proposal.observation,
        action=proposal.action,
        invariants="every solution of the model stays a solution",
        released="every column",
        completion="by the solver",
        operator="proposed_bound",
        parameters={
            **{key: fields[key] for key in ("cuts", "drop", "aggregate", "continuous", "blocks", "linking")},
            "engine": next(engines),
            "settings": next(each["settings"] for each in tuned if "settings" in each),
            "cut_seconds": rules.cut_seconds,
        },
        trials=1,
        prior=0,
        bound_prior=rules.bound_prior,
    )
    if not proposal.splits:
        return [rule]
    shared = replace(rule, bound_prior=rules.bound_prior / 2 ** len(proposal.splits))
    return case_hypotheses(shared, [(split.column, split.at_most) for split in proposal.splits])
