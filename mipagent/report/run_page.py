"""The report on one run."""

import itertools
from collections.abc import Sequence
from pathlib import Path

from mipagent.manifest import operator_code
from mipagent.report import earnings
from mipagent.report.account import read_account
from mipagent.report.findings import CERTIFIED, FEASIBLE, MEANINGS, NUMERICAL, findings
from mipagent.report.matrix import matrix_charts
from mipagent.report.next_steps import next_steps
from mipagent.report.page import Page, Subject
from mipagent.report.sketch import find_sketch
from mipagent.report.style import COLOURS, OTHER
from mipagent.report.timeline import timeline
from mipagent.report.trajectories import distance_chart, values_chart
from mipagent.story import Chapter

VALUES_SHOWN = 40


def run_page(subject: Subject) -> Page:
    account = read_account(subject.folder, subject.name)
    result, chapters = account.result, account.chapters
    late = earnings.late_gains(account)
    colours = _colours(chapters, late)
    cores, sketch = timeline(account, colours), find_sketch(account.folder, account.manifest)
    charts = {
        "values": values_chart(account, colours),
        "distance": distance_chart(account, colours),
        "cores": cores and cores.chart,
        **(matrix_charts(sketch) if sketch else {}),
    }
    values = {
        "account": account,
        "result": result,
        "findings": {finding.name: finding for finding in findings(result, account.name)},
        "labels": {FEASIBLE: "feasible", NUMERICAL: "numerical", CERTIFIED: "certified"},
        "meanings": MEANINGS,
        "worked": list(earnings.what_worked(account)),
        "steps": next_steps(account),
        "earnings": earnings,
        "late": late,
        "colours": colours,
        "other": OTHER,
        "cores": cores,
        "sketch": sketch,
        "code": {chapter.arm: operator_code(account.folder, chapter.file) for chapter in chapters if chapter.file},
        "solution": _first_values(account.folder / "best.sol") if result.objective is not None else [],
    }
    return Page("run.html", values, {name: chart for name, chart in charts.items() if chart})


def _colours(chapters: Sequence[Chapter], late: dict[str, float]) -> dict[str, str]:
    """For the arms with the largest shares of the time or of a gain."""
    tables = [{each.arm: getattr(each, name) for each in chapters} for name in ("seconds", "gain", "bound_gain")]
    shares = [(value / sum(table.values()), arm) for table in (*tables, late) for arm, value in table.items() if value]
    return dict(zip(dict.fromkeys(arm for _, arm in sorted(shares, reverse=True)), COLOURS, strict=False))


def _first_values(path: Path) -> list[tuple[str, str]]:
    if not path.is_file() or path.is_symlink():
        return []
    with path.open(encoding="utf-8", errors="replace") as file:
        return [line.strip().rpartition(" ")[::2] for line in itertools.islice(file, 1, 1 + VALUES_SHOWN)]
