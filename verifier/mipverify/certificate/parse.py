"""Reads a certificate file strictly: whatever is not exactly of the documented form is refused."""

import json
import re
from fractions import Fraction
from typing import Any, NoReturn

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from mipverify.certificate.document import FORMAT, MAX_DIGITS, VERSION, Branch, Certificate, Claim, Cut, Leaf, checksum
from mipverify.certificate.vector import ZERO, Vector
from mipverify.errors import Refusal, decode, quote
from mipverify.source import FilePath, reading

_RATIONAL = re.compile(rf"-?[0-9]{{1,{MAX_DIGITS}}}(/[1-9][0-9]{{0,{MAX_DIGITS - 1}}})?")
_BRANCH_FIELDS = {"integer": ("column", "at"), "semi": ("column",), "sos": ("set", "at")}


def read_certificate(path: FilePath) -> Certificate:
    """Raises InputError for a file that is malformed. Whether it proves anything is not looked at."""
    with reading(path) as text:
        return _certificate(_decode(text))


def _decode(text: bytes) -> Any:
    try:
        return json.loads(decode(text), object_pairs_hook=_unique, parse_float=_inexact, parse_constant=_inexact)
    except json.JSONDecodeError as error:
        raise Refusal(f"not JSON: {error}") from None
    except ValueError:
        raise Refusal(f"an integer has more than {MAX_DIGITS} digits") from None
    except RecursionError:
        raise Refusal("nested more deeply than any certificate") from None


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    _expect(len(fields) == len(pairs), "an object", "has a field twice")
    return fields


def _inexact(numeral: str) -> NoReturn:
    raise Refusal(f"{quote(numeral.encode())} is not an integer; a certificate holds no other JSON numbers")


def _expect(condition: object, place: str, complaint: str) -> None:
    if not condition:
        raise Refusal(f"{place} {complaint}")


def _certificate(fields: Any) -> Certificate:
    _expect(type(fields) is dict and fields.get("format") == FORMAT, "the file", f'lacks "format": "{FORMAT}"')
    version = fields.get("version")
    _expect(type(version) is int and version == VERSION, "the version", f"is not {VERSION}, the one that is read here")
    claim = _claim(fields.get("claim"))
    stated = [name for name in ("model", "checksum") if name in fields]
    solved = ["solution"] if claim.kind == "optimal" or "solution" in fields else []
    _fields(fields, "the certificate", "format", "version", "claim", "cuts", "tree", *stated, *solved)
    for name in stated:
        _expect(type(fields[name]) is str, name, "must be a string")
    return Certificate(
        claim,
        [_cut(cut, f"cuts[{k}]") for k, cut in enumerate(_list(fields["cuts"], "cuts"))],
        [_node(node, f"tree[{k}]") for k, node in enumerate(_list(fields["tree"], "tree"))],
        _vector(fields["solution"], "solution") if solved else None,
        fields.get("model"),
        "checksum" in fields and fields["checksum"] != checksum(fields),
    )


def _claim(fields: Any) -> Claim:
    kind = _choice(fields, "claim", "kind", "bound", "optimal", "infeasible")
    maximize = _choice(fields, "claim", "sense", "min", "max") == "max"
    if kind == "infeasible":
        _fields(fields, "claim", "kind", "sense")
        return Claim(kind, None, maximize)
    _fields(fields, "claim", "kind", "sense", "bound")
    return Claim(kind, _rational(fields["bound"], "claim.bound"), maximize)


def _cut(fields: Any, place: str) -> Cut:
    rule = _choice(fields, place, "rule", "linear", "mir")
    _fields(fields, place, "rule", "terms", "side", "multipliers", *["complemented"] * (rule == "mir"))
    return Cut(
        rule,
        _vector(fields["terms"], f"{place}.terms"),
        mpq(_rational(fields["side"], f"{place}.side")),
        _vector(fields["multipliers"], f"{place}.multipliers"),
        _indices(fields["complemented"], f"{place}.complemented") if rule == "mir" else ZERO.indices,
    )


def _node(fields: Any, place: str) -> Branch | Leaf:
    rule = _choice(fields, place, "rule", "bound", "infeasible", *_BRANCH_FIELDS)
    if rule not in _BRANCH_FIELDS:
        _fields(fields, place, "rule", "multipliers")
        return Leaf(rule, _vector(fields["multipliers"], f"{place}.multipliers"))
    _fields(fields, place, "rule", *_BRANCH_FIELDS[rule])
    subject = _BRANCH_FIELDS[rule][0]
    on, at = _indices([fields[subject]], f"{place}.{subject}"), fields.get("at", 0)
    _expect(type(at) is int, f"{place}.at", "must be an integer")
    return Branch(rule, int(on[0]), at)


def _vector(fields: Any, place: str) -> Vector:
    _fields(fields, place, "indices", "numerators", "denominator")
    indices = _indices(fields["indices"], f"{place}.indices")
    numerators, denominator = _integers(fields["numerators"], f"{place}.numerators"), fields["denominator"]
    _expect(len(numerators) == len(indices), place, "must have as many numerators as indices")
    _expect(type(denominator) is int and denominator > 0, f"{place}.denominator", "must be a positive integer")
    kept = np.array(numerators, object).astype(bool)
    return Vector(indices[kept], np.array(numerators, object)[kept], denominator)


def _indices(items: Any, place: str) -> NDArray[np.intp]:
    numbers = _integers(items, place)
    _expect(min(numbers, default=0) >= 0 and max(numbers, default=0) < 2**31, place, "must be from 0 to 2^31 - 1")
    _expect(len(set(numbers)) == len(numbers), place, "has an index twice")
    return np.array(numbers, np.intp)


def _integers(items: Any, place: str) -> list[int]:
    _expect(set(map(type, _list(items, place))) <= {int}, place, "must hold only integers")
    return items


def _list(items: Any, place: str) -> list[Any]:
    _expect(type(items) is list, place, "must be a list")
    return items


def _rational(text: Any, place: str) -> Fraction:
    _expect(type(text) is str and _RATIONAL.fullmatch(text), place, 'must be a string such as "7" or "-22/7"')
    return Fraction(text)


def _choice(fields: Any, place: str, name: str, *choices: str) -> Any:
    if type(fields) is not dict or fields.get(name) not in choices:
        raise Refusal(f"{place} must be an object whose {name} is one of: {', '.join(choices)}")
    return fields[name]


def _fields(fields: Any, place: str, *names: str) -> None:
    if type(fields) is not dict or fields.keys() != set(names):
        raise Refusal(f"{place} must be an object with exactly the fields: {', '.join(names)}")
