"""Whether two models are the same one: renamed, permuted, scaled or barely changed."""

import hashlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mipverify.model import Floats, Ints, Model

Labels = NDArray[np.uint64]

DEPTHS = 3
# Of each kind of number, leaving out the ones, this share or count may differ in a barely changed model.
CHANGED_SHARE, CHANGED_COUNT = 0.08, 2
LEAST_OVERLAP, LEAST_RARE = 0.75, 8
MOST_NOISE, ORDER_STATISTICS = 0.02, 4096


@dataclass(frozen=True, eq=False)
class Fingerprint:
    """Nothing here depends on names or on the order of rows and columns.

    `numbers` holds the sorted costs, sides, bounds and coefficients, without the zeros. `labels` holds, for
    each depth, a sorted hash of every row's and column's surroundings to that depth.
    """

    size: int
    numbers: tuple[Floats, ...]
    labels: tuple[Labels, ...]

    @property
    def identity(self) -> str:
        return hashlib.sha256(self.labels[-1].tobytes()).hexdigest()[:16]


def fingerprint(model: Model) -> Fingerprint:
    cost = -model.cost if model.maximize else model.cost
    owners = np.repeat(np.arange(model.num_columns, dtype=np.int32), np.diff(model.starts))
    columns = _hash(cost, model.lower, model.upper, model.integer)
    rows, weights = _hash(model.row_lower, model.row_upper), _hash(model.values)
    # The first labels leave out the sides, so that one changed side of a dense row leaves the columns as they are.
    labels = [np.sort(_mix(columns + _sums(owners, weights, model.num_columns)))]
    for _ in range(DEPTHS):
        to_columns = _sums(owners, _mix(weights + rows[model.rows]), model.num_columns)
        to_rows = _sums(model.rows, _mix(weights + columns[owners]), model.num_rows)
        columns, rows = _mix(columns + to_columns), _mix(rows + to_rows)
        labels.append(np.sort(np.concatenate([columns, rows])))
    groups = (cost, np.append(model.row_lower, model.row_upper), np.append(model.lower, model.upper), model.values)
    return Fingerprint(len(model.values) + model.num_columns, tuple(map(_numbers, groups)), tuple(labels))


def same_model(one: Fingerprint, other: Fingerprint) -> bool:
    if not _barely(abs(one.size - other.size), one.size, slack=10):
        return False
    kinds = list(zip(one.numbers, other.numbers, strict=True))
    if all(_mostly_equal(a[np.abs(a) != 1], b[np.abs(b) != 1]) for a, b in kinds):
        return _same_wiring(one, other)
    return one.size == other.size and all(_within_noise(a, b) for a, b in kinds)


def _mostly_equal(a: Floats, b: Floats) -> bool:
    return _barely(max(len(a), len(b)) - _common(a, b), len(a))


def _same_wiring(one: Fingerprint, other: Fingerprint) -> bool:
    """Independent models share their common labels, so only the labels that occur once are evidence."""
    # In a symmetric model no label occurs once. Many different coefficients, grouped alike, are evidence too.
    if len(np.unique(np.abs(one.numbers[-1]))) > LEAST_RARE:
        columns = one.labels[0], other.labels[0]
        if _common(*columns) >= (1 - CHANGED_SHARE) * len(columns[0]):
            return True
    for mine, theirs in zip(one.labels, other.labels, strict=True):
        a, b = _rare(mine), _rare(theirs)
        if len(a) >= LEAST_RARE and _common(a, b) >= LEAST_OVERLAP * max(len(a), len(b)):
            return True
    return _common(one.labels[-1], other.labels[-1]) >= LEAST_OVERLAP * len(one.labels[-1])


def _within_noise(a: Floats, b: Floats) -> bool:
    """Up to a common factor. The sorted numbers of independent models draw closer with the root of their count."""
    if not _barely(abs(len(a) - len(b)), 0) or min(len(a), len(b)) == 0:
        return max(len(a), len(b)) <= CHANGED_COUNT
    shares = np.linspace(0, 1, min(len(a), ORDER_STATISTICS))
    mine, theirs = (np.quantile(each / np.abs(each).mean(), shares, method="nearest") for each in (a, b))
    return bool(np.allclose(mine, theirs, rtol=min(MOST_NOISE, 0.2 / np.sqrt(len(a))), atol=0))


def _barely(changed: int, total: int, slack: int = 1) -> bool:
    return changed <= max(CHANGED_COUNT * slack, CHANGED_SHARE * total)


def _common(a: np.ndarray, b: np.ndarray) -> int:
    """The size of the intersection of two multisets."""
    (mine, my_counts), (theirs, their_counts) = np.unique(a, return_counts=True), np.unique(b, return_counts=True)
    _, here, there = np.intersect1d(mine, theirs, assume_unique=True, return_indices=True)
    return int(np.minimum(my_counts[here], their_counts[there]).sum())


def _rare(labels: Labels) -> Labels:
    distinct, counts = np.unique(labels, return_counts=True)
    return distinct[counts == 1]


def _numbers(values: Floats) -> Floats:
    flat = _rounded(values)
    return np.sort(flat[np.isfinite(flat) & (flat != 0)])


def _rounded(values: np.ndarray) -> Floats:
    """To about five digits, which any writer keeps."""
    mantissa, exponent = np.frexp(np.asarray(values, np.float64))
    return np.ldexp(np.round(mantissa * 2**16) / 2**16, exponent) + 0.0


def _hash(*arrays: np.ndarray) -> Labels:
    labels = np.zeros(len(arrays[0]), np.uint64)
    for array in arrays:
        labels = _mix(labels + _rounded(array).view(np.uint64))
    return labels


def _mix(labels: Labels) -> Labels:
    for shift in (32, 29, 31):
        labels = (labels ^ (labels >> np.uint64(shift))) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(1)
    return labels


def _sums(owners: Ints, terms: Labels, count: int) -> Labels:
    sums = np.zeros(count, np.uint64)
    np.add.at(sums, owners, terms)
    return sums
