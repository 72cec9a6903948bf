"""Finds independent blocks that remain once a few linking rows are set aside."""

from collections.abc import Iterator

import numpy as np

from mipagent.structure.arrays import Indices, components
from mipagent.structure.coupling import RowPattern
from mipagent.structure.ranking import MAX_GROUP_SHARE, MIN_MEAN_SIZE, Candidate
from mipagent.structure.types import Blocks
from mipverify.model import Flags

MAX_LINKING_SHARE = 0.25


def find_blocks(pattern: RowPattern, row_class: Indices) -> tuple[Blocks | None, list[Candidate]]:
    """Join columns by one kind of row after another, skipping each kind that would join most of them.

    A kind is a class and an order of length. Frequent kinds go first, so that linking rows are few.
    """
    root = np.arange(pattern.num_columns)
    linking = np.zeros(len(row_class), dtype=bool)
    for rows, first, second in _kinds(pattern, row_class):
        joined = components(len(root), root[first], root[second])[root]
        if np.bincount(joined).max() <= MAX_GROUP_SHARE * len(root):
            root = joined
            continue
        linking |= rows
        if linking.mean() > MAX_LINKING_SHARE:
            return None, []
    sizes = np.bincount(root)
    labels = np.where(sizes[root] >= MIN_MEAN_SIZE, root, -1)
    count = int(np.count_nonzero(sizes >= MIN_MEAN_SIZE))
    if count < 2 or np.mean(labels >= 0) < 0.5:
        return None, []
    blocks = Blocks(count, int(sizes.max()), _count_linking(pattern, root))
    return blocks, [Candidate("blocks", labels)]


def _kinds(pattern: RowPattern, row_class: Indices) -> Iterator[tuple[Flags, Indices, Indices]]:
    """Each kind's rows, and edges that connect each of those rows' columns."""
    kind = (32 * row_class + np.frexp(pattern.lengths)[1]).astype(np.int16)
    entry_kind = np.repeat(kind, pattern.lengths)
    counts = np.bincount(kind[pattern.lengths > 1])
    for each in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
        entries = np.flatnonzero(entry_kind == each)
        yield kind == each, pattern.columns[pattern.starts[pattern.rows[entries]]], pattern.columns[entries]


def _count_linking(pattern: RowPattern, root: Indices) -> int:
    block = root[pattern.columns]
    crosses = (block[1:] != block[:-1]) & (pattern.rows[1:] == pattern.rows[:-1])
    return int(np.count_nonzero(np.bincount(pattern.rows[1:][crosses])))
