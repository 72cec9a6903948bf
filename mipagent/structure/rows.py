"""Sorts rows into classes by their coefficients, sides and column kinds."""

import numpy as np
from numpy.typing import NDArray

from mipagent.structure.arrays import Indices
from mipverify.model import Flags, Model


def binary_columns(model: Model) -> Flags:
    """The integer columns that can only be 0 or 1."""
    return model.integer & (model.lower >= 0) & (model.upper <= 1)


def classify_rows(model: Model) -> tuple[Indices, tuple[str, ...]]:
    """Each row's class, as an index into the class names returned with it."""
    tests = _class_tests(model)
    return np.select(list(tests.values()), range(len(tests)), len(tests)), (*tests, "mixed")


def _class_tests(model: Model) -> dict[str, Flags]:
    """The rows that fit each class. The first fit counts."""
    counts = _count_entries(model)
    length = counts.sum(axis=(0, 1, 2))
    continuous, _, binaries = counts.sum(axis=(1, 2))
    negatives, positives = counts.sum(axis=(0, 2))
    unit = counts[:, :, 1].sum(axis=(0, 1)) == length

    # Negate rows so that most coefficients are positive: -x - y >= -1 is a packing row.
    flip = negatives > positives
    lower = np.where(flip, -model.row_upper, model.row_lower)
    upper = np.where(flip, -model.row_lower, model.row_upper)
    equation = lower == upper
    one_sign = np.minimum(negatives, positives) == 0
    binary = binaries == length
    counting = binary & unit & one_sign
    opposed = (length == 2) & ~one_sign
    opposed &= np.bincount(model.rows, model.values, model.num_rows) == 0
    indicator = np.zeros(model.num_rows, dtype=bool)
    indicator[[each.row for each in model.indicators]] = True
    return {
        "indicator": indicator,
        "free": (length == 0) | (np.isinf(lower) & np.isinf(upper)),
        "singleton": length == 1,
        "partitioning": counting & equation & (upper == 1),
        "packing": counting & (upper == 1) & (lower <= 0),
        "covering": counting & (lower == 1) & (upper >= length),
        "cardinality": counting,
        "aggregation": (length == 2) & equation,
        "precedence": opposed & (binaries != 1),
        "variable bound": (length == 2) & (binaries > 0) & (one_sign <= (binaries == 1)),
        "flow": equation & unit & ~one_sign,
        "logical": binary & unit,
        "knapsack": (continuous == 0) & one_sign & ~equation,
        "big-M": ~equation & _has_dominant_binary(model, counts),
        "equation": equation,
        "knapsack with signs": binary,
        "continuous": continuous == length,
    }


def _count_entries(model: Model) -> Indices:
    """Entries by [continuous, general integer, binary][negative, positive][other, unit][row]."""
    kind = model.integer.astype(np.int8) + binary_columns(model)
    code: NDArray = np.repeat(4 * kind, np.diff(model.starts))
    code += np.int8(2) * (model.values > 0) + (np.abs(model.values) == 1)
    cell = code.astype(np.intp) * model.num_rows + model.rows
    return np.bincount(cell, minlength=12 * model.num_rows).reshape(3, 2, 2, model.num_rows)


def _has_dominant_binary(model: Model, counts: Indices) -> Flags:
    """Rows in which a few binaries with large coefficients switch the other columns."""
    switches = counts[2, :, 0].sum(axis=0)
    others = counts[:2].sum(axis=(0, 1, 2)) + counts[2, :, 1].sum(axis=0)
    size = np.abs(model.values)
    is_switch = np.repeat(binary_columns(model), np.diff(model.starts)) & (size != 1)
    switch_size = np.bincount(model.rows, size * is_switch, model.num_rows)
    other_size = np.bincount(model.rows, size, model.num_rows) - switch_size
    return (switches <= 3) & (others > 0) & (switch_size * others > other_size * switches)
