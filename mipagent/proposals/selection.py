"""The columns that a declarative neighborhood frees."""

from collections.abc import Sequence

import numpy as np

from mipagent.sandbox.api import ModelView
from mipverify.model import Flags


def select(
    model: ModelView,
    rng: np.random.Generator,
    size: float,
    *,
    grouping: str | None,
    pick: str,
    families: Sequence[str],
    always_free: Sequence[str],
) -> Flags:
    """The share `size` of the groups that hold columns of `families`. A group defaults to a column."""
    labels = model.groupings[grouping].labels if grouping else np.arange(model.num_columns)
    eligible = (labels >= 0) & (_members(model, families) if families else True)
    groups = np.unique(labels[eligible])
    # One group alone can seldom change, and rounding at random lets sizes between two counts be reached.
    count = min(max(int(size * len(groups) + rng.random()), 2), len(groups))
    if pick == "window":
        first = np.clip(rng.integers(-(count // 2), len(groups) - count // 2 + 1), 0, len(groups) - count)
        chosen = groups[first : first + count]
    else:
        chosen = rng.permutation(groups)[:count]
    return (eligible & np.isin(labels, chosen)) | _members(model, always_free)


def _members(model: ModelView, families: Sequence[str]) -> Flags:
    mask = np.zeros(model.num_columns, bool)
    for name in families:
        mask[model.column_sets[name]] = True
    return mask
