"""Reads a model file of either format."""

import os
import re

import numpy as np

from mipverify.errors import Refusal
from mipverify.model import Model
from mipverify.mps.reader import parse_mps
from mipverify.source import FilePath, reading

_SUFFIX = re.compile(r"\.(lp|mps)(?:\.(?:gz|bz2|xz))?$", re.IGNORECASE)
_LP_OPENING = re.compile(rb"\s*+(?:\\|min|max)", re.IGNORECASE)


def read_model(path: FilePath, exact: bool = False) -> Model:
    """Read an MPS or LP file, plain or compressed. Raises InputError for anything it cannot read in full.

    With `exact`, the numbers are the file's decimals as rationals, in arrays of objects; only the
    infinities are floats.
    """
    with reading(path) as text:
        suffix = _SUFFIX.search(os.fspath(path))
        if suffix[1].lower() == "lp" if suffix else _LP_OPENING.match(text):
            from mipverify.lp.reader import parse_lp

            model = parse_lp(text, exact)
        else:
            model = parse_mps(text, exact)
        _refuse_impossible_infinities(model)
        _refuse_bad_indicators(model)
    return model


def _refuse_impossible_infinities(model: Model) -> None:
    for kind, names, lower, upper in (
        ("column", model.column_names, model.lower, model.upper),
        ("row", model.row_names, model.row_lower, model.row_upper),
    ):
        if (bad := (lower == np.inf) | (upper == -np.inf)).any():
            name = names[int(bad.argmax())]
            raise Refusal(f"{kind} {name!r} must be at least +infinity or at most -infinity")


def _refuse_bad_indicators(model: Model) -> None:
    seen = set()
    for indicator in model.indicators:
        column = indicator.column
        if not (model.integer[column] and model.lower[column] >= 0 and model.upper[column] <= 1):
            raise Refusal(f"the indicator column {model.column_names[column]!r} is not binary")
        if indicator.row in seen:
            raise Refusal(f"row {model.row_names[indicator.row]!r} has two indicators")
        seen.add(indicator.row)
