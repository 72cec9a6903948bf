"""Special ordered sets, which may stand in their own section or among the rows."""

import re

import numpy as np

from mipverify.errors import decode
from mipverify.lp.columns import Mentions
from mipverify.lp.lexemes import Lexemes
from mipverify.model import Ints, Sos
from mipverify.special import StatedSet

SET = rb"l?k(?:l[zZ])*+"

_SET = re.compile(SET)


class Sets:
    """Collects statements of the form `name: S1:: x:1 y:2`."""

    def __init__(self, mentions: Mentions) -> None:
        self._mentions = mentions
        self._stated: list[StatedSet] = []

    def take(self, lexemes: Lexemes) -> Lexemes:
        """Read the sets, and return the other lexemes."""
        tokens, types = lexemes.tokens, np.flatnonzero(lexemes.are(b"k"))
        if not len(types):
            return lexemes
        tokens[types].refuse(~tokens[types].spell(b"S1", b"S2"), "expected S1 or S2, found {}")
        spans = [match.span() for match in _SET.finditer(lexemes.kinds.tobytes())]
        inside = np.zeros(len(tokens), np.bool_)
        for begin, end in spans:
            inside[begin:end] = True
        at = np.flatnonzero(inside & lexemes.are(b"zZ"))
        members = zip(lexemes.numbers(at, False).tolist(), self._mentions.add(tokens[at - 1]).tolist(), strict=True)
        for (begin, end), kind in zip(spans, types.tolist(), strict=True):
            name = decode(tokens.raw(begin)) if begin < kind else f"sos{len(self._stated) + 1}"
            own = [next(members) for _ in range(kind + 1, end, 2)]
            self._stated.append(StatedSet(name, int(tokens.raw(kind)[1:]), int(tokens.start[begin]), own))
        return lexemes[~inside]

    def finish(self, column_of: Ints) -> tuple[Sos, ...]:
        for stated in self._stated:
            stated.members[:] = [(weight, int(column_of[mention])) for weight, mention in stated.members]
        return tuple(stated.ordered() for stated in self._stated)
