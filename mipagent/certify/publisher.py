"""Puts a certificate on disk once the checker has accepted it there."""

import math
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

from mipagent.certify.relaxation import Relaxation
from mipagent.certify.solutions import ExactIncumbent
from mipagent.certify.writer import encode
from mipagent.files import replace_atomically
from mipverify.certificate import Claim, check_certificate, read_certificate
from mipverify.certificate.document import Branch, Certificate, Leaf
from mipverify.certificate.vector import Rational
from mipverify.model import Model


class Publisher:
    def __init__(
        self, model: Model, relaxation: Relaxation, incumbent: ExactIncumbent, path: Path, tell: Callable[[Claim], None]
    ) -> None:
        self._model, self._relaxation, self._incumbent = model, relaxation, incumbent
        self._path, self._tell = path, tell
        self.claim: Claim | None = None
        self._value: Rational = -math.inf

    def publish(self, tree: list[Branch | Leaf], value: Rational) -> None:
        """Replace the file if `tree`, which proves `value`, says more. A draft that fails raises Rejection."""
        optimal = self._incumbent.value <= value < math.inf
        if value <= self._value and not optimal:
            return
        r, system = self._relaxation, self._relaxation.system
        if value == math.inf:
            claim = Claim("infeasible", None, self._model.maximize)
        else:
            bound = system.sign * value + system.offset
            exact = Fraction(int(bound.numerator), int(bound.denominator))
            claim = Claim("optimal" if optimal else "bound", exact, self._model.maximize)
        solution = self._incumbent.solution if optimal else None
        content = encode(Certificate(claim, r.cuts, tree, solution, system.fingerprint), r.model_size)
        replace_atomically(self._path, content, self._accept)
        self.claim, self._value = claim, value
        self._tell(claim)

    def _accept(self, draft: Path) -> bool:
        check_certificate(self._model, read_certificate(draft))
        return True
