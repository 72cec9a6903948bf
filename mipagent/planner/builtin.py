"""The built-in planner: it turns a skill's rules into hypotheses about this model."""

from collections.abc import Sequence
from dataclasses import replace

from mipagent.planner.skill import Hypothesis, Skill


def opening_hypotheses(skill: Skill) -> list[Hypothesis]:
    return [rule for rule in skill.hypotheses if rule.each is None]


def grouping_hypotheses(
    skill: Skill, names: Sequence[str], counts: Sequence[int], ordered: Sequence[bool]
) -> list[Hypothesis]:
    """One hypothesis for each rule and each grouping that it applies to. Better groupings come first."""
    return [
        replace(
            rule,
            name=f"{rule.name}:{position + 1}",
            observation=f"{rule.observation}: {name}, with {count} groups",
            parameters={**rule.parameters, "grouping": position},
            prior=rule.prior / (1 + position / 2),
            each=None,
        )
        for rule in skill.hypotheses
        for position, (name, count, is_ordered) in enumerate(zip(names, counts, ordered, strict=True))
        if rule.each == "grouping" or (rule.each == "ordered_grouping" and is_ordered)
    ]
