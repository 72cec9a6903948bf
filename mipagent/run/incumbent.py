"""The best solution: the one place where a vector becomes `best.sol`."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mipagent.files import replace_atomically
from mipagent.ledger import Ledger
from mipagent.problem.reduction import Reduction
from mipverify import Model, assign, check, format_solution, read_solution
from mipverify.model import Floats


class Incumbent:
    """`leading` is the objective of the best vector that passed the check, and `objective` of the one on disk.

    Both are of the minimisation. They differ only for a moment: in a flood of improvements, saving gets at most
    a fifth of the time, and takes the latest.
    """

    def __init__(self, model: Model, space: Reduction, path: Path, ledger: Ledger, clock: Callable[[], float]) -> None:
        self._model, self._space, self._path, self._ledger, self._clock = model, space, path, ledger, clock
        self._unsaved: tuple[Floats, dict[str, Any]] | None = None
        self._next_save = 0.0
        self.leading = self.objective = math.inf
        self.improved_at = 0.0

    def improves(self, objective: float) -> bool:
        return objective < self._space.problem.cutoff(self.leading)

    def consider(self, x: Floats, **source: Any) -> str | None:
        """Take a better vector. Returns the reason if the verifier rejects it.

        One without a `source` is in the ledger already, from an earlier leg of the run.
        """
        verdict = check(self._model, self._space.lift(x))
        if not verdict.feasible:
            worst = verdict.violations[0]
            return f"{worst.kind} {worst.name} is violated by {worst.amount:.3g}"
        self.leading, self.improved_at = self._space.problem.objective(x), self._clock()
        self._unsaved = x, source
        return None

    @property
    def due(self) -> float:
        return self._next_save if self._unsaved else math.inf

    def save(self) -> Floats | None:
        """Write the unsaved vector, read it back and check it, and only then let it replace `best.sol`."""
        if self._unsaved is None:
            return None
        (x, source), self._unsaved, began = self._unsaved, None, self._clock()
        verdicts = []

        def holds(draft: Path) -> bool:
            verdicts.append(check(self._model, assign(self._model, read_solution(draft)).x))
            return verdicts[0].feasible

        if not replace_atomically(self._path, format_solution(self._model, self._space.lift(x)).encode(), holds):
            self._ledger.write("note", text="a solution failed its check when read back, and was dropped")
            self.leading = self.objective
            return None
        self.objective = self.leading
        if source:
            self._ledger.write("incumbent", objective=verdicts[0].objective, **source)
        self._next_save = self._clock() + 4 * (self._clock() - began)
        return x
