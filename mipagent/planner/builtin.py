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


def partition_hypotheses(skill: Skill, names: Sequence[str]) -> list[Hypothesis]:
    """One hypothesis for each rule and each way to sort the rows into blocks. Better ones come first."""
    return [
        replace(
            rule,
            name=f"{rule.name}:{position + 1}",
            observation=f"{rule.observation}: {name}",
            parameters={**rule.parameters, "partition": position},
            bound_prior=(rule.bound_prior or rule.prior) / (1 + position),
            each=None,
        )
        for rule in skill.hypotheses
        if rule.each == "partition"
        for position, name in enumerate(names)
    ]


def case_hypotheses(rule: Hypothesis, splits: Sequence[tuple[int | str, float]]) -> list[Hypothesis]:
    """One hypothesis for each case of the splits, which are pairs of a column and a value."""
    count = 2 ** len(splits)
    return [
        replace(
            rule,
            name=f"{rule.name}:{number + 1}",
            parameters={
                **rule.parameters,
                "splits": splits,
                "part": {"split": rule.name, "number": number, "count": count},
            },
            each=None,
        )
        for number in range(count)
    ]
