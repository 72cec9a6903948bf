"""A model's sizes and coefficient ranges."""

from dataclasses import dataclass

import numpy as np

from mipagent.structure.rows import binary_columns
from mipverify.model import Floats, Model


@dataclass(frozen=True)
class Statistics:
    """`ranges` holds the least and greatest finite nonzero magnitude, or None where there is none."""

    name: str
    sense: str
    columns: int
    rows: int
    nonzeros: int
    column_kinds: dict[str, int]
    indicators: int
    sos: int
    semi: int
    ranges: dict[str, tuple[float, float] | None]


def measure(model: Model) -> Statistics:
    """Count and measure a model."""
    binaries, integers = int(binary_columns(model).sum()), int(model.integer.sum())
    return Statistics(
        name=model.name,
        sense="maximize" if model.maximize else "minimize",
        columns=model.num_columns,
        rows=model.num_rows,
        nonzeros=len(model.values),
        column_kinds={
            "binary": binaries,
            "integer": integers - binaries,
            "continuous": model.num_columns - integers,
        },
        indicators=len(model.indicators),
        sos=len(model.sos),
        semi=int(model.semi.sum()),
        ranges={
            "matrix": _range(model.values),
            "objective": _range(model.cost),
            "bounds": _range(model.lower, model.upper),
            "sides": _range(model.row_lower, model.row_upper),
        },
    )


def _range(*arrays: Floats) -> tuple[float, float] | None:
    sizes = np.abs(np.concatenate(arrays))
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    return (float(sizes.min()), float(sizes.max())) if len(sizes) else None
