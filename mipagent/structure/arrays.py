"""Array algorithms in NumPy alone: importing SciPy would take longer than a typical analysis."""

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]


def compact(labels: Indices) -> tuple[Indices, Indices]:
    """Renumber the labels in use from 0, in order, keeping -1. Also returns each one's old number."""
    used = np.flatnonzero(np.bincount(labels + 1)[1:])
    renumbered = np.full(labels.max(initial=0) + 2, -1)
    renumbered[used] = np.arange(len(used))
    return renumbered[labels], used


def run_starts(values: NDArray) -> Indices:
    """Where each run of equal values begins."""
    begins = np.ones(len(values), dtype=bool)
    begins[1:] = values[1:] != values[:-1]
    return np.flatnonzero(begins)


def components(size: int, first: Indices, second: Indices) -> Indices:
    """Each node's connected component, named by its lowest node, given the edges' two ends."""
    root = np.arange(size)
    while len(first):
        np.minimum.at(root, np.maximum(first, second), np.minimum(first, second))
        while not np.array_equal(above := root[root], root):
            root = above
        first, second = root[first], root[second]
        apart = np.flatnonzero(first != second)
        first, second = first[apart], second[apart]
    return root
