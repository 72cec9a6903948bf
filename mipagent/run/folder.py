"""The run folder, and the manifest that freezes a run's baseline."""

import hashlib
import itertools
import json
import shutil
import time
from pathlib import Path
from typing import Any

from mipagent.files import replace_atomically
from mipagent.ledger import FORMAT
from mipagent.planner.skill import Skill
from mipagent.run.options import Options
from mipverify import InputError, Model

PACKAGES = ("mipagent", "highspy", "pyscipopt", "ortools")


def refuse_used(out: Path | None) -> None:
    if out is not None and out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out}: already exists, and a run is never overwritten; name a new or empty folder")


def create_folder(out: Path | None, model_path: Path) -> Path:
    """The folder named, or else a new `runs/MODEL-TIME`. Making `model` in it claims it for this run alone."""
    stem = f"{model_path.name.partition('.')[0]}-{time.strftime('%Y%m%d-%H%M%S')}"
    for attempt in itertools.count(1):
        folder = out or Path("runs") / (stem if attempt == 1 else f"{stem}-{attempt}")
        try:
            (folder / "model").mkdir(parents=True)
        except FileExistsError:
            if not (folder / "model").exists():
                raise
            refuse_used(out)
        else:
            break
    return folder


def write_json(path: Path, content: dict[str, Any]) -> None:
    replace_atomically(path, (json.dumps(content, indent=2, allow_nan=False) + "\n").encode())


def freeze(folder: Path, model_path: Path, model: Model, skill: Skill, options: Options, **more: Any) -> None:
    from importlib.metadata import version

    copy = shutil.copyfile(model_path, folder / "model" / model_path.name)
    with copy.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    limits = ("budget", "threads", "memory", "focus", "gap", "target", "stall")
    manifest = {
        "format": FORMAT,
        "model": {
            "file": f"model/{copy.name}",
            "sha256": digest,
            "sense": "maximize" if model.maximize else "minimize",
            "columns": model.num_columns,
            "rows": model.num_rows,
            "nonzeros": len(model.values),
        },
        "versions": {package: version(package) for package in PACKAGES},
        "skill": {"version": skill.version, "source": skill.source, "digest": skill.digest},
        "limits": {name: getattr(options, name) for name in limits},
        "seed": options.seed,
        "certify": options.certify,
        "decomposition": options.decomposition and str(options.decomposition),
    }
    write_json(folder / "manifest.json", manifest | more)
