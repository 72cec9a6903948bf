"""Breadth-first search over the graph of rows and columns."""

from mipagent.kernels.native import Kernel
from mipagent.kernels.xorshift import below
from mipagent.problem.problem import Matrix
from mipverify.model import Flags, Ints


@Kernel
def spread(
    a: Matrix,
    seeds: Ints,
    together: float,
    passable: Flags,
    closed: Flags,
    fanout: float,
    random: Ints,
    seen: Flags,
    order: Ints,
) -> float:
    """List the columns in `order` by their distance from the seeds, and return how many were reached.

    The first `together` seeds start at once; each later one starts when the search has run dry. The search
    goes on only from `passable` columns, through rows that are not `closed`, and to at most `fanout`
    passable columns per row. `closed` and `seen` are overwritten.
    """
    head = tail = 0
    for position in range(len(seeds)):
        if not seen[seeds[position]]:
            seen[seeds[position]] = True
            order[tail] = seeds[position]
            tail += 1
        first = head
        while head < tail and position + 1 >= together:
            column = order[head]
            head += 1
            if not passable[column] and head > first + 1:
                continue
            start, length = a.column_starts[column], a.column_starts[column + 1] - a.column_starts[column]
            turn = below(random, length)
            for k in range(length):
                row = a.column_rows[start + (k + turn) % length]
                if not closed[row]:
                    closed[row] = True
                    tail = _visit(a, row, passable, int(fanout), random, seen, order, tail)
    return tail


def _visit(a: Matrix, row: int, passable: Flags, fanout: int, random: Ints, seen: Flags, order: Ints, tail: int) -> int:
    start, end = a.row_starts[row], a.row_starts[row + 1]
    k = start + below(random, end - start)
    for _ in range(end - start):
        column = a.row_columns[k]
        if not seen[column]:
            seen[column] = True
            order[tail] = column
            tail += 1
            fanout -= passable[column]
            if fanout == 0:
                break
        k = k + 1 if k + 1 < end else start
    return tail
