"""Numbers that a file may state at most once per row or column."""

import numpy as np

from mipverify.numerals import Numbers, filled
from mipverify.tokens import Indices, Tokens


class Settings:
    """Solvers disagree on whether the first or the last of two values counts, so two are refused."""

    def __init__(self, size: int, default: float, exact: bool, conflict: str) -> None:
        self.values = filled(size, default, exact)
        self.given = np.zeros(size, np.bool_)
        self._conflict = conflict

    def set(self, positions: Indices, values: Numbers, names: Tokens) -> None:
        new = np.flatnonzero(~self.given[positions])[::-1]
        self.values[positions[new]] = values[new]
        self.given[positions] = True
        names.refuse(self.values[positions] != values, self._conflict)
