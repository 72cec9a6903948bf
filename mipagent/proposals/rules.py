"""The parts of a skill that only proposals need: its prose, and the numbers in `proposals.yaml`."""

from dataclasses import dataclass
from pathlib import Path

import yaml

from mipagent.planner.loading import SHIPPED, accepted_version, version_folder
from mipagent.planner.skill import Skill
from mipverify import InputError


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The shipped file explains each."""

    prior: float
    first: float
    size: float
    neighborhood_seconds: float
    other_seconds: float
    strikes: int
    first_call: float
    pause: float
    stall_seconds: float
    stall_share: float
    change: float
    repairs: int
    question_rounds: int
    reply_tokens: int
    cases: int
    bound_prior: float = 3.0
    cut_seconds: float = 3.0


def skill_file(skill: Skill, name: str, side: str = "primal") -> Path:
    """A file of one skill. A store that lacks it gets the shipped one."""
    own = version_folder(skill) / side / name
    return own if own.exists() else SHIPPED / accepted_version(SHIPPED) / side / name


def load_rules(skill: Skill) -> Rules:
    path = skill_file(skill, "proposals.yaml")
    try:
        return parse_rules(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path}: not usable: {error}") from error


def parse_rules(text: str | bytes) -> Rules:
    """Raises ValueError."""
    try:
        fields = yaml.load(text, yaml.CSafeLoader)
        return Rules(**{name: Rules.__annotations__[name](value) for name, value in fields.items()})
    except (ValueError, TypeError, KeyError, AttributeError, yaml.YAMLError) as error:
        raise ValueError(f"{type(error).__name__}: {' '.join(str(error).split())}") from error
