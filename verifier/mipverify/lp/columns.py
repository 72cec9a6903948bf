"""The columns of an LP file, which are declared by being used, and their domains."""

from collections import defaultdict
from itertools import count

import numpy as np

from mipverify.errors import Refusal
from mipverify.lp.grammar import NAME, SENSE, VALUE, parse_values, pattern, statements
from mipverify.model import Flags
from mipverify.names import Names
from mipverify.numerals import Numbers, as_bounds, filled

NO_COLUMN = -1

_BOUND = pattern(
    rf"(?:({VALUE})\s*+({SENSE})\s*+)?+({NAME})(?:\s*+({SENSE})\s*+({VALUE})|[ \t]++((?i:free))(?!\S))?+\s*+"
)
_LISTED = pattern(rf"({NAME})(?:\s++|$)")


class _Side:
    """The stated lower or upper bounds, in file order."""

    def __init__(self) -> None:
        self._stated: dict[int, tuple[bytes, int]] = {}

    def set(self, column: int, numeral: bytes, offset: int) -> None:
        self._stated[column] = numeral, offset

    def values(self, size: int, default: float, exact: bool) -> Numbers:
        stated = list(self._stated.values())
        values = filled(size, default, exact)
        numbers = parse_values([numeral for numeral, _ in stated], exact, lambda i: stated[i][1])
        values[np.fromiter(self._stated, np.intp, len(stated))] = as_bounds(numbers)
        return values


class Columns:
    """Looking a name up in `index` declares it. The key None stands for a term without a column."""

    def __init__(self) -> None:
        self.index: dict[bytes | None, int] = defaultdict(count().__next__, {None: NO_COLUMN})
        self._lower, self._upper = _Side(), _Side()
        self._listed: dict[str, list[int]] = {"general": [], "binary": [], "semi": []}

    def __len__(self) -> int:
        return len(self.index) - 1

    def read_bounds(self, text: bytes, begin: int, end: int) -> None:
        for match in statements(text, begin, end, _BOUND, "a bound"):
            left, left_sense, name, right_sense, right, free = match.groups()
            column, offset = self.index[name], match.start()
            if not (left or right or free) or (
                left and right and not same_direction(left_sense, right_sense)
            ):
                raise Refusal("expected a bound such as 0 <= x <= 1, x >= 0 or x free", offset)
            if free:
                self._lower.set(column, b"-inf", offset)
                self._upper.set(column, b"inf", offset)
            if left and b">" not in left_sense:
                self._lower.set(column, left, offset)
            if left and b"<" not in left_sense:
                self._upper.set(column, left, offset)
            if right and b"<" not in right_sense:
                self._lower.set(column, right, offset)
            if right and b">" not in right_sense:
                self._upper.set(column, right, offset)

    def read_list(self, kind: str, text: bytes, begin: int, end: int) -> None:
        matches = statements(text, begin, end, _LISTED, "a column name")
        self._listed[kind] += [self.index[match[1]] for match in matches]

    def flags(self, *kinds: str) -> Flags:
        flags = np.zeros(len(self), np.bool_)
        for kind in kinds:
            flags[self._listed[kind]] = True
        return flags

    def bounds(self, exact: bool) -> tuple[Numbers, Numbers]:
        """A binary column keeps stated bounds that are tighter than 0 and 1."""
        lower, upper = self._lower.values(len(self), 0, exact), self._upper.values(len(self), np.inf, exact)
        binary = self.flags("binary")
        lower[binary & (lower < 0)] = 0
        upper[binary & (upper > 1)] = 1
        return lower, upper

    def names(self) -> Names:
        return Names.of([name for name in self.index if name is not None])


def same_direction(first: bytes, second: bytes) -> bool:
    return (b"<" in first and b"<" in second) or (b">" in first and b">" in second)
