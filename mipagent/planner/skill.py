"""Skill versions: the rules, priors, sizes and solver settings that the built-in planner works from."""

import hashlib
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Literal

import platformdirs
import yaml

from mipagent.planner.facts import parse_condition
from mipverify import InputError

FORMAT = 1
_PACKAGE = Path(__file__).parents[1]
# A wheel carries the skills inside the package, and a checkout beside it.
SHIPPED = _PACKAGE / "shipped_skills" if (_PACKAGE / "shipped_skills").is_dir() else _PACKAGE.parent / "skills"


@dataclass(frozen=True, kw_only=True)
class Weighted:
    """Something that competes for time: open while all of `when` hold, its prior times each factor that holds."""

    __pydantic_config__: ClassVar[Any] = {"extra": "forbid"}

    name: str
    prior: float = 1.0
    when: tuple[str, ...] = ()
    factors: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for condition in (*self.when, *self.factors):
            parse_condition(condition)


@dataclass(frozen=True, kw_only=True)
class Option(Weighted):
    """One value for an operator's parameter. `effort` multiplies the trial's time limit."""

    value: Any = None
    effort: float = 1.0


@dataclass(frozen=True, kw_only=True)
class Hypothesis(Weighted):
    """A reason to try something, in words, and what the scheduler needs to test it. See docs/skills.md."""

    observation: str
    action: str
    invariants: str
    released: str
    completion: str
    operator: str
    parameters: dict[str, Any] = field(default_factory=dict)
    choices: dict[str, str] = field(default_factory=dict)
    each: Literal["grouping", "ordered_grouping"] | None = None
    seconds: float | None = None
    size: float | None = None
    home: str | None = None
    first: float = 1.0
    reserve: float = 0.0
    trials: int | None = None
    patience: int = 25
    planner: str = "built-in"

    @property
    def validation(self) -> str:
        return "each vector is saved, read back and checked against the unmodified model"

    @property
    def switch(self) -> str:
        if self.trials == 1:
            return "after one trial"
        limit = f", or after {self.trials} trials" if self.trials else ""
        return f"after {self.patience} trials in a row without gain, until the incumbent changes{limit}"


@dataclass(frozen=True, kw_only=True)
class Tuning:
    """The scheduler's numbers; the shipped policy explains each."""

    __pydantic_config__: ClassVar[Any] = {"extra": "forbid"}

    greed: float
    prior_gains: float
    largest_credit: float
    gain_memory: float
    lead_memory: float
    time_memory: float
    shortest_slice: float
    longest_slice: float
    nonzeros_per_doubling: float
    continuous_per_doubling: float
    first_columns: float
    grow: float
    shrink_gained: float
    shrink: float
    pool_size: int


@dataclass(frozen=True)
class Skill:
    version: str
    source: str
    digest: str
    tuning: Tuning
    choices: dict[str, tuple[Option, ...]]
    hypotheses: tuple[Hypothesis, ...]


def load_skill(store: Path | None = None) -> Skill:
    """The accepted version in `store`, else in MIPAGENT_SKILLS, else in the user's data folder, else as shipped."""
    personal = platformdirs.user_data_path("mipagent") / "skills"
    named = store or os.environ.get("MIPAGENT_SKILLS")
    folder = Path(named) if named else personal if (personal / "store.yaml").exists() else SHIPPED
    try:
        return _read(folder)
    except (OSError, ValueError, TypeError, KeyError, yaml.YAMLError) as error:
        raise InputError(f"{folder}: not a usable skill store: {' '.join(str(error).split())}") from error


def _read(folder: Path) -> Skill:
    index = yaml.load((folder / "store.yaml").read_bytes(), yaml.CSafeLoader)
    if index["format"] != FORMAT:
        raise ValueError(f"its format is {index['format']}, and this release reads format {FORMAT}")
    texts = [(folder / index["accepted"] / part / "policy.yaml").read_bytes() for part in ("primal", "dual")]
    primal, dual = (yaml.load(text, yaml.CSafeLoader) for text in texts)
    # Importing the validator takes as long as a first solution, so the shipped skills rely on their test.
    make = _construct if folder == SHIPPED else _validate
    skill = Skill(
        version=index["accepted"],
        source="shipped" if folder == SHIPPED else str(folder),
        digest=hashlib.sha256(b"".join(texts)).hexdigest()[:12],
        tuning=make(Tuning, primal["tuning"]),
        choices={name: tuple(make(Option, o) for o in options) for name, options in primal["choices"].items()},
        hypotheses=tuple(make(Hypothesis, rule) for rule in (*dual["rules"], *primal["rules"])),
    )
    for name, options in skill.choices.items():
        if all(option.when for option in options):
            raise ValueError(f"choice {name} needs one option without conditions")
    for hypothesis in skill.hypotheses:
        if not (0 <= hypothesis.reserve < 1 and (hypothesis.size is None or 0 < hypothesis.size < 1)):
            raise ValueError(f"rule {hypothesis.name}: reserve and size are shares, below 1")
        if unknown := set(hypothesis.choices.values()) - set(skill.choices):
            raise ValueError(f"rule {hypothesis.name} names the undefined choice {min(unknown)}")
    return skill


def _construct(kind: Any, fields: dict[str, Any]) -> Any:
    return kind(**fields)


def _validate(kind: Any, fields: dict[str, Any]) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(kind).validate_python(fields)
