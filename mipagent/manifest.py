"""Reads a run's manifest. A run folder may come from someone else, so no path in it may lead outside."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mipagent.story import unusable


@dataclass(frozen=True)
class Manifest:
    """`model` is the run's own copy, and `fields` is the whole file."""

    model: Path
    sha256: str
    columns: int
    rows: int
    nonzeros: int
    fields: dict[str, Any]


def read_manifest(run: Path) -> Manifest | None:
    """None if the run has not got as far as writing it."""
    path = run / "manifest.json"
    if not path.exists():
        return None
    try:
        fields = json.loads(path.read_bytes())
        model = fields["model"]
        sizes = {name: int(model[name]) for name in ("columns", "rows", "nonzeros")}
        return Manifest(inside(run, model["file"]), model["sha256"], fields=fields, **sizes)
    except (ValueError, KeyError, TypeError):
        raise unusable(path, "it is damaged") from None


def inside(run: Path, name: str) -> Path:
    if Path(name).is_absolute() or ".." in Path(name).parts:
        raise unusable(run, f"it names the file {name!r}, which is not in this folder")
    return run / name


def operator_code(run: Path, file: str) -> str | None:
    """A proposal's code, without the fields that were appended to it. None if its file is gone or only a link."""
    path = inside(run, file)
    if not path.is_file() or not path.resolve().is_relative_to(run.resolve()):
        return None
    text = path.read_text("utf-8", "replace")
    return text.rpartition("\n\nHYPOTHESIS =")[0] or text
