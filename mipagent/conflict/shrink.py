"""Finds an infeasible part and makes it ever smaller, by leaving out runs of rows and then of bounds."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from mipagent.conflict.part import Part, Verdict, judge, with_their_bounds
from mipagent.problem.problem import Problem
from mipverify.model import Ints

SOLVERS = ("cpsat", "highs", "scip")
SHORTEST_TEST = 0.2


class Shrinker:
    """`on_conflict` hears of each smaller part that was shown infeasible, and whether it is irreducible.

    What a test leaves open stays in the part. The next round tries it again, with another solver and more time.
    """

    def __init__(self, problem: Problem, on_conflict: Callable[[Part, bool], None]) -> None:
        self._problem, self._on_conflict = problem, on_conflict
        self._needed: dict[str, set[int]] = {"rows": set(), "columns": set()}
        self._round, self._end, self._proof_seconds = 0, 0.0, 0.0
        self.part: Part | None = None
        self.finished = False

    def run(self, suspects: Sequence[Part], end: float) -> None:
        """Work until the `time.monotonic()` of `end`, starting from the first of the suspects that is infeasible."""
        self._end = end
        while not self.finished and time.monotonic() < end:
            if self.part is None:
                self._choose(suspects)
            if self.part is not None:
                # Rows go first: with all their bounds in place, more of them can go.
                self._leave_out("rows")
                self._leave_out("columns")
                self.finished = not any(len(self._undecided(kind)) for kind in self._needed)
                self._on_conflict(self.part, self.finished)
            self._round += 1

    def _choose(self, suspects: Sequence[Part]) -> None:
        verdicts = []
        for suspect in suspects:
            # Nothing can be reported without a first proof, so it gets most of the time in one piece.
            verdicts.append(self._test(suspect, shortest=max(2.0, 0.7 * (self._end - time.monotonic()))))
            if self.part is not None:
                return
        self.finished = "open" not in verdicts

    def _test(self, part: Part, shortest: float = SHORTEST_TEST) -> Verdict:
        """A proof for a smaller part seldom takes much longer than the last one, but finding a solution may."""
        began = time.monotonic()
        seconds = min(max(shortest, 3 * self._proof_seconds) * 2 ** min(self._round, 30), self._end - began)
        verdict = judge(self._problem, part, seconds, SOLVERS[self._round % len(SOLVERS)]) if seconds > 0 else "open"
        if verdict == "infeasible":
            self.part, self._proof_seconds = part, time.monotonic() - began
            self._on_conflict(part, False)
        return verdict

    def _undecided(self, kind: str) -> Ints:
        return np.setdiff1d(getattr(self.part, kind), np.fromiter(self._needed[kind], np.int32))

    def _leave_out(self, kind: str) -> None:
        """A run that cannot go is halved. Long runs come first, which makes the later tests small."""
        runs = deque(np.array_split(self._undecided(kind), 2 if kind == "rows" else 1))
        while runs and time.monotonic() < self._end:
            run = runs.popleft()
            if not len(run):
                continue
            verdict = self._test(self._without(kind, run))
            if verdict == "feasible" and len(run) == 1:
                self._needed[kind].add(int(run[0]))
            elif verdict != "infeasible" and len(run) > 1:
                runs.extend(np.array_split(run, 2))

    def _without(self, kind: str, run: Ints) -> Part:
        assert self.part is not None
        if kind == "columns":
            return replace(self.part, columns=np.setdiff1d(self.part.columns, run))
        rest = with_their_bounds(self._problem, np.setdiff1d(self.part.rows, run))
        return replace(rest, columns=np.intersect1d(rest.columns, self.part.columns))
