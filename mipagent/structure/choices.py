"""Groups the alternatives of one choice, such as all ways to serve a customer."""

import numpy as np

from mipagent.structure.coupling import RowPattern
from mipagent.structure.ranking import Candidate
from mipverify.model import Flags


def find_choices(pattern: RowPattern, partitioning: Flags) -> Candidate:
    """Put each column with the longest of the `partitioning` rows that it is in."""
    rows = np.flatnonzero(partitioning)
    rows = rows[np.argsort(pattern.lengths[rows], kind="stable")]
    rank = np.full(len(partitioning), -1)
    rank[rows] = np.arange(len(rows))
    labels = np.full(pattern.num_columns, -1)
    np.maximum.at(labels, pattern.columns, rank[pattern.rows])
    return Candidate("choices", labels, may_be_ordered=False)
