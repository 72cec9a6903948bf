"""The look that all charts share.

Bokeh reads `$$` in titles, legends and axis labels as mathematics, and would fetch a library to set it. So names
reach a chart only as data for its tooltips, which show them as text, and legends are part of the page.
"""

from typing import Any

from bokeh.models import CustomJSTickFormatter, HoverTool
from bokeh.models.renderers.glyph_renderer import GlyphRenderer
from bokeh.plotting import figure

INK, MUTED, RULE, OTHER = "#1c2430", "#5d6878", "#e6e9ee", "#b9c0ca"
# Tableau 10 without its grey, which is kept for the arms that have no colour of their own.
COLOURS = ("#4e79a7", "#f28e2b", "#59a14f", "#e15759", "#b07aa1", "#76b7b2", "#edc948", "#9c755f", "#ff9da7")
FONT = "system-ui, sans-serif"

_TIME = """
const [size, unit] = [[3600, "h"], [60, "min"]].find(([size]) => tick >= size && tick % size == 0) ?? [1, "s"]
return `${+(tick / size).toPrecision(6)} ${unit}`
"""
_VALUE = 'return tick.toLocaleString("en", {maximumSignificantDigits: 10})'
_PERCENT = "return `${+(100 * tick).toPrecision(3)}%`"


def chart(height: int, tools: str = "box_zoom,reset", **settings: Any) -> figure:
    """No tool is active on a touch, so that a finger scrolls the page."""
    settings = {"sizing_mode": "stretch_width", "toolbar_location": "above" if tools else None} | settings
    plot = figure(height=height, tools=tools, outline_line_color=None, min_border_right=20, **settings)
    plot.toolbar.update(logo=None, active_drag=None)
    plot.grid.grid_line_color = RULE
    for axis in (*plot.xaxis, *plot.yaxis):
        axis.update(axis_line_color=None, major_tick_line_color=None, minor_tick_line_color=None)
        axis.update(major_label_text_color=MUTED, major_label_text_font=FONT)
    return plot


def time_ticks() -> CustomJSTickFormatter:
    return CustomJSTickFormatter(code=_TIME)


def value_ticks() -> CustomJSTickFormatter:
    return CustomJSTickFormatter(code=_VALUE)


def percent_ticks() -> CustomJSTickFormatter:
    return CustomJSTickFormatter(code=_PERCENT)


def explain(plot: figure, glyphs: GlyphRenderer, **rows: str) -> None:
    plot.add_tools(HoverTool(renderers=[glyphs], tooltips=list(rows.items()), visible=False, limit=3))
