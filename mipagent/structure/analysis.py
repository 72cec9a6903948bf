"""Detects a model's structure."""

import numpy as np

from mipagent.structure.blocks import find_blocks
from mipagent.structure.choices import find_choices
from mipagent.structure.communities import find_communities
from mipagent.structure.coupling import row_pattern, sample_pairs
from mipagent.structure.layout import layout_candidates
from mipagent.structure.names import read_names
from mipagent.structure.ranking import best_distinct, rate
from mipagent.structure.rows import classify_rows
from mipagent.structure.types import Structure
from mipverify.model import Model

ENOUGH_FROM_NAMES = 2
PAIRS = 30_000


def analyse(model: Model) -> Structure:
    """Classify the rows and group the columns. The same model always gives the same answer."""
    row_class, class_names = classify_rows(model)
    counts = np.bincount(row_class)
    row_classes = {class_names[each]: int(counts[each]) for each in np.argsort(-counts) if counts[each]}
    if not model.num_columns:
        return Structure(row_classes, (), ())

    rng = np.random.default_rng(0)
    pattern = row_pattern(model)
    pairs = sample_pairs(pattern, PAIRS, rng)
    decisions = model.integer if model.integer.any() else ~model.integer
    families, from_names = read_names(model, pairs)
    rated = rate(from_names, pairs, decisions)

    blocks, from_matrix = find_blocks(pattern, row_class)
    if len(rated) < ENOUGH_FROM_NAMES:
        # Fitted to a sample of their own: even a random sparse graph has clear communities.
        fitting = sample_pairs(pattern, max(PAIRS, 2 * model.num_columns), rng)
        from_matrix += layout_candidates(pattern, decisions, fitting)
        from_matrix.append(find_communities(model.num_columns, fitting))
        from_matrix.append(find_choices(pattern, row_class == class_names.index("partitioning")))
    rated += rate(from_matrix, pairs, decisions)
    return Structure(row_classes, families, best_distinct(rated), blocks)
