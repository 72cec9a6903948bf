"""`mipagent log`: a run, told by hypothesis."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from mipagent.story import Chapter


@click.command("log")
@click.argument("run", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(run: Path, as_json: bool) -> None:
    """Tell what the run in the folder RUN tried, why, and what came of it. It may still be running."""
    from mipagent.run.result import Result
    from mipagent.story import run_events, tell
    from mipagent.wording import number

    events, result = run_events(run), Result()
    for event in events:
        result.apply(event)
    chapters, notes = tell(events), [event["text"] for event in events if event["event"] == "note"]
    if as_json:
        record = {"result": result.as_json(), "notes": notes, "hypotheses": list(map(asdict, chapters))}
        click.echo(json.dumps(record, indent=2))
        return
    values = f"objective {number(result.objective)}, bound {number(result.dual_bound)}"
    lines = [f"{result.status} after {result.seconds:.1f} s: {values}", *notes]
    lines += [line for chapter in chapters for line in ("", *_lines(chapter))]
    # An LLM wrote some of this, so no control character may reach the terminal.
    click.echo("\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines))


def _lines(chapter: "Chapter") -> Iterator[str]:
    earned = f"{chapter.improvements} improvements, gain {100 * chapter.gain:.3g}%"
    ending = ", withdrawn" if chapter.withdrawn else ""
    yield f"{chapter.arm} ({chapter.planner}): {earned} in {chapter.seconds:.1f} s{ending}"
    last = {name: value for name, value in chapter.last.items() if value != chapter.last_fault}
    details = {
        "because": chapter.stated["observation"],
        "action": chapter.stated["action"],
        "code": chapter.file,
        "trials": ", ".join(f"{count} {outcome}" for outcome, count in chapter.outcomes.items()) or "none",
        "last": ", ".join(f"{name} {value}" for name, value in last.items()),
        "fault": chapter.last_fault,
    }
    for label, text in details.items():
        for position, line in enumerate((text or "").splitlines()):
            yield f"  {'' if position else label:<8} {line}"
