"""The files of a version: checking, sealing and writing them."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mipagent.files import replace_atomically
from mipagent.plain_text import as_yaml
from mipagent.planner.loading import (
    FORMAT,
    MALFORMED,
    Files,
    checked_policy,
    content_hash,
    operator_file,
    read_files,
    seal_path,
)
from mipagent.proposals.operator_file import parse_operator
from mipagent.proposals.rules import parse_rules

PROPOSALS = "primal/proposals.yaml"


@dataclass(frozen=True)
class Seal:
    """A version's content, and its checked policy, which a run loads without validating it again."""

    files: Files
    policy: dict[str, Any] | None


def seal_of(files: Files) -> Seal:
    """Raises ValueError, with the cause on one line, unless a run could use these files."""
    try:
        policy = checked_policy(files)
        if PROPOSALS in files:
            parse_rules(files[PROPOSALS])
        for operator in policy["operators"]:
            parse_operator(operator["name"], files[operator_file(operator["name"])])
        return Seal(files, json.loads(json.dumps(policy, allow_nan=False)))
    except MALFORMED as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
        raise ValueError(" ".join(cause.split())) from error


def write_seal(store: Path, seal: Seal) -> None:
    _write(seal_path(store, content_hash(seal.files)), json.dumps(vars(seal)))


def write_version(folder: Path, files: Files) -> None:
    """Make `folder` hold just these skill files. A new folder appears whole or not at all."""
    target = folder if folder.exists() else folder.with_name(f".{folder.name}")
    for name in read_files(target).keys() - files.keys():
        (target / name).unlink()
    for name, text in files.items():
        _write(target / name, text)
    target.rename(folder)


def write_snapshot(store: Path, seal: Seal) -> None:
    """A store with this one version and no history."""
    name = content_hash(seal.files)[:12]
    write_seal(store, seal)
    write_version(store / name, seal.files)
    write_yaml(store / "store.yaml", {"format": FORMAT, "accepted": name})


def write_yaml(path: Path, data: Any) -> None:
    _write(path, as_yaml(data))


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_atomically(path, text.encode(errors="surrogateescape"))
