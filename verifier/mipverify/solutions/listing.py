"""What a solution file says, before its numerals are converted."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from mipverify.errors import Refusal, decode, quote
from mipverify.numerals import Numbers, parse_numerals


@dataclass
class Listing:
    """`sparse` says that the format leaves out zeros. `offsets` locate the entries in the text."""

    sparse: bool
    objective: bytes | None = None
    objective_offset: int = 0
    names: list[bytes] = field(default_factory=list)
    numerals: list[bytes] = field(default_factory=list)
    offsets: list[int] = field(default_factory=list)

    def add(self, name: bytes, numeral: bytes, offset: int) -> None:
        self.names.append(name)
        self.numerals.append(numeral)
        self.offsets.append(offset)

    def add_line(self, line: bytes, offset: int) -> None:
        """Add `name value`, where the name may hold spaces."""
        fields = line.rsplit(None, 1)
        if len(fields) != 2:
            raise Refusal(f"expected a name and a value, found {quote(line)}", offset)
        self.add(fields[0], fields[1], offset)

    def state_objective(self, numeral: bytes, offset: int) -> None:
        if self.objective is not None:
            raise Refusal("the file states a second objective value: it must hold one solution", offset)
        self.objective, self.objective_offset = numeral, offset

    def objective_value(self, allow_nan: bool) -> float | None:
        if self.objective is None:
            return None
        return parse_numerals([self.objective], False, lambda _: self.objective_offset, allow_nan).item()

    def values(self, exact: bool, allow_nan: bool) -> Numbers:
        return parse_numerals(self.numerals, exact, self.offsets.__getitem__, allow_nan)

    def by_name(self, values: Numbers) -> dict[str, float]:
        """A name may be listed again only with the same value."""
        names, numbers = list(map(decode, self.names)), values.tolist()
        named = dict(zip(names, numbers, strict=True))
        if len(named) < len(names):
            first: dict[str, float] = {}
            for name, number, offset in zip(names, numbers, self.offsets, strict=True):
                if name in first and first[name] != number:
                    raise Refusal(f"{name!r} has two different values", offset)
                first[name] = number
        return named


def text_lines(text: bytes) -> Iterator[tuple[bytes, int]]:
    """Each line that is not blank, stripped, with its offset."""
    offset = 0
    for line in text.split(b"\n"):
        if stripped := line.strip():
            yield stripped, offset
        offset += len(line) + 1
