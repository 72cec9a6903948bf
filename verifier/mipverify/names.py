"""Row and column names that are decoded only when somebody asks for one."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from mipverify.errors import decode


class Names(Sequence[str]):
    """The `count` names in `packed`, each of which ends in a line feed."""

    def __init__(self, packed: bytes, count: int) -> None:
        self._packed = packed
        self._count = count

    @cached_property
    def _decoded(self) -> list[str]:
        return decode(self._packed).split("\n")[:-1]

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        return self._decoded[index]

    def __iter__(self) -> Iterator[str]:
        return iter(self._decoded)

    def __reduce__(self) -> tuple[Any, ...]:
        return Names, (self._packed, self._count)
