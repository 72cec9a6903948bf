"""A store's history in words, for `skills` and `improve-skills`."""

import difflib
import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from mipagent.wording import count

if TYPE_CHECKING:
    from mipagent.skillstore.records import Candidate, Difference, Gain, History, Version

ORIGINS = {"shipped": "as shipped", "person": "edited by a person", "loop": "made by the loop"}


def gain_text(gain: "Gain") -> str:
    interval = f", 95% interval {gain.low:.2f} to {gain.high:.2f}" if gain.low and gain.high else ""
    return f"{gain.ratio:.2f} ({count(gain.models, 'model')}, {count(gain.pairs, 'pair')}{interval})"


def verdict_text(candidate: "Candidate") -> str:
    acceptance = candidate.acceptance
    words = acceptance.verdict.replace("_", " ") + (f" as {acceptance.version}" if acceptance.version else "")
    return f"{words}: {acceptance.reason}" if acceptance.reason else words


def terms_text(candidate: "Candidate") -> str:
    acceptance = candidate.acceptance
    models = f"the family where {acceptance.scope}" if acceptance.scope else "models like those of val"
    focus = " with --focus dual" * (candidate.side == "dual")
    return f"runs of {acceptance.run_budget:g} s on {acceptance.threads} threads{focus}, on {models}"


def candidate_lines(candidate: "Candidate") -> Iterator[str]:
    yield f"{candidate.candidate} ({candidate.proposer}, under {candidate.proposed_under}): {candidate.hypothesis}"
    validation = candidate.validation
    gains = {"dev": candidate.development, "val": validation and validation.gain}
    for where, gain in (gains | {"the regression set": validation and validation.regression_set}).items():
        if gain:
            yield f"  gain in the {candidate.side} integral on {where}: {gain_text(gain)}"
    if validation and validation.other_integral:
        yield f"  gain in the other integral, which is not judged: {gain_text(validation.other_integral)}"
    yield f"  {verdict_text(candidate)}"
    if validation and validation.gain:
        yield f"  tested at the level {validation.alpha:.2g}; this holds for {terms_text(candidate)}"


def version_line(version: "Version", history: "History") -> str:
    source = ORIGINS[version.origin] + (f" from {version.parent}" if version.parent else "")
    for candidate in history.candidates:
        if candidate.candidate == version.candidate and (gain := candidate.validation and candidate.validation.gain):
            source += f" ({candidate.candidate}): gain in the {candidate.side} integral {gain_text(gain)}"
    return f"{'*' if version.name == history.accepted else ' '} {version.name}  {version.hash[:12]}  {source}"


def difference_lines(differences: Iterable["Difference"]) -> Iterator[str]:
    for each in differences:
        if len(each.path) == 1 and not isinstance(each.old, dict) and not isinstance(each.new, dict):
            old, new = (str(text or "").splitlines() for text in (each.old, each.new))
            yield from difflib.unified_diff(old, new, each.path[0], each.path[0], lineterm="")
        else:
            yield f"{' / '.join(each.path)}: {_value(each.old)} -> {_value(each.new)}"


def _value(value: Any) -> str:
    return "none" if value is None else json.dumps(value)
