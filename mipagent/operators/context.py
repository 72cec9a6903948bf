"""An operator's view of the run."""

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from mipagent.operators.completion import Completer, as_solution, is_feasible
from mipagent.problem.problem import Problem, violated_rows
from mipverify.model import Floats, Ints


class Link(Protocol):
    def board(self) -> dict[str, dict[str, Any]]:
        """The coordinator's latest notice on each topic."""

    def ask(self, topic: str) -> dict[str, Any]:
        """Wait for a notice that is sent only on request."""

    def send(self, kind: str, /, **fields: Any) -> None: ...


@dataclass(frozen=True)
class Report:
    """How a trial ended. `exhausted` speaks of `scope` alone; `claim` is a solver's verdict on the whole model."""

    exhausted: bool = False
    scope: str | None = None
    claim: str | None = None
    note: str | None = None


class Context:
    """`memory` lasts as long as the worker; the rest is for one trial."""

    def __init__(
        self, problem: Problem, link: Link, memory: dict[Any, Any], rng: np.random.Generator, seconds: float
    ) -> None:
        self.problem, self.link, self.memory, self.rng = problem, link, memory, rng
        self._seconds, self._began = seconds, time.monotonic()
        self.own_best = math.inf
        self.solver_seconds = 0.0
        self._unpolished: Floats | None = None
        self._polish_after = self._polished_for = 0.0

    @property
    def seconds_left(self) -> float:
        """However long the preparations took, half of the trial's time is left for the search itself."""
        return max(self._began + self._seconds - time.monotonic(), self._seconds / 2)

    def seed(self) -> int:
        return int(self.rng.integers(1, 2**30))

    def kernel_random(self) -> Ints:
        return np.array([self.seed()], np.int32)

    def point(self, topic: str) -> Floats | None:
        """The vector on the board under "best", "current", "relaxation" or "near"."""
        notice = self.link.board().get(topic)
        return None if notice is None else notice["x"]

    def cutoff(self) -> float:
        best = self.link.board().get("best")
        return self.problem.cutoff(min(self.own_best, best["objective"] if best else math.inf))

    def solution(self, x: Floats) -> Floats | None:
        """A solver's point as a solution, completed within the trial's time if it is a near miss."""
        return as_solution(self.problem, self.problem.snap(x), self._polish)

    def offer(self, x: Floats, rough: bool = False, role: str = "pool") -> bool:
        """Send a point to the verifier if it is feasible, or if an LP over its continuous columns makes it so.

        A `rough` point's continuous columns are not optimal, so they are solved for in any case, though in at
        most a third of the time. `role` says what a point is good for if it is not the best: "pool" or
        "current". Returns whether the point beat the best.
        """
        problem = self.problem
        x = problem.snap(x)
        if problem.violation(x) > 1e-7:
            x = self._polish(x)
            return is_feasible(problem, x) and self._send(x, role)
        improved = self._send(x, role)
        if rough and not problem.integer.all():
            self._unpolished = x
            if time.monotonic() > self._polish_after:
                improved |= self.flush(role)
        return improved

    def flush(self, role: str = "pool") -> bool:
        """Complete the last rough point, if that is still to do."""
        x, self._unpolished = self._unpolished, None
        if x is None:
            return False
        polished = self._polish(x)
        return polished is not x and is_feasible(self.problem, polished) and self._send(polished, role)

    def _polish(self, x: Floats) -> Floats:
        began = time.process_time()
        # Any longer, and the trial would be taken to hang.
        seconds = max(0.6 + 1.5 * self._seconds - self._polished_for, 0.0)
        x = self.memory.setdefault(Completer, Completer(self.problem))(x, seconds)
        took = time.process_time() - began
        self._polish_after, self._polished_for = time.monotonic() + 2 * took, self._polished_for + took
        return x

    def _send(self, x: Floats, role: str) -> bool:
        objective = self.problem.objective(x)
        improved = objective < self.cutoff()
        self.own_best = min(self.own_best, objective)
        self.link.send("solution", x=x, objective=objective, role=role)
        return improved

    def offer_near(self, x: Floats) -> None:
        """Hand in a point that violates rows, for repair."""
        self.link.send("near", x=x, violated=violated_rows(self.problem.excess(x)))


@dataclass
class BoundSink:
    """Sends the run the rising bounds of one search, with their derivation in words.

    A search that may ignore solutions from `cutoff` up proves no more than that. `part` marks one case of a split.
    """

    context: Context
    derivation: str
    cutoff: float = math.inf
    part: Mapping[str, Any] | None = None
    _sent: float = -math.inf
    _sent_at: float = 0.0
    _least_step: float = 0.0

    def stream(self, bound: float) -> None:
        """For a search that goes on. Where its bounds creep up in a flood, ever larger steps are left out."""
        if bound > self._sent + self._least_step:
            flooding = time.monotonic() < self._sent_at + 0.01 and self._sent > -math.inf
            self._least_step = 2 * min(bound - self._sent, self._least_step + 1e-9 * (1 + abs(bound))) * flooding
            self.send(bound)
        elif bound > self._sent and time.monotonic() > self._sent_at + 0.1:
            self.send(bound)

    def send(self, bound: float) -> None:
        bound = min(bound, self.cutoff)
        if bound > self._sent:
            self._sent, self._sent_at = bound, time.monotonic()
            self.context.link.send("bound", bound=bound, derivation=self.derivation, part=self.part)
