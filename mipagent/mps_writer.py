"""Writes a model as free MPS that reads back with the very same numbers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mipagent.problem.problem import group_by, offsets
from mipverify.model import Flags, Floats, Model

Texts = NDArray[np.object_]

LONGEST_NAME = 200
_CHUNK_LINES = 1 << 18
_BLANK = re.compile(r"[\s\x00-\x1f\ud800-\udfff]")
# Model and solution readers take names that start like this for comments or keywords.
_RESERVED = re.compile(r"[*$#=']|(?i:quadobj|qc?matrix|[qc]section)$")


def distinct(names: Iterable[str], stem: str) -> list[str]:
    """The names, with an empty one replaced by `stem` and its position, and a repeated one numbered as `name#2`."""
    names = list(names)
    taken = set(names)
    if len(taken) == len(names) and "" not in taken:
        return names
    seen, uses = set[str](), dict[str, int]()
    for position, given in enumerate(names):
        if given and given not in seen:
            seen.add(given)
            continue
        name = base = given or f"{stem}{position}"
        while name in taken:
            uses[base] = uses.get(base, 1) + 1
            name = f"{base}#{uses[base]}"
        taken.add(name)
        names[position] = name
    return names


def writable(names: Sequence[str], stem: str) -> list[str]:
    """Distinct names that model and solution files can hold. Such names come back unchanged."""
    if _BLANK.search("".join(names)):
        names = [_BLANK.sub("_", name) for name in names]
    return distinct([("_" + name if _RESERVED.match(name) else name)[:LONGEST_NAME] for name in names], stem)


def write_mps(model: Model, path: Path) -> None:
    """The names must be `writable`. A row whose two sides no range can state exactly becomes two rows."""
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(_sections(_with_statable_sides(model)))


def _reaches(lower: Floats, upper: Floats) -> tuple[Flags, Flags]:
    """Whether a reader's floating-point sum gets from the lower side to the upper one, and the other way."""
    with np.errstate(invalid="ignore"):
        width = upper - lower
        return (width >= 0) & (lower + width == upper), (width >= 0) & (upper - width == lower)


def _with_statable_sides(model: Model) -> Model:
    up, down = _reaches(model.row_lower, model.row_upper)
    awkward = np.isfinite(model.row_lower) & np.isfinite(model.row_upper) & ~up & ~down
    if not awkward.any():
        return model
    twin = model.num_rows + np.cumsum(awkward) - 1
    copied = awkward[model.rows]
    columns = np.repeat(np.arange(model.num_columns), np.diff(model.starts))
    order, starts = group_by(np.concatenate([columns, columns[copied]]), model.num_columns)
    twin_names = [f"{model.row_names[row]}.upper" for row in np.flatnonzero(awkward).tolist()]
    twin_indicators = [replace(each, row=int(twin[each.row])) for each in model.indicators if awkward[each.row]]
    return replace(
        model,
        row_lower=np.append(model.row_lower, np.full(len(twin_names), -np.inf)),
        row_upper=np.append(np.where(awkward, np.inf, model.row_upper), model.row_upper[awkward]),
        starts=starts,
        rows=np.append(model.rows, twin[model.rows[copied]])[order],
        values=np.append(model.values, model.values[copied])[order],
        row_names=distinct([*model.row_names, *twin_names], "c"),
        indicators=(*model.indicators, *twin_indicators),
    )


def _sections(model: Model) -> Iterator[str]:
    columns = np.array(list(model.column_names), object)
    *row_names, objective = distinct([*model.row_names, "objective"], "c")
    rows = np.array(row_names, object)
    lower, upper = model.row_lower, model.row_upper
    from_lower = np.isfinite(lower) & (_reaches(lower, upper)[0] | (upper == np.inf))
    kinds = np.array([" L ", " G ", " E "], object)[from_lower.astype(int) + (lower == upper)]
    side = np.where(from_lower, lower, upper)
    ranged = np.isfinite(lower) & np.isfinite(upper) & (lower < upper)

    yield f"NAME {_BLANK.sub('_', model.name)[:LONGEST_NAME]}\n" + "OBJSENSE\n    MAX\n" * model.maximize
    yield f"ROWS\n N {objective}\n" + _lines(kinds, rows, "\n") + "COLUMNS\n"
    yield from _columns(model, columns, np.append(rows, objective))
    yield "RHS\n" + f" RHS {objective} {-float(model.offset)!r}\n" * bool(model.offset)
    yield _lines(" RHS ", rows[side != 0], _numerals(side[side != 0]))
    if ranged.any():
        yield "RANGES\n" + _lines(" RANGE ", rows[ranged], _numerals(upper[ranged] - lower[ranged]))
    yield "BOUNDS\n" + _bounds(model, columns)
    yield from _special(model)
    yield "ENDATA\n"


def _lines(*fields: Texts | str) -> str:
    """One line for each element of the arrays, made of the fields in turn."""
    return "".join(np.stack(np.broadcast_arrays(*(np.asarray(field, object) for field in fields)), axis=1).flat)


def _numerals(values: Floats) -> Texts:
    """The shortest decimals that read back exactly, each as the end of a line."""
    unique, positions = np.unique(np.where(np.isinf(values), np.sign(values) * 1e30, values), return_inverse=True)
    texts = [f" {value!r}\n".replace(".0\n", "\n") for value in unique.tolist()]
    return np.array(texts, object)[positions]


def _columns(model: Model, columns: Texts, rows: Texts) -> Iterator[str]:
    """The last of `rows` is the objective. A column with no entry needs a cost line in order to exist."""
    lengths = np.diff(model.starts)
    priced = (model.cost != 0) | (lengths == 0)
    entry_rows = np.insert(model.rows, model.starts[:-1][priced], model.num_rows)
    values = np.insert(model.values, model.starts[:-1][priced], model.cost[priced])
    openings: NDArray[Any] = np.repeat(" " + columns + " ", lengths + priced)
    turns = np.flatnonzero(np.diff(model.integer, prepend=False))
    markers = np.array([f" MARKER 'MARKER' '{kind}'\n" for kind in ("INTEND", "INTORG")], object)
    firsts = offsets(lengths + priced)[turns]
    openings[firsts] = markers[model.integer[turns].astype(int)] + openings[firsts]
    for begin in range(0, len(values), _CHUNK_LINES):
        part = slice(begin, begin + _CHUNK_LINES)
        yield _lines(openings[part], rows[entry_rows[part]], _numerals(values[part]))
    yield markers[0] * (len(turns) % 2)


def _bounds(model: Model, columns: Texts) -> str:
    """Readers differ on an integer column without bounds, on a negative upper bound and on MI alone."""
    lower, upper = model.lower, model.upper
    bottomless, topless = lower == -np.inf, upper == np.inf
    bare = {"MI": bottomless, "PL": topless & ~model.semi & (model.integer | bottomless)}
    valued = {
        "LO": (~bottomless & ((lower != 0) | (upper < 0)), lower),
        "UP": (~topless & ~model.semi, upper),
        "SC": (model.semi, upper),
    }
    lines = [_lines(f" {kind} BOUND ", columns[which], "\n") for kind, which in bare.items()]
    lines += [_lines(f" {kind} BOUND ", columns[which], _numerals(at[which])) for kind, (which, at) in valued.items()]
    return "".join(lines)


def _special(model: Model) -> Iterator[str]:
    columns = model.column_names
    yield "SOS\n" * bool(model.sos)
    for sos, name in zip(model.sos, writable([sos.name for sos in model.sos], "sos"), strict=True):
        # Before a number, S1 would read as a member of that name.
        yield f" S{sos.kind} {name if name[0].isalpha() else '_' + name}\n"
        yield from (f" {columns[column]} {weight}\n" for weight, column in enumerate(sos.columns, 1))
    yield "INDICATORS\n" * bool(model.indicators)
    for each in model.indicators:
        yield f" IF {model.row_names[each.row]} {columns[each.column]} {each.value}\n"
