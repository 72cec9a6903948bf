"""Writing files so that a crash never leaves half of one."""

import os
from collections.abc import Callable
from pathlib import Path


def replace_atomically(path: Path, content: bytes, accept: Callable[[Path], bool] | None = None) -> bool:
    """Put `content` at `path` in one step, unless `accept` turns down the file as it was written."""
    draft = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        draft.write_bytes(content)
        accepted = accept is None or accept(draft)
        if accepted:
            draft.replace(path)
        return accepted
    finally:
        draft.unlink(missing_ok=True)
