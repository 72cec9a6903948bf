"""The results of structure detection."""

from dataclasses import dataclass

from mipverify.model import Ints


@dataclass(frozen=True, eq=False)
class Grouping:
    """One way to split the columns into groups that belong together.

    `labels[j]` is column j's group, an index into `keys`, or -1 for none. No group is empty.
    `source` is "names" or "matrix". If `ordered`, the groups form a sequence, such as time, in
    which rows mostly couple close groups. `cohesion` says how much more often than by chance two
    columns of a row share a group: 0 is chance, 1 is independent blocks.
    """

    name: str
    source: str
    labels: Ints
    keys: tuple[str, ...]
    ordered: bool
    cohesion: float = 0.0

    @property
    def num_grouped(self) -> int:
        """The number of columns that are in a group."""
        return int((self.labels >= 0).sum())


@dataclass(frozen=True)
class Index:
    """One position in a family's names: the index set it runs over and how many keys it takes."""

    index_set: str
    size: int
    first: str
    last: str


@dataclass(frozen=True)
class Family:
    """The columns whose names share a stem and a number of indices, such as all `x[i,t]`."""

    name: str
    columns: int
    integers: int
    indices: tuple[Index, ...]


@dataclass(frozen=True)
class Blocks:
    """Without `linking_rows` rows the model falls into `count` blocks of at most `largest` columns."""

    count: int
    largest: int
    linking_rows: int


@dataclass(frozen=True)
class Structure:
    """Row counts by class (largest first), families (largest first) and groupings (best first)."""

    row_classes: dict[str, int]
    families: tuple[Family, ...]
    groupings: tuple[Grouping, ...]
    blocks: Blocks | None = None
