"""Rules for special ordered sets that both model formats share."""

from typing import Any

from mipverify.errors import Refusal
from mipverify.model import Sos


def ordered_set(name: str, kind: int, members: list[tuple[Any, int]], offset: int) -> Sos:
    """The set of `members`, each a weight and a column, which the file declares at `offset`."""
    columns = tuple(column for _, column in sorted(members, key=lambda member: member[0]))
    if len(set(columns)) < len(columns):
        raise Refusal(f"the set {name!r} names a column twice", offset)
    if kind == 2 and len({weight for weight, _ in members}) < len(members):
        raise Refusal(f"the SOS2 set {name!r} has equal weights, so its order is ambiguous", offset)
    return Sos(name, kind, columns)
