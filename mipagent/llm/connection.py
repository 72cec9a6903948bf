"""Where a run's prompts go. It imports no client library, so the coordinator may ask."""

import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from mipagent.llm.record import read_replies
from mipverify import InputError

REPLAY = "replay:"
DEFAULT_URL = "https://api.openai.com/v1"


def base_url() -> str:
    return os.environ.get("OPENAI_BASE_URL") or DEFAULT_URL


def api_key() -> str:
    return os.environ.get("OPENAI_API_KEY", "").strip()


def replay_path(name: str) -> Path | None:
    return Path(name.removeprefix(REPLAY)).expanduser() if name.startswith(REPLAY) else None


def destination(names: Sequence[str]) -> str:
    """Who is asked, and where. Raises `InputError` if that cannot work."""
    if paths := [path for name in names if (path := replay_path(name))]:
        if len(names) > 1:
            raise InputError("a replay cannot be part of an ensemble")
        return f"{len(read_replies(paths[0]))} answers replayed from {paths[0]}"
    if not api_key() and base_url() == DEFAULT_URL:
        raise InputError("--llm needs OPENAI_API_KEY, or OPENAI_BASE_URL for a server that takes no key")
    if not (api_key().isascii() and api_key().isprintable()):
        raise InputError("OPENAI_API_KEY holds a character that no key has")
    return f"{', '.join(names)} at {_host()}"


def _host() -> str:
    """Without the user name, the password and the path, any of which can hold a secret."""
    try:
        url = urlsplit(base_url())
        if url.scheme in ("http", "https") and url.hostname:
            return f"{url.hostname}:{url.port}" if url.port else url.hostname
    except ValueError:
        pass
    raise InputError("OPENAI_BASE_URL is not an address such as http://127.0.0.1:8080/v1")


def redact(text: str) -> str:
    """Servers quote a wrong key back. A very short one is a placeholder, and would match ordinary text."""
    for secret in (api_key(), urlsplit(base_url()).password or ""):
        if len(secret) >= 8:
            text = text.replace(secret, "[key]")
    return text
