"""Finds communities of columns that meet in rows more often than by chance."""

import numpy as np

from mipagent.structure.arrays import Indices, compact, components
from mipagent.structure.coupling import Pairs
from mipagent.structure.ranking import Candidate

MIN_COMMUNITIES = 8
MAX_ROUNDS = 12


def find_communities(num_columns: int, pairs: Pairs) -> Candidate:
    """Merge each community with its closest neighbour, for as long as that raises modularity."""
    volume = np.bincount(np.concatenate([pairs.first, pairs.second]), minlength=num_columns)
    labels, _ = compact(np.where(volume > 0, np.arange(num_columns), -1))
    for _ in range(MAX_ROUNDS):
        merged, survivors = compact(_merge_closest(*pairs.labelled(labels)))
        if not MIN_COMMUNITIES <= len(survivors) < len(merged):
            break
        labels = np.where(labels >= 0, merged[labels], -1)
    return Candidate("communities", labels, trust=0.6, may_be_ordered=False)


def _merge_closest(first: Indices, second: Indices) -> Indices:
    volume = np.bincount(np.concatenate([first, second]))
    edges, weight = np.unique(np.minimum(first, second) << 32 | np.maximum(first, second), return_counts=True)
    low, high = edges >> 32, edges & 0xFFFFFFFF
    lift = weight * (2.0 * len(first)) / (volume[low] * volume[high])
    gains = np.flatnonzero((low != high) & (lift > 1))
    # Ties are broken arbitrarily: a community with many equally close neighbours takes only one.
    low, high, lift = low[gains], high[gains], lift[gains] * (1 + 1e-9 * np.sin(gains))
    best = np.zeros(len(volume))
    np.maximum.at(best, low, lift)
    np.maximum.at(best, high, lift)
    closest = (lift == best[low]) | (lift == best[high])
    return components(len(volume), low[closest], high[closest])
