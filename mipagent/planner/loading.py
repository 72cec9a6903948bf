"""Finds the skill store, and reads its accepted version."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import platformdirs
import yaml

from mipagent.planner.skill import Hypothesis, Option, RaceTuning, Skill, Tuning, Weighted
from mipverify import InputError

FORMAT = 1
_PACKAGE = Path(__file__).parents[1]
# A wheel carries the skills inside the package, and a checkout beside it.
SHIPPED = _PACKAGE / "shipped_skills" if (_PACKAGE / "shipped_skills").is_dir() else _PACKAGE.parent / "skills"
SEALED = "sealed"
PRIMAL, DUAL = "primal/policy.yaml", "dual/policy.yaml"
MALFORMED = (ValueError, TypeError, KeyError, AttributeError, yaml.YAMLError)

# The content of a version: the text of each file, by its path in the version's folder.
Files = Mapping[str, str]


def personal_store() -> Path:
    return platformdirs.user_data_path("mipagent") / "skills"


def named_store(store: Path | None) -> Path | None:
    named = store or os.environ.get("MIPAGENT_SKILLS")
    return Path(named) if named else None


def find_store(store: Path | None) -> Path:
    """`store`, else MIPAGENT_SKILLS, else the one in the user's data folder, else the shipped one."""
    return named_store(store) or (personal_store() if (personal_store() / "store.yaml").exists() else SHIPPED)


def unusable(folder: Path, error: Exception) -> InputError:
    return InputError(f"{folder}: not a usable skill store: {' '.join(str(error).split())}")


def load_skill(store: Path | None = None) -> Skill:
    """The accepted version of the store that `find_store` finds."""
    folder = find_store(store)
    try:
        version = accepted_version(folder)
        files = read_files(folder / version)
        digest = content_hash(files)
        # Importing the validator takes as long as a first solution. The shipped skills rely on their test,
        # and a sealed version was validated when it was written.
        if folder == SHIPPED:
            policy = _policy(files, lambda kind, fields: fields)
        else:
            policy = read_seal(folder, digest).get("policy") or checked_policy(files)
        return _skill(policy, version, "shipped" if folder == SHIPPED else str(folder), digest[:12])
    except (OSError, *MALFORMED) as error:
        raise unusable(folder, error) from error


def read_index(folder: Path) -> dict[str, Any]:
    index = yaml.load((folder / "store.yaml").read_bytes(), yaml.CSafeLoader)
    if index["format"] != FORMAT:
        raise ValueError(f"its format is {index['format']}, and this release reads format {FORMAT}")
    return index


def accepted_version(folder: Path) -> str:
    return read_index(folder)["accepted"]


def version_folder(skill: Skill) -> Path:
    return (SHIPPED if skill.source == "shipped" else Path(skill.source)) / skill.version


def operator_file(name: str) -> str:
    return f"primal/operators/{name}.py"


def read_files(folder: Path) -> dict[str, str]:
    paths = sorted([*folder.glob("*/*"), *folder.glob(operator_file("*"))])
    return {
        path.relative_to(folder).as_posix(): path.read_bytes().decode(errors="surrogateescape")
        for path in paths
        if path.suffix in (".yaml", ".md", ".py") and not path.name.startswith(".")
    }


def content_hash(files: Files) -> str:
    return hashlib.sha256(json.dumps(dict(files), sort_keys=True).encode()).hexdigest()


def seal_path(folder: Path, digest: str) -> Path:
    return folder / SEALED / f"{digest}.json"


def read_seal(folder: Path, digest: str) -> dict[str, Any]:
    """The `files` with this hash and their checked `policy`, or nothing if the store has not sealed them."""
    path = seal_path(folder, digest)
    return json.loads(path.read_bytes()) if path.exists() else {}


def checked_policy(files: Files) -> dict[str, Any]:
    """Both policies as plain data of the right types. Raises one of `MALFORMED`."""
    from mipagent.validation import adapter

    def check(kind: Any, fields: dict[str, Any]) -> dict[str, Any]:
        checked = adapter(kind).validate_python(fields)
        return {name: getattr(checked, name) for name in fields}

    policy = _policy(files, check)
    for operator in policy["operators"]:
        if not re.fullmatch(r"[\w-]+", operator["name"]) or operator_file(operator["name"]) not in files:
            raise ValueError(f"there is no file {operator_file(operator['name'])}")
    _skill(policy, "", "", "")
    return policy


def _policy(files: Files, check: Callable[[Any, dict[str, Any]], dict[str, Any]]) -> dict[str, Any]:
    if missing := [name for name in (PRIMAL, DUAL) if name not in files]:
        raise ValueError(f"the version has no {missing[0]}")
    primal, dual = (yaml.load(files[name], yaml.CSafeLoader) for name in (PRIMAL, DUAL))
    return {
        "tuning": check(Tuning, primal["tuning"]),
        "race": check(RaceTuning, dual.get("race", {})),
        "choices": {name: [check(Option, o) for o in options] for name, options in primal["choices"].items()},
        "rules": [
            check(Hypothesis, {**rule, "side": side})
            for side, policy in (("dual", dual), ("primal", primal))
            for rule in policy["rules"]
        ],
        "operators": [check(Weighted, operator) for operator in primal.get("operators", ())],
    }


def _skill(policy: dict[str, Any], version: str, source: str, digest: str) -> Skill:
    skill = Skill(
        version=version,
        source=source,
        digest=digest,
        tuning=Tuning(**policy["tuning"]),
        race=RaceTuning(**policy["race"]),
        choices={name: tuple(Option(**o) for o in options) for name, options in policy["choices"].items()},
        hypotheses=tuple(Hypothesis(**rule) for rule in policy["rules"]),
        operators=tuple(Weighted(**operator) for operator in policy["operators"]),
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
