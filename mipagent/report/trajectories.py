"""Charts of the solution and the bound over time, with each step in the colour of its arm."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from bokeh.models import FixedTicker, Range1d
from bokeh.plotting import figure

from mipagent.gap import relative_gap
from mipagent.ledger import Event
from mipagent.report.account import Account
from mipagent.report.style import INK, MUTED, OTHER, chart, explain, percent_ticks, time_ticks, value_ticks
from mipagent.wording import number, span

MOST_STEPS = 1500
TICKS = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 60, 180, 600, 1800, 3600, 10800, 36000, 108000, 360000)
# Solutions from before this share of the run may lie off the chart: the first ones are often absurd.
EARLY = 0.02


def values_chart(account: Account, colours: Mapping[str, str]) -> figure | None:
    solutions, result = _thinned(account.of("incumbent"), "objective"), account.result
    bounds = _thinned(account.of("bound"), "bound")
    if not solutions and all(event["bound"] is None for event in bounds):
        return None
    plot = _over_time([*solutions[:1], *bounds[:1]], result.seconds, y_range=_span_of_interest(account))
    plot.yaxis.formatter = value_ticks()
    _steps(plot, bounds, [event["bound"] for event in bounds], colours, result.seconds)
    _steps(plot, solutions, [event["objective"] for event in solutions], colours, result.seconds)
    if result.certified_bound is not None:
        plot.hspan(y=[result.certified_bound], line_color="#1d7a46", line_dash="dotted", line_width=2)
    return plot


def distance_chart(account: Account, colours: Mapping[str, str]) -> figure | None:
    """On a logarithmic scale the small late steps show too."""
    solutions, best = _thinned(account.of("incumbent"), "objective"), account.result.objective
    distances = [relative_gap(event["objective"], best) for event in solutions] if best is not None else []
    if not any(distances):
        return None
    floor = min(filter(None, distances)) / 3
    plot = _over_time(solutions[:1], account.result.seconds, y_axis_type="log")
    plot.yaxis.formatter = percent_ticks()
    _steps(plot, solutions, [max(distance, floor) for distance in distances], colours, account.result.seconds)
    return plot


def _thinned(events: Sequence[Event], field: str) -> list[Event]:
    """Of too many steps, the largest and an even sample of the rest."""
    if len(events) <= MOST_STEPS:
        return list(events)
    values = np.array([event[field] for event in events], float)
    largest = np.argsort(np.abs(np.diff(values)))[-MOST_STEPS // 2 :] + 1
    even = np.linspace(0, len(events) - 1, MOST_STEPS // 2).astype(int)
    return [events[position] for position in np.union1d(largest, even)]


def _over_time(firsts: Sequence[Event], end: float, **settings: Any) -> figure:
    left = max(min(event["time"] for event in firsts), 0.01) / 1.2
    right = max(end, 1.2 * left) * 1.08
    plot = chart(300, x_axis_type="log", x_range=Range1d(start=left, end=right), **settings)
    ticks = [tick for tick in TICKS if left <= tick <= right]
    if len(ticks) > 1:
        plot.xaxis.ticker = plot.xgrid.ticker = FixedTicker(ticks=ticks[:: -(len(ticks) // 6 + 1)][::-1])
    plot.xaxis.formatter = time_ticks()
    return plot


def _span_of_interest(account: Account) -> Range1d:
    since, values = EARLY * account.result.seconds, [account.result.certified_bound]
    for kind, field in (("incumbent", "objective"), ("bound", "bound")):
        events = account.of(kind)
        # The first of many values is left out even if it came late.
        later = events[len(events) // 10 + (len(events) > 3) :]
        values += [event[field] for event in (*events[-1:], *later) if event["time"] >= since or event is events[-1]]
    known = [value for value in values if value is not None] or [0.0]
    margin = 0.08 * (max(known) - min(known)) or 0.05 * max(abs(known[0]), 1.0)
    return Range1d(start=min(known) - margin, end=max(known) + margin)


def _steps(
    plot: figure, events: Sequence[Event], heights: Sequence[float | None], colours: Mapping[str, str], end: float
) -> None:
    if not events:
        return
    solutions = events[0]["event"] == "incumbent"
    arms = [str(event["arm" if solutions else "source"]) for event in events]
    times, levels = np.array([max(event["time"], 0.01) for event in events]), np.array(heights, float)
    line: dict[str, Any] = {"line_color": INK} if solutions else {"line_color": MUTED, "line_dash": "dashed"}
    plot.step(np.append(times, end), np.append(levels, levels[-1]), mode="after", line_width=1.5, **line)
    data = {
        "x": times,
        "y": levels,
        "colour": [colours.get(arm, OTHER) for arm in arms],
        "value": [number(event["objective" if solutions else "bound"]) for event in events],
        "by": [_attribution(arm, event) for arm, event in zip(arms, events, strict=True)],
        "after": [span(event["time"]) for event in events],
    }
    marker = "circle" if solutions else "diamond"
    size = 8 if len(events) < 300 else 5
    dots = plot.scatter("x", "y", source=data, marker=marker, size=size, color="colour", line_color=None)
    explain(plot, dots, **{"solution" if solutions else "numerical bound": "@value"}, by="@by", after="@after")


def _attribution(arm: str, event: Event) -> str:
    detail = f"trial {event['trial']}" if event.get("trial") else event.get("derivation")
    return f"{arm} ({detail})" if detail else arm
