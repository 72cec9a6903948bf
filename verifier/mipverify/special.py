"""Rules for special ordered sets that both model formats share."""

from dataclasses import dataclass, field

from mipverify.errors import Refusal
from mipverify.model import Sos


@dataclass(frozen=True)
class StatedSet:
    """A set as the file declares it at `offset`. Each member is a weight and a column."""

    name: str
    kind: int
    offset: int
    members: list[tuple[float, int]] = field(default_factory=list)

    def ordered(self) -> Sos:
        columns = tuple(column for _, column in sorted(self.members, key=lambda member: member[0]))
        if len(set(columns)) < len(columns):
            raise Refusal(f"the set {self.name!r} names a column twice", self.offset)
        if self.kind == 2 and len({weight for weight, _ in self.members}) < len(columns):
            raise Refusal(f"the SOS2 set {self.name!r} has equal weights, so it has no order", self.offset)
        return Sos(self.name, self.kind, columns)
