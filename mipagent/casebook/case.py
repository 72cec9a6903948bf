"""A case: a model's structure, and what worked and failed on it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mipagent.story import Chapter
from mipagent.structure.rows import binary_columns, classify_rows
from mipverify import Model

FORMAT = 1
MOST_LESSONS = 5
LONGEST_CODE = 3000


@dataclass(frozen=True, kw_only=True)
class Case:
    """`model` is the hash of the model's file; it and `name` play no part in retrieval."""

    format: int
    name: str
    model: str
    features: dict[str, float]
    result: dict[str, Any]
    worked: list[dict[str, Any]]
    failed: list[dict[str, Any]]


def features(model: Model) -> dict[str, float]:
    """Shares, and logarithms of sizes scaled to about the same range."""
    row_class, names = classify_rows(model)
    columns, rows, binary = max(model.num_columns, 1), max(model.num_rows, 1), binary_columns(model)
    found = {
        "log10 columns / 5": math.log10(columns) / 5,
        "log10 rows / 5": math.log10(rows) / 5,
        "log10 row length / 3": math.log10(1 + len(model.values) / rows) / 3,
        "binary columns": binary.sum() / columns,
        "general integer columns": (model.integer & ~binary).sum() / columns,
        "continuous columns": (~model.integer).sum() / columns,
        "columns with a cost": np.count_nonzero(model.cost) / columns,
        **{f"{names[each]} rows": count / rows for each, count in enumerate(np.bincount(row_class))},
    }
    return {name: round(float(value), 3) for name, value in found.items() if value >= 0.001}


def closest(cases: Sequence[Case], wanted: dict[str, float], count: int) -> list[Case]:
    def distance(case: Case) -> float:
        return sum(abs(case.features.get(name, 0) - wanted.get(name, 0)) for name in {*wanted, *case.features})

    return sorted(cases, key=distance)[:count]


def lesson(chapter: Chapter, code: str | None = None) -> dict[str, Any]:
    """What a chapter teaches, in bounded length."""
    fields = {
        "arm": chapter.arm,
        "action": chapter.stated["action"][:300],
        "selection": chapter.selection,
        "outcomes": chapter.outcomes,
        "seconds": round(chapter.seconds, 1),
        "relative_gain": float(f"{chapter.gain:.3g}"),
        "last_gain_at": chapter.last_gain_at and round(chapter.last_gain_at, 1),
        "last_trial": {name: str(value)[:150] for name, value in chapter.last.items() if name != "scope"},
        "last_fault": chapter.last_fault and chapter.last_fault[-400:],
        "withdrawn": chapter.withdrawn,
        "code": code if code and len(code) <= LONGEST_CODE else None,
    }
    return {name: value for name, value in fields.items() if value}
