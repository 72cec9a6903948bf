"""Ways to sort the rows into blocks and linking rows. A row's label is its block, or -1 if it links."""

import itertools
from collections.abc import Iterator, Mapping

import numpy as np

from mipagent.problem.naming import as_model
from mipagent.problem.problem import Problem
from mipagent.structure.arrays import Indices, compact, components
from mipagent.structure.rows import classify_rows
from mipverify.model import Flags, Ints

MOST_KINDS = 10
# Nonzeros that all the tried partitions may go through together.
WORK = 1e7
LARGEST_SHARE = 0.6


def by_linking_rows(problem: Problem, linking: Flags) -> Indices:
    """The blocks that fall apart once the `linking` rows are set aside."""
    rows = problem.num_rows
    held = ~linking[problem.rows] & (problem.lower < problem.upper)[problem.columns]
    root = components(
        rows + problem.num_columns, problem.rows[held].astype(np.intp), rows + problem.columns[held].astype(np.intp)
    )
    return by_column_groups(problem, np.where(problem.lower < problem.upper, root[rows:], -1))


def by_column_groups(problem: Problem, groups: Indices | Ints) -> Indices:
    """A row is in a block if all its grouped columns are. Blocks that an LP describes fully count as linking."""
    group = groups[problem.columns].astype(np.intp)
    lowest, highest = np.full(problem.num_rows, np.iinfo(np.intp).max), np.full(problem.num_rows, -1)
    np.minimum.at(lowest, problem.rows[group >= 0], group[group >= 0])
    np.maximum.at(highest, problem.rows, group)
    labels = np.where(lowest == highest, highest, -1)
    several = problem.row_sums(group >= 0) > 1
    integer = problem.row_sums(problem.integer[problem.columns]) > 0
    return compact(np.where(np.isin(labels, labels[several]) & np.isin(labels, labels[integer]), labels, -1))[0]


def find_partitions(problem: Problem, groupings: Mapping[str, Ints], most: int) -> dict[str, Indices]:
    """The most promising distinct partitions, best first, each under a description."""
    found = {f"the blocks of {name}": by_column_groups(problem, groups) for name, groups in groupings.items()}
    tries = itertools.islice(_linking_sets(problem), max(int(WORK / (len(problem.values) + 1e4)), 3))
    found |= {name: by_linking_rows(problem, linking) for name, linking in tries}
    distinct: dict[float, str] = {}
    for name, labels in found.items():
        distinct.setdefault(_promise(problem, labels), name)
    return {distinct[promise]: found[distinct[promise]] for promise in sorted(distinct, reverse=True)[:most] if promise}


def _linking_sets(problem: Problem) -> Iterator[tuple[str, Flags]]:
    """No rows, and then one, two or three kinds of rows. A kind is a class and an order of length."""
    yield "independent components", np.zeros(problem.num_rows, bool)
    row_class, names = classify_rows(as_model(problem, [""] * problem.num_columns))
    lengths = np.bincount(problem.rows, minlength=problem.num_rows)
    kind = 32 * row_class + np.frexp(lengths)[1] // 2
    reach = np.bincount(kind, lengths**1.5)
    kinds = [each for each in np.argsort(-reach)[:MOST_KINDS].tolist() if reach[each]]
    for count in (1, 2, 3):
        for chosen in itertools.combinations(kinds, count):
            linking = np.isin(kind, chosen)
            words = " and ".join(dict.fromkeys(names[each // 32] for each in chosen))
            yield f"the blocks that {linking.sum()} {words} rows link", linking


def _promise(problem: Problem, labels: Indices) -> float:
    """High where much of the matrix lies in blocks of modest size, and few rows link them."""
    label = labels[problem.rows]
    inside = label >= 0
    sizes = np.bincount(label[inside])
    if len(sizes) < 2 or sizes.max() > LARGEST_SHARE * sizes.sum():
        return 0.0
    # With unit coefficients and each column in one row, a block's LP is already its convex hull.
    if (np.abs(problem.values[inside]) == 1).all() and problem.column_sums(inside).max() <= 1:
        return 0.0
    return float(inside.mean() * (1 - sizes.max() / sizes.sum()) / (1 + np.count_nonzero(labels < 0) / 2000))
