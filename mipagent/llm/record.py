"""The exchanges with an LLM: saved in the run folder, and read back for a replay."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mipagent.ledger import read_events
from mipverify import InputError

EXCHANGES = Path("llm", "exchanges.jsonl")
NEXT_PROMPT = Path("llm", "next-prompt.md")
ANSWER_SUFFIXES = (".json", ".txt", ".md")

Messages = list[dict[str, str]]


@dataclass(frozen=True)
class Reply:
    """`tokens` covers the prompt too, and is None where the server does not say."""

    text: str
    cut_off: bool = False
    tokens: int | None = None


def append(run: Path, event: str, **fields: Any) -> None:
    (run / EXCHANGES).parent.mkdir(exist_ok=True)
    with (run / EXCHANGES).open("a", encoding="utf-8") as file:
        file.write(json.dumps({"event": event, **fields}) + "\n")


def as_text(messages: Messages) -> str:
    return "\n".join(f"<!-- {message['role']} -->\n{message['content']}" for message in messages)


def read_replies(path: Path) -> list[Reply]:
    """From a run folder, its record, one answer's file, or a folder of those in the order of their names."""
    record = path / EXCHANGES if (path / EXCHANGES).exists() else path
    try:
        if record.suffix == ".jsonl":
            events = (event for event in read_events(record) if event["event"] == "reply")
            return [Reply(event["text"], event["cut_off"], event["tokens"]) for event in events]
        if (path / "trials.jsonl").exists():
            raise InputError(f"{path}: this run asked no LLM, so there is nothing to replay")
        files = sorted(each for each in path.iterdir() if each.suffix in ANSWER_SUFFIXES) if path.is_dir() else [path]
        return [Reply(file.read_text(encoding="utf-8")) for file in files]
    except OSError as error:
        raise InputError(f"{path}: cannot be replayed: {error.strerror}") from None
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path}: cannot be replayed: not a record of exchanges, nor UTF-8 text") from None
