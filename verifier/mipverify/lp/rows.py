"""The constraint and SOS sections."""

import re

import numpy as np

from mipverify.errors import Refusal, decode, quote
from mipverify.lp.columns import Columns, same_direction
from mipverify.lp.expressions import Expressions, refuse_malformed
from mipverify.lp.grammar import LABEL, NAME, SENSE, VALUE, parse_values, pattern, statements
from mipverify.model import Indicator, Sos
from mipverify.names import Names
from mipverify.numerals import Numbers, as_bounds, is_finite
from mipverify.special import ordered_set

_MEMBER = rf"({NAME})\s*+:\s*+({VALUE})"
# Among rows, `name: 2 x` starts a row, so a member must be followed by another or by the line's end.
_SET = rf"[sS](?P<kind>[12])\s*+::(?P<members>(?:\s*+{_MEMBER}(?=[ \t]*+(?:\n|$|{NAME}\s*+:)))*+)"
_ROW = (
    rf"(?:(?P<switch>{NAME})\s*+==?+\s*+(?P<on>[01])(?:\.0*+)?+\s*+->\s*+)?+"
    rf"(?:(?P<left>{VALUE})\s*+(?P<left_sense>{SENSE})\s*+(?!{VALUE}[ \t]*+\n))?+"
    rf"(?P<terms>[^<>=]*+)(?:(?P<sense>{SENSE})\s*+(?P<right>{VALUE})(?=[ \t]*+(?:\n|$)|[ \t]++{LABEL}))?+"
)
_STATEMENT = pattern(rf"(?:(?P<label>{LABEL})\s*+)?+(?:{_SET}|{_ROW})\s*+")
_MEMBERS = pattern(_MEMBER)


class Rows:
    """Collects rows, with their indicators, and special ordered sets."""

    def __init__(self, text: bytes, columns: Columns, exact: bool) -> None:
        self._text, self._columns, self._exact = text, columns, exact
        self.expressions = Expressions(text, columns, exact)
        self.indicators: list[Indicator] = []
        self.sets: list[Sos] = []
        self._names: list[bytes | None] = []
        self._labels: set[bytes] = set()
        self._lower: list[bytes] = []
        self._upper: list[bytes] = []
        self._offsets: list[int] = []

    def read(self, begin: int, end: int) -> None:
        for match in statements(self._text, begin, end, _STATEMENT, "a constraint"):
            label = match["label"] and match["label"][:-1].rstrip()
            if match["kind"]:
                self._add_set(label, match)
            else:
                self._add_row(label, match)
        self.expressions.flush()

    def _add_row(self, label: bytes | None, match: re.Match[bytes]) -> None:
        switch, left, sense, right = match.group("switch", "left", "sense", "right")
        if not sense:
            refuse_malformed(self._text, *match.span("terms"))
            offset = match.start("terms") + len(match["terms"].rstrip())
            raise Refusal("the constraint must end in a comparison with one number", offset)
        if left and not same_direction(match["left_sense"], sense):
            raise Refusal("a range needs <= twice or >= twice", match.start())
        if label in self._labels:
            raise Refusal(f"row {quote(label)} is declared twice", match.start())
        if label:
            self._labels.add(label)
        if switch:
            self.indicators.append(Indicator(len(self._names), self._columns.index[switch], int(match["on"])))
        self._names.append(label)
        self._lower.append((left or b"-inf") if b"<" in sense else right)
        self._upper.append((left or b"inf") if b">" in sense else right)
        self._offsets.append(match.start("right"))
        self.expressions.add(match.span("terms"))

    def _add_set(self, label: bytes | None, match: re.Match[bytes]) -> None:
        pairs = _MEMBERS.findall(match["members"])
        weights = parse_values([weight for _, weight in pairs], False, lambda _: match.start())
        members = list(zip(weights.tolist(), [self._columns.index[name] for name, _ in pairs], strict=True))
        name = decode(label) if label else f"sos{len(self.sets) + 1}"
        self.sets.append(ordered_set(name, int(match["kind"]), members, match.start()))

    def sides(self, constants: Numbers) -> tuple[Numbers, Numbers]:
        """The lower and upper sides, with each row's constant moved over."""
        return self._side(self._lower, constants), self._side(self._upper, constants)

    def _side(self, numerals: list[bytes], constants: Numbers) -> Numbers:
        side = as_bounds(parse_values(numerals, self._exact, self._offsets.__getitem__))
        finite = np.flatnonzero(is_finite(side))
        side[finite] -= constants[finite]
        return side

    def names(self) -> Names:
        return Names.of([name or self._spare_name(row) for row, name in enumerate(self._names)])

    def _spare_name(self, row: int) -> bytes:
        name = b"R%d" % (row + 1)
        while name in self._labels:
            name += b"_"
        return name
