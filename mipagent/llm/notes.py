"""The user's description of a model."""

from pathlib import Path

from mipverify import InputError

LONGEST = 20_000


def read_notes(path: Path | None) -> str | None:
    if path is None:
        return None
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(LONGEST + 1)
    except UnicodeDecodeError:
        raise InputError(f"{path}: notes must be UTF-8 text") from None
    if len(text) > LONGEST:
        raise InputError(f"{path}: notes may have at most {LONGEST} characters")
    return text
