"""Sorts columns and rows into a few types each, by names where they tell and by the matrix in any case."""

import numpy as np

from mipagent.structure.members import Members
from mipagent.structure.rows import binary_columns, classify_rows
from mipverify.model import Model


def find_types(
    model: Model, families: dict[str, Members], row_families: dict[str, Members]
) -> tuple[np.ndarray, np.ndarray]:
    """The type of each column and of each row, numbered from the most frequent on.

    Rows are told apart by the columns that they hold. Where names say little, columns are then told apart by
    their rows: one round of colour refinement.
    """
    owner = np.repeat(np.arange(model.num_columns), np.diff(model.starts))
    family = _family_numbers(families, model.num_columns)
    columns = _combine(family, model.integer, binary_columns(model), model.cost != 0)
    held = _sets(model.rows, columns[owner], model.num_rows)
    sides = np.isfinite(model.row_lower), np.isfinite(model.row_upper)
    rows = _combine(_family_numbers(row_families, model.num_rows), classify_rows(model)[0], *sides, held)
    if all(len(each.keys) <= 1 for each in families.values()):
        columns = _combine(columns, _sets(owner, rows[model.rows], model.num_columns))
    return columns, rows


def _family_numbers(families: dict[str, Members], count: int) -> np.ndarray:
    numbers = np.zeros(count, np.int64)
    for number, family in enumerate(families.values(), 1):
        numbers[family.columns] = number
    return numbers


def _sets(owners: np.ndarray, members: np.ndarray, count: int) -> np.ndarray:
    """For each owner, the set of its members' types as bits. The rarest types share one."""
    bits = np.zeros(count, np.int64)
    np.bitwise_or.at(bits, owners, np.int64(1) << np.minimum(members, 30))
    return bits


def _combine(*traits: np.ndarray) -> np.ndarray:
    labels = np.zeros(len(traits[0]), np.int64)
    for trait in traits:
        labels = np.unique(labels << 31 | trait.astype(np.int64), return_inverse=True)[1]
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]
