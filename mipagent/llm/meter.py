"""Every call goes through here: it is held to the token budget, retried, recorded and reported."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from time import monotonic, sleep

from mipagent.llm import record
from mipagent.llm.record import Messages, Reply
from mipagent.llm.source import Closed, Failed, Source

ATTEMPTS = 3
LONGEST_WAIT = 60.0
SHORTEST_REPLY = 500
# Low, since digests are full of numbers and names, and an estimate must not let the budget be passed.
BYTES_PER_TOKEN = 2


class Meter:
    """`report` takes the name and the fields of a ledger event."""

    def __init__(self, run: Path, budget: int, reply_tokens: int, report: Callable[..., None]) -> None:
        self._run, self._left, self._reply_tokens, self._report = run, budget, reply_tokens, report

    def ask(self, source: Source, messages: Messages) -> Reply:
        """Raises `Failed` after the last attempt, or `Closed`."""
        for attempt in range(ATTEMPTS - 1):
            try:
                return self._attempt(source, messages)
            except Failed as failure:
                wait = failure.wait
                sleep(min(wait, LONGEST_WAIT) if wait is not None and wait >= 0 else 0.5 * 4**attempt)
        return self._attempt(source, messages)

    def _attempt(self, source: Source, messages: Messages) -> Reply:
        prompt = _estimate(record.as_text(messages))
        if self._left - prompt < SHORTEST_REPLY:
            raise Closed(f"{max(self._left, 0)} tokens are left of --llm-budget, too few for another call")
        most = min(self._reply_tokens, self._left - prompt)
        record.append(self._run, "request", model=source.name, most_tokens=most, messages=messages)
        began = monotonic()
        try:
            reply = source.ask(messages, most)
        except Failed as failure:
            self._fail(source, began, prompt * failure.billed, failure)
            raise
        except Closed as failure:
            self._fail(source, began, 0, failure)
            raise
        record.append(self._run, "reply", model=source.name, **asdict(reply))
        self._book(source, began, reply.tokens or prompt + _estimate(reply.text), None)
        return reply

    def _fail(self, source: Source, began: float, tokens: int, failure: Exception) -> None:
        record.append(self._run, "failure", model=source.name, cause=str(failure))
        self._book(source, began, tokens, str(failure))

    def _book(self, source: Source, began: float, tokens: int, failure: str | None) -> None:
        self._left -= tokens
        seconds = round(monotonic() - began, 3)
        self._report("llm_call", model=source.name, tokens=tokens, seconds=seconds, failure=failure)


def _estimate(text: str) -> int:
    return len(text.encode()) // BYTES_PER_TOKEN
