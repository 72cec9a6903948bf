"""The columns that a hypothesis without code names."""

import fnmatch
import re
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
    eligible = (labels >= 0) & (members(model, families) if families else True)
    groups = np.unique(labels[eligible])
    # One group alone can seldom change, and rounding at random lets sizes between two counts be reached.
    count = min(max(int(size * len(groups) + rng.random()), 2), len(groups))
    if pick == "window":
        first = np.clip(rng.integers(-(count // 2), len(groups) - count // 2 + 1), 0, len(groups) - count)
        chosen = groups[first : first + count]
    else:
        chosen = rng.permutation(groups)[:count]
    return (eligible & np.isin(labels, chosen)) | members(model, always_free)


def members(model: ModelView, families: Sequence[str]) -> Flags:
    mask = np.zeros(model.num_columns, bool)
    for name in families:
        mask[model.column_sets[name]] = True
    return mask


def columns_named(model: ModelView, name: str) -> np.ndarray:
    """A family, a type, or else the columns that a pattern matches."""
    return model.column_sets[name] if name in model.column_sets else matching(model.column_names, name)


def matching(names: Sequence[str], pattern: str) -> np.ndarray:
    """By position, as in `#5` or `#5-9`, or by name, in which brackets stand for themselves."""
    if ends := re.fullmatch(r"#(\d{1,12})(?:-#?(\d{1,12}))?", pattern):
        return np.arange(int(ends[1]), min(int(ends[2] or ends[1]) + 1, len(names)))
    matches = re.compile(fnmatch.translate(pattern[:100].replace("[", "[[]"))).match
    return np.flatnonzero([bool(matches(name)) for name in names])
