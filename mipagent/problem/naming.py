"""A problem with names on it, as structure detection takes it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mipagent.problem.problem import Problem
from mipverify.model import Model


def pack(names: Sequence[str]) -> np.ndarray:
    return np.frombuffer("\n".join(names).encode(), np.uint8)


def unpack(text: np.ndarray, count: int, stem: str) -> list[str]:
    """The packed names, then numbered ones for the columns or rows that reformulating added."""
    names = text.tobytes().decode().split("\n") if len(text) else []
    return names + [f"{stem}{position}" for position in range(len(names), count)]


def as_model(problem: Problem, column_names: Sequence[str]) -> Model:
    arrays: dict[str, Any] = problem.arrays()
    del arrays["offset"], arrays["conditions"]
    return Model(
        name="",
        maximize=False,
        offset=0.0,
        semi=np.zeros(problem.num_columns, bool),
        column_names=column_names,
        row_names=[""] * problem.num_rows,
        **arrays,
    )
