"""Finds the skill store, and reads its accepted version."""

import hashlib
import os
from pathlib import Path
from typing import Any

import platformdirs
import yaml

from mipagent.planner.skill import Hypothesis, Option, RaceTuning, Skill, Tuning
from mipverify import InputError

FORMAT = 1
_PACKAGE = Path(__file__).parents[1]
# A wheel carries the skills inside the package, and a checkout beside it.
SHIPPED = _PACKAGE / "shipped_skills" if (_PACKAGE / "shipped_skills").is_dir() else _PACKAGE.parent / "skills"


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
        race=make(RaceTuning, dual.get("race", {})),
        choices={name: tuple(make(Option, o) for o in options) for name, options in primal["choices"].items()},
        hypotheses=tuple(
            make(Hypothesis, {**rule, "side": side})
            for side, policy in (("dual", dual), ("primal", primal))
            for rule in policy["rules"]
        ),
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
