"""Where cases are kept: the shipped ones, and the user's own store."""

import os
import re
from dataclasses import asdict
from pathlib import Path

import platformdirs
import yaml

from mipagent.casebook.case import FORMAT, Case
from mipagent.files import replace_atomically
from mipagent.plain_text import as_yaml
from mipagent.validation import validate
from mipverify import InputError

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the cases inside the package, and a checkout beside it.
SHIPPED = _PACKAGE / "shipped_cases" if (_PACKAGE / "shipped_cases").is_dir() else _PACKAGE.parent / "casebook"


def personal_store() -> Path:
    return Path(os.environ.get("MIPAGENT_CASEBOOK") or platformdirs.user_data_path("mipagent") / "casebook")


def save_case(case: Case, store: Path) -> Path:
    if not re.fullmatch(r"\w[\w.+ -]*", case.name):
        raise InputError(f"{case.name!r} cannot name a case; give --name with letters, digits and hyphens")
    path = store / f"{case.name}.yaml"
    if path.exists():
        raise InputError(f"{path}: already exists; delete it, or give another --name")
    store.mkdir(parents=True, exist_ok=True)
    replace_atomically(path, as_yaml(asdict(case)).encode())
    return path


def load_cases() -> dict[Path, Case]:
    stores = dict.fromkeys(store.resolve() for store in (personal_store(), SHIPPED))
    return {path: _load(path) for store in stores for path in sorted(store.glob("*.yaml"))}


def _load(path: Path) -> Case:
    try:
        case = validate(Case, yaml.load(path.read_bytes(), yaml.CSafeLoader))
        if case.format != FORMAT:
            raise ValueError(f"its format is {case.format}, and this release reads format {FORMAT}")
    except (ValueError, yaml.YAMLError) as error:
        raise InputError(f"{path}: not a case: {' '.join(str(error).split())}") from None
    return case
