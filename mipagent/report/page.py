"""What every kind of report is made of: a template, its values and its charts, rendered to one file."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
from bokeh.core.types import ID
from bokeh.embed import json_item
from bokeh.plotting import figure
from bokeh.resources import Resources

from mipagent import wording


@dataclass(frozen=True)
class Subject:
    """`folder` is where the files are, and `name` is what the user calls it. `solu` lists known objective values."""

    folder: Path
    name: Path
    solu: Path | None = None


@dataclass(frozen=True)
class Page:
    """The template extends base.html, and places each of `charts` with `chart(NAME, CAPTION)`."""

    template: str
    values: Mapping[str, Any]
    charts: Mapping[str, figure]


def render(page: Page) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("mipagent.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # Bokeh defines an object where it first occurs, so the keys must keep their order.
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters |= {name: getattr(wording, name) for name in ("number", "percent", "span")}
    environment.filters["counted"] = wording.count
    items = [json_item(chart, ID(f"chart-{name}")) for name, chart in page.charts.items()]
    library = Resources(mode="inline", components=["bokeh"], log_level="warn").js_raw if items else []
    return environment.get_template(page.template).render(**page.values, charts=page.charts, items=items, bokeh=library)
