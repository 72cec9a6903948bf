"""What a certificate holds. docs/certificates.md describes the file."""

import hashlib
import json
import math
import sys
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mipverify.certificate.vector import Rational, Vector

FORMAT, VERSION = "mipagent-certificate", 1
# Python turns an integer into text, and back, only up to this length.
MAX_DIGITS = 4300
# Denominators multiply in a sum, so without a limit a short file could ask for numbers of any length.
MAX_CUT_DENOMINATOR_BITS = 256

_LARGEST_FLOAT = Fraction(sys.float_info.max)

Kind = Literal["bound", "optimal", "infeasible"]


class Rejection(Exception):
    """A well-formed certificate does not prove its claim. The message is the reason, in one line."""


@dataclass(frozen=True)
class Claim:
    """No solution is better than `bound`, in the model's own sense. An infeasible model has no bound."""

    kind: Kind
    bound: Fraction | None
    maximize: bool

    @property
    def safe_bound(self) -> float | None:
        """The nearest float that is no stronger than `bound`."""
        if self.bound is None:
            return None
        sign = -1 if self.maximize else 1
        least = sign * self.bound
        nearest = float(max(min(least, _LARGEST_FLOAT), -_LARGEST_FLOAT))
        return sign * (nearest if nearest <= least else math.nextafter(nearest, -math.inf)) + 0.0


class Cut(NamedTuple):
    """`terms @ x >= side`. Only the rule "mir" has `complemented` variables."""

    rule: Literal["linear", "mir"]
    terms: Vector
    side: Rational
    multipliers: Vector
    complemented: NDArray[np.intp]


class Branch(NamedTuple):
    """Two cases that cover every solution. `on` is a column, or for the rule "sos" a set."""

    rule: Literal["integer", "semi", "sos"]
    on: int
    at: int


class Leaf(NamedTuple):
    """Proves that its case has no solution better than the claim, or none at all."""

    rule: Literal["bound", "infeasible"]
    multipliers: Vector


@dataclass(frozen=True)
class Certificate:
    """`tree` lists each branch before its first case, and that before its second."""

    claim: Claim
    cuts: list[Cut]
    tree: list[Branch | Leaf]
    solution: Vector | None
    fingerprint: str | None
    altered: bool = False


def checksum(fields: dict[str, Any]) -> str:
    """Of the proof in a certificate's JSON fields, whatever their layout."""
    proof = json.dumps([fields["cuts"], fields["tree"]], sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(proof.encode()).hexdigest()
