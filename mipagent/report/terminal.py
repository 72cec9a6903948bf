"""A run's story as lines for the terminal. Whoever prints them makes them `printable`."""

import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from mipagent.ledger import Event
from mipagent.manifest import operator_code
from mipagent.report.account import Account
from mipagent.report.earnings import earned, fate, outcomes, what_worked
from mipagent.report.findings import findings
from mipagent.report.next_steps import next_steps
from mipagent.story import Chapter
from mipagent.wording import count, number, percent, span

NOTES_TOLD = 8


class Heading(str):
    """A line that a terminal may show in bold."""


def opening(account: Account) -> Iterator[str]:
    result = account.result
    yield Heading(f"{account.model_name}: {result.status} ({account.ending})")
    yield from _labelled((finding.name, str(finding)) for finding in findings(result, account.name))
    if worked := list(what_worked(account)):
        yield from ("", Heading("What worked"), *_labelled(worked))
    yield from ("", Heading("What to try next"))
    for step in next_steps(account):
        yield f"  {step.reason}"
        yield from [f"      {step.command}"] if step.command else []


def story(account: Account, everything: bool) -> Iterator[str]:
    """Proposals, faults and the best built-in arms at length, and the other arms in a line each."""
    yield from opening(account)
    if notes := account.notes:
        shown = notes if everything else notes[-NOTES_TOLD:]
        yield from ("", Heading("Notes" if shown == notes else f"Notes, the last {len(shown)} of {len(notes)}"))
        yield from (f"  {line}" for note in shown for line in note.splitlines())
    best = {account.result.bound_source, *(arm for arm, _ in what_worked(account))}
    brief = []
    for chapter in account.chapters:
        if everything or chapter.arm in best or chapter.planner != "built-in" or chapter.last_fault:
            yield from ("", *told(chapter, account))
        else:
            brief.append((chapter.arm, f"{_spent(chapter)}; {earned(chapter)}; {fate(chapter, account)}"))
    if brief:
        yield from ("", Heading("Also tried"), *_labelled(brief))
    asked = f", --exchange 1 to {account.result.llm.calls}" if account.result.llm.calls else ""
    yield from ("", f"More: mipagent log {shlex.quote(str(account.name))} --arm NAME, --trial N{asked} or --all")


def told(chapter: Chapter, account: Account, in_full: bool = False) -> Iterator[str]:
    yield Heading(f"{chapter.arm} ({chapter.planner}): {earned(chapter)} in {span(chapter.seconds)}")
    stated = dict(chapter.stated)
    details = {"because": stated.pop("observation", None), "action": stated.pop("action", None)}
    details |= stated if in_full else {}
    details |= {
        "selects": _pairs(chapter.selection or {}),
        "code": chapter.file,
        "trials": outcomes(chapter),
        "fault": chapter.last_fault,
        "fate": fate(chapter, account),
    }
    yield from _labelled(details.items())
    if in_full and chapter.file and (code := operator_code(account.folder, chapter.file)):
        yield from ("", *(f"    {line}" for line in code.strip("\n").expandtabs().splitlines()))


def trial_rows(trials: Sequence[Event], most: int | None) -> Iterator[str]:
    shown = trials[-most:] if most else trials
    cut = f", the last {len(shown)} (--all lists all)" if len(shown) < len(trials) else ""
    yield Heading(f"{count(len(trials), 'trial')}{cut}")
    yield from filter(None, map(event_line, shown))


def trial_in_full(trial: Event, found: Sequence[Event], account: Account) -> Iterator[str]:
    yield Heading(f"Trial {trial['trial']} of {trial['arm']}: {trial['outcome']}")
    rest = {name: value for name, value in trial.items() if name not in ("event", "trial", "arm", "outcome", "time")}
    rest |= {"ended": trial["time"], "found": ", ".join(number(event["objective"]) for event in found)}
    yield from _labelled((name, _pairs(v) if isinstance(v, dict) else str(v)) for name, v in rest.items())
    yield from ("", *told(account.result.arms[trial["arm"]], account, in_full=True))


def exchange_in_full(exchange: Mapping[str, Any]) -> Iterator[str]:
    parts = [(message["role"], message["content"]) for message in exchange["messages"]]
    parts += [(name, exchange[name]) for name in ("reply", "failure") if name in exchange]
    tokens = f", {exchange['tokens']:,} tokens" if exchange.get("tokens") else ""
    yield Heading(f"Exchange {exchange['exchange']} with {exchange['model']}{tokens}")
    for role, text in parts:
        yield from ("", Heading(f"--- {role} ---"), *text.expandtabs().splitlines())


def event_line(event: Event) -> str | None:
    """None for an event that is no news."""
    match event["event"]:
        case "trial":
            gain = f" by {percent(event['gain'])}" if "gain" in event else ""
            note = event.get("note", "").strip().rpartition("\n")[2]
            news = f"#{event['trial']} {event['arm']}: {event['outcome']}{gain} in {span(event['seconds'])}  {note}"
        case "incumbent":
            news = f"solution {number(event['objective'])} from {event['arm']}"
        case "bound":
            news = f"numerical bound {number(event['bound'])} from {event['source']}"
        case "proposal":
            news = f"{event['planner']} proposes {event['arm']}: {event['action']}"
        case "note":
            news = event["text"]
        case _:
            return None
    return f"{event['time']:9.1f}s  {' '.join(news.splitlines())}".rstrip()


def _spent(chapter: Chapter) -> str:
    return f"{count(chapter.trials, 'trial')} in {span(chapter.seconds)}"


def _pairs(fields: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} {value}" for name, value in fields.items())


def _labelled(items: Iterable[tuple[str, str | None]]) -> Iterator[str]:
    filled = [(label, text) for label, text in items if text]
    width = max([8, *(len(label) for label, _ in filled)])
    for label, text in filled:
        for position, line in enumerate(text.splitlines()):
            yield f"  {'' if position else label:<{width}} {line}"
