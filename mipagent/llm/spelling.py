"""Rows, columns and sets of them as short text, whatever their size."""

from collections.abc import Callable
from functools import partial

import numpy as np

from mipagent.sandbox.api import ModelView
from mipverify.model import Floats

LONGEST_NAME = 48


def short(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 3]}..."


def number(value: float) -> float:
    return float(f"{value:.7g}")


def span(values: np.ndarray) -> str:
    low, high = values.min(), values.max()
    return f"{low:g}" if low == high else f"{low:g} .. {high:g}"


def spread(items: np.ndarray, count: int) -> np.ndarray:
    """At most `count` of the items, evenly spaced."""
    return items[np.linspace(0, len(items) - 1, min(count, len(items))).astype(int)]


def positions(indices: np.ndarray) -> str:
    """Sorted indices as their first few runs."""
    breaks = np.flatnonzero(np.diff(indices) > 1)
    firsts, lasts = indices[np.r_[0, breaks + 1]], indices[np.r_[breaks, -1]]
    runs = ", ".join(f"#{a}" if a == b else f"#{a}-{b}" for a, b in zip(firsts[:3], lasts[:3], strict=True))
    return runs if len(firsts) <= 3 else f"{runs}, ... #{indices[-1]} ({len(firsts)} runs)"


def column_name(model: ModelView, column: int) -> str:
    return f"{short(model.column_names[column])}#{column}"


def row_name(model: ModelView, row: int) -> str:
    return f"{short(model.row_names[row])}#{row}"


def _terms(values: Floats, indices: np.ndarray, name: Callable[[int], str], most: int) -> str:
    """The first terms and the last, and always the one with the most unusual coefficient."""
    shown = np.arange(len(values))
    if len(values) > most:
        shown = np.unique([*shown[: most - 3], np.abs(values - np.median(values)).argmax(), *shown[-2:]])
    gaps = np.diff(shown, prepend=-1) > 1
    text = " ".join(
        f"{'... ' * int(gap)}{values[k]:+.7g} {name(indices[k])}" for k, gap in zip(shown, gaps, strict=True)
    )
    return text if len(shown) == len(values) else f"{text} ({len(values)} terms)"


def spell_row(model: ModelView, row: int, most_terms: int) -> str:
    entries = slice(*model.by_row.indptr[row : row + 2])
    terms = _terms(model.by_row.data[entries], model.by_row.indices[entries], partial(column_name, model), most_terms)
    lower, upper, condition = model.row_lower[row], model.row_upper[row], ""
    for _, column, value, *sides in model.problem.conditions[model.problem.conditions["row"] == row].tolist():
        (lower, upper), condition = sides, f" if {column_name(model, column)} = {value:g}"
    limits = [f"{sign} {side:.7g}" for sign, side in ((">=", lower), ("<=", upper)) if np.isfinite(side)]
    demand = f"= {upper:.7g}" if lower == upper else " and ".join(limits)
    return f"{row_name(model, row)}: {terms} {demand}{condition}"


def spell_column(model: ModelView, column: int, most_terms: int) -> str:
    entries = slice(*model.problem.starts[column : column + 2])
    terms = _terms(model.problem.values[entries], model.problem.rows[entries], partial(row_name, model), most_terms)
    domain = f"{kind(model, column)} [{model.lower[column]:g}, {model.upper[column]:g}]"
    return f"{column_name(model, column)}: {domain}, cost {model.cost[column]:.7g}, rows {terms}"


def kind(model: ModelView, column: int) -> str:
    return "binary" if model.binary[column] else "integer" if model.integer[column] else "continuous"
