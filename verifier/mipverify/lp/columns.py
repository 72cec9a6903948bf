"""The columns of an LP file, which are declared by being mentioned."""

import numpy as np

from mipverify.model import Ints
from mipverify.names import Names
from mipverify.table import Table
from mipverify.tokens import Text, Tokens, word


class Mentions:
    """Numbers every mention of a column. Which mentions are the same column is settled once, at the end."""

    def __init__(self, text: Text) -> None:
        self._text = text
        self._parts: list[Tokens] = []
        self._count = 0
        self._keywords: dict[bytes, bool] = {}

    def add(self, names: Tokens) -> Ints:
        self._parts.append(names)
        self._count += len(names)
        self._keywords.clear()
        return np.arange(self._count - len(names), self._count, dtype=np.int32)

    def includes(self, keyword: bytes) -> bool:
        """Whether a column so far is named like this keyword."""
        if keyword not in self._keywords:
            self._keywords[keyword] = any(
                ((part.head == word(keyword)) & (part.length == len(keyword))).any() for part in self._parts
            )
        return self._keywords[keyword]

    def resolve(self) -> tuple[Ints, Names]:
        """The column of each mention, and the columns' names in the order of their first mention."""
        tokens = Tokens.join(self._text, self._parts)
        self._parts = []
        first = Table(tokens).first
        is_first = first == np.arange(len(first))
        return (np.cumsum(is_first, dtype=np.int32) - 1)[first], tokens[np.flatnonzero(is_first)].names()
