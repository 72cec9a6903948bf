from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csc_array

from mipverify.model import Model


@pytest.fixture
def make_model():
    """A model from a matrix; by default all columns are binary and all rows say `<= 1`."""

    def make(matrix, names=None, kinds=None, lower=-np.inf, upper=1.0):
        matrix = csc_array(matrix, dtype=float)
        num_rows, num_columns = matrix.shape
        kinds = np.array(list(kinds or "b" * num_columns), dtype=str)
        return Model(
            name="test",
            maximize=False,
            cost=np.ones(num_columns),
            offset=0.0,
            lower=np.zeros(num_columns),
            upper=np.where(kinds == "b", 1.0, np.inf),
            integer=kinds != "c",
            semi=np.zeros(num_columns, dtype=bool),
            row_lower=np.full(num_rows, lower, dtype=float),
            row_upper=np.full(num_rows, upper, dtype=float),
            starts=matrix.indptr.astype(np.int32),
            rows=matrix.indices.astype(np.int32),
            values=matrix.data,
            column_names=names or [f"C{column}" for column in range(num_columns)],
            row_names=[f"R{row}" for row in range(num_rows)],
        )

    return make


@pytest.fixture
def rename():
    """The model with each column's name replaced by `spell(number, stem, indices)`."""

    def apply(model, spell):
        parts = (name.rstrip("]").split("[") for name in model.column_names)
        names = [spell(number, stem, inside.split(",")) for number, (stem, inside) in enumerate(parts)]
        return replace(model, column_names=names)

    return apply
