"""Charts of a matrix's sketch."""

from collections.abc import Sequence

import numpy as np
from bokeh.models import ColumnDataSource, Image, LinearColorMapper, Range1d
from bokeh.plotting import figure

from mipagent.report.sketch import CELLS, Sketch
from mipagent.report.style import COLOURS, INK, chart


def matrix_charts(sketch: Sketch) -> dict[str, figure]:
    charts = {"matrix": _picture(sketch.plain)}
    if sketch.grouping is not None:
        charts["blocks"] = plot = _picture(sketch.sorted)
        left, right, top, bottom = np.reshape(sketch.boxes, (-1, 4)).T
        plot.quad(left=left, right=right, top=1 - top, bottom=1 - bottom, color=COLOURS[0], alpha=0.25)
        plot.quad(left=0, right=1, top=sketch.linking, bottom=0, color=COLOURS[1], fill_alpha=0.2, line_color=None)
    return charts


def _picture(cells: Sequence[int]) -> figure:
    grid = np.zeros(CELLS * CELLS, np.uint8)
    grid[list(cells)] = 1
    plot = chart(300, tools="", x_range=Range1d(start=0, end=1), y_range=Range1d(start=0, end=1))
    plot.axis.visible = plot.grid.visible = False
    plot.update(min_border=0, min_border_right=0)
    shades = LinearColorMapper(palette=["#f6f7f9", INK], low=0, high=1)
    source = ColumnDataSource({"grid": [grid.reshape(CELLS, CELLS)[::-1].copy()]})
    plot.add_glyph(source, Image(image="grid", x=0, y=0, dw=1, dh=1, color_mapper=shades))
    return plot
