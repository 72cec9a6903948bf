"""Numbers and users' text, as the terminal and the reports show them."""

import re

# Control characters, and those that turn the direction of writing or break lines.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def number(value: float | None) -> str:
    return "none" if value is None else f"{value:.10g}"


def percent(share: float | None) -> str:
    return "none" if share is None else f"{100 * share:.3g}%"


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'s' * (amount != 1)}"


def span(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.{2 if seconds < 1 else 1}f} s"
    if seconds < 3570:
        return f"{seconds / 60:.{1 if seconds < 600 else 0}f} min"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if minutes else f"{hours} h"


def printable(text: str) -> str:
    """Names and an LLM's words must not steer the terminal."""
    return _UNPRINTABLE.sub(" ", text)
