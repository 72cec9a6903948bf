"""Whether models are of one family, and the condition on facts that marks it out."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from mipagent.planner.facts import Facts
from mipverify.model import Floats, Model

# No share in the profile of a family's member is further than this from the family's median.
ALIKE = 0.12
COUNT_MARGIN = 2.0
# Whether an integer column is binary can depend on the data.
SHARE_MARGINS = {"continuous_share": 0.03, "general_share": 0.3}


def profile(model: Model) -> Floats:
    """Shares of the kinds of columns and rows, which change little with a model's size and data."""
    lengths = np.bincount(model.rows, minlength=model.num_rows)
    weighted = np.bincount(model.rows, np.abs(model.values) != 1, model.num_rows) > 0
    mixed = np.bincount(model.rows, np.repeat(~model.integer, np.diff(model.starts)), model.num_rows) > 0
    equal, homogeneous = model.row_lower == model.row_upper, (model.row_lower == 0) | (model.row_upper == 0)
    kinds = (~model.integer, model.cost != 0, equal, homogeneous, lengths <= 2, weighted, mixed)
    shares = [kind.sum() / max(len(kind), 1) for kind in kinds]
    return np.array([*shares, model.num_rows / max(model.num_rows + model.num_columns, 1)])


def one_family(profiles: Sequence[Floats]) -> bool:
    return bool(np.abs(np.array(profiles) - np.median(profiles, axis=0)).max() <= ALIKE)


def scope_of(members: Sequence[Facts]) -> str:
    """A condition that holds for these models with room to spare."""
    clauses = []
    for name in ("integers", "nonzeros"):
        counts = [getattr(facts, name) for facts in members]
        clauses += [f"{name} > {_round(min(counts) / COUNT_MARGIN)}"] * (min(counts) > 0)
        clauses += [f"{name} < {_round(max(counts) * COUNT_MARGIN + 2)}"]
    for name, margin in SHARE_MARGINS.items():
        clauses += _around(name, [getattr(facts, name) for facts in members], margin)
    return " and ".join(clauses)


def _around(name: str, shares: Sequence[float], margin: float) -> Iterator[str]:
    low, high = min(shares) - margin, max(shares) + margin
    if max(shares) == 0:
        yield f"not {name}"
        return
    if min(shares) > 0:
        yield f"{name} > {low:.2f}" if low > 0 else name
    if high < 1:
        yield f"{name} < {high:.2f}"


def _round(count: float) -> int:
    return math.floor(float(f"{count:.2g}"))
