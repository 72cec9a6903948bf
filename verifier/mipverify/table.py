"""A hash table of tokens, filled and searched for whole arrays at once."""

import numpy as np

from mipverify.numerals import Numbers, parse_numerals
from mipverify.tokens import Indices, Tokens


class Table:
    """Open addressing with linear probing. Tokens are compared in full, so a collision is harmless."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self._bits = (3 * len(tokens) + 1).bit_length()
        self._slots = np.full(1 << self._bits, -1, np.int32)
        self.first = self._insert()
        """For each token, the position of the first one that equals it."""

    def _home(self, tokens: Tokens) -> Indices:
        return (tokens.hashes() >> np.uint64(64 - self._bits)).view(np.intp)

    def _insert(self) -> Indices:
        first = np.empty(len(self.tokens), np.intp)
        pending, tokens, slot = np.arange(len(first)), self.tokens, self._home(self.tokens)
        while len(pending):
            # Of several writes to one slot the last one stays, hence the reversal.
            free = np.flatnonzero(self._slots[slot] < 0)[::-1]
            self._slots[slot[free]] = pending[free]
            first[pending] = owner = self._slots[slot].astype(np.intp)
            missed = np.flatnonzero(~tokens.equals(self.tokens[owner]))
            pending, tokens, slot = pending[missed], tokens[missed], (slot[missed] + 1) % len(self._slots)
        return first

    def find(self, tokens: Tokens) -> Indices:
        """The position of each token in the table, or -1."""
        found = np.full(len(tokens), -1)
        pending, slot = np.arange(len(tokens)), self._home(tokens)
        while len(pending) and len(self.tokens):
            found[pending] = owner = self._slots[slot].astype(np.intp)
            missed = np.flatnonzero(~tokens.equals(self.tokens[owner]) & (owner >= 0))
            pending, tokens, slot = pending[missed], tokens[missed], (slot[missed] + 1) % len(self._slots)
        return found

    def require(self, tokens: Tokens, kind: str) -> Indices:
        found = self.find(tokens)
        tokens.refuse(found < 0, kind + " {} is not declared")
        return found

    def refuse_duplicates(self, cause: str) -> None:
        self.tokens.refuse(self.first != np.arange(len(self.first)), cause)


def parse_numbers(tokens: Tokens, exact: bool) -> Numbers:
    """Models repeat a few numbers over and over, so each distinct numeral is converted once."""
    first = Table(tokens).first
    positions = np.flatnonzero(first == np.arange(len(first)))
    distinct = tokens[positions]
    parsed = parse_numerals(distinct.packed().split(b"\n")[:-1], exact, lambda i: int(distinct.start[i]))
    values = np.empty(len(first), parsed.dtype)
    values[positions] = parsed
    return values[first]
