"""A problem taken apart into blocks, which only linking rows hold together."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from mipagent.problem.problem import CONDITION, Problem, group_by, offsets
from mipagent.structure.arrays import Indices


@dataclass(frozen=True)
class Block:
    """`links` holds its columns' entries in the linking rows. Identical blocks are one, with several `places`.

    Each place lists the columns of the undivided problem that the block's columns stand for.
    """

    problem: Problem
    links: Any
    places: list[Indices]


@dataclass(frozen=True)
class Parts:
    """`master` has the `linking` rows of the `whole`, and its columns `outside` all blocks."""

    blocks: list[Block]
    master: Problem
    whole: Problem
    linking: Indices
    outside: Indices


def take_apart(problem: Problem, labels: Indices) -> Parts:
    """Rows beyond `labels` link. Conditional rows are left out, which relaxes the problem."""
    labels = np.pad(labels, (0, problem.num_rows - len(labels)), constant_values=-1)
    whole, labels, origin = _with_copies(replace(problem, conditions=np.empty(0, CONDITION)), labels)
    owner = np.full(whole.num_columns, -1)
    np.maximum.at(owner, whole.columns, labels[whole.rows])
    count = int(labels.max()) + 2
    rows, columns = (
        np.split(order, starts[1:-1])
        for order, starts in (group_by((k + 1).astype(np.int32), count) for k in (labels, owner))
    )
    matrix = sparse.csc_array((whole.values, whole.rows, whole.starts), (whole.num_rows, whole.num_columns)).tocsr()
    links = matrix[rows[0]].tocsc()
    blocks: dict[tuple[bytes, ...], Block] = {}
    for own_rows, own in zip(rows[1:], columns[1:], strict=True):
        part, ties = _part(whole, matrix, own_rows, own), links[:, own]
        arrays = (*part.arrays().values(), ties.indptr, ties.indices, ties.data)
        blocks.setdefault(tuple(each.tobytes() for each in arrays), Block(part, ties, [])).places.append(origin[own])
    master = replace(_part(whole, matrix, rows[0], columns[0]), offset=problem.offset)
    return Parts(list(blocks.values()), master, whole, rows[0], columns[0])


def _with_copies(problem: Problem, labels: Indices) -> tuple[Problem, Indices, Indices]:
    """A column in several blocks gets a copy in each, tied to it by a linking row. Also returns each one's origin."""
    size, label = problem.num_columns, labels[problem.rows]
    pair = label * size + problem.columns
    shared = np.bincount(np.unique(pair[label >= 0]) % size, minlength=size) > 1
    moved = (label >= 0) & shared[problem.columns]
    pairs, copy = np.unique(pair[moved], return_inverse=True)
    origin, ties = pairs % size, np.arange(len(pairs))
    kept = replace(
        problem, starts=offsets(~moved)[problem.starts], rows=problem.rows[~moved], values=problem.values[~moved]
    )
    entries = (
        np.concatenate([problem.rows[moved], problem.num_rows + ties, problem.num_rows + ties]),
        np.concatenate([size + copy, size + ties, origin]),
        np.concatenate([problem.values[moved], np.repeat([1.0, -1.0], len(ties))]),
    )
    zeros = np.zeros(len(ties))
    domains = {name: getattr(problem, name)[origin] for name in ("lower", "upper", "integer")}
    whole = kept.extended(entries, cost=zeros, row_lower=zeros, row_upper=zeros, **domains)
    return whole, np.pad(labels, (0, len(ties)), constant_values=-1), np.concatenate([np.arange(size), origin])


def _part(problem: Problem, matrix: Any, rows: Indices, columns: Indices) -> Problem:
    own = matrix[rows][:, columns].tocsc()
    return replace(
        problem,
        **{name: getattr(problem, name)[columns] for name in ("cost", "lower", "upper", "integer")},
        offset=0.0,
        row_lower=problem.row_lower[rows],
        row_upper=problem.row_upper[rows],
        starts=own.indptr.astype(np.int32),
        rows=own.indices.astype(np.int32),
        values=own.data,
    )
