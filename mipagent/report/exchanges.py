"""A run's calls to an LLM, numbered from 1."""

from pathlib import Path
from typing import Any

from mipagent.ledger import read_events
from mipagent.story import unusable


def read_exchanges(run: Path) -> list[dict[str, Any]]:
    """Each has the `model`, the `messages` that were sent, and a `reply` or a `failure` unless it is still open."""
    from mipagent.llm.record import EXCHANGES

    try:
        events = read_events(run / EXCHANGES) if (run / EXCHANGES).exists() else []
    except ValueError as error:
        raise unusable(run / EXCHANGES, str(error)) from None
    exchanges: list[dict[str, Any]] = []
    for event in events:
        if event["event"] == "request":
            exchanges.append({"exchange": len(exchanges) + 1, "model": event["model"], "messages": event["messages"]})
        elif exchanges and event["event"] == "reply":
            exchanges[-1] |= {"reply": event["text"], "cut_off": event["cut_off"], "tokens": event["tokens"]}
        elif exchanges:
            exchanges[-1]["failure"] = event["cause"]
    return exchanges
