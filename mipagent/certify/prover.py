"""Proves as much about a model as the time allows: the root LP, then cuts, then a tree."""

import math
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path

from mipagent import solvers
from mipagent.certify.cuts import cut_rounds
from mipagent.certify.publisher import Publisher
from mipagent.certify.relaxation import Relaxation
from mipagent.certify.repair import Proof, Repair
from mipagent.certify.search import Search, tolerance
from mipagent.certify.solutions import ExactIncumbent
from mipagent.certify.tightening import tighten_bounds
from mipagent.solvers.highs_lp import Outcome, as_problem
from mipagent.solvers.interface import Listener, Request
from mipverify import Model, read_model
from mipverify.certificate import Claim, Rejection
from mipverify.certificate.document import Branch, Leaf
from mipverify.certificate.system import System
from mipverify.certificate.vector import Rational
from mipverify.model import Floats
from mipverify.source import FilePath

# Shares of the time that is left.
CUT_SHARE, SCOUT_SHARE = 0.3, 0.1
SCOUT_AFTER_NODES, LONGEST_SCOUT = 100, 20.0
# Multipliers with room only save time, unless the other repairs fail. So at first they may cost little.
ROOM_ITERATIONS = 300
# Making the run's solutions exact may take this share of the time.
SOLUTION_SHARE = 0.1
# Each certificate comes after this many times the CPU time of the one before, and at least this much later.
GROWTH, LEAST_INTERVAL = 3.0, 2.0
# In numbers stored. It keeps the memory near a gigabyte.
LARGEST_TREE = 8_000_000
# To write a number, hash it and read it back.
SECONDS_PER_NUMBER = 2e-6


@dataclass(frozen=True)
class Ending:
    """`claim` is that of the certificate on disk, if there is one, and `reason` says why the proof ends there."""

    claim: Claim | None
    reason: str


def prove(
    model_path: FilePath,
    certificate_path: Path,
    seconds_left: Callable[[], float],
    incumbent: Callable[[], Floats | None],
    on_certified: Callable[[Claim], None],
    on_solution: Callable[[Floats], None],
) -> Ending:
    """Write better and better certificates to `certificate_path`, and tell `on_certified` of each.

    `incumbent` gives the best known vector, if any, and `on_solution` is told of exactly feasible ones; both
    are in the model's own columns. Raises InputError for a model that cannot be read exactly.
    """
    clock = _Clock(seconds_left)
    prover = _Prover(read_model(model_path, exact=True), certificate_path, clock, incumbent, on_certified, on_solution)
    try:
        reason = prover.run()
    except Rejection as rejection:
        reason = f"the checker rejected a draft: {rejection}"
    claim = prover.publisher.claim
    return Ending(claim, f"the model is certified {claim.kind}" if claim and claim.kind != "bound" else reason)


class _Clock:
    """The process may be paused for part of the time, so CPU time that is held back counts at the pace so far."""

    def __init__(self, seconds_left: Callable[[], float]) -> None:
        self._seconds_left = seconds_left
        self._wall, self._cpu = time.monotonic(), time.process_time()
        self.held_back = 0.0

    def used(self) -> float:
        return time.process_time() - self._cpu

    def left(self) -> float:
        pace = (time.monotonic() - self._wall + 0.1) / (self.used() + 0.1)
        return self._seconds_left() - pace * self.held_back


class _Prover:
    def __init__(
        self,
        model: Model,
        path: Path,
        clock: _Clock,
        incumbent: Callable[[], Floats | None],
        on_certified: Callable[[Claim], None],
        on_solution: Callable[[Floats], None],
    ) -> None:
        self._clock, self._best_known = clock, incumbent
        began = clock.used()
        self._r = Relaxation(System(model), clock.left)
        # A check builds the system again, and passes over the rows.
        clock.held_back = self._reserve = 0.05 + 3 * (clock.used() - began)
        self._repair, self._incumbent = Repair(self._r), ExactIncumbent(model, self._r, on_solution)
        self.publisher = Publisher(model, self._r, self._incumbent, path, on_certified)
        self._offered, self._next_offer, self._due = math.inf, 0.0, 0.0

    def run(self) -> str:
        """Gives the reason for stopping, in case the proof is not complete."""
        r = self._r
        outcome = r.solve_root()
        floor = self._prove_root(outcome)
        self._publish([floor.leaf], floor.value)
        if outcome == "stopped":
            return "the time ran out before the LP relaxation was solved"
        if floor.value == math.inf or self._clock.left() <= 0:
            return "the time ran out"
        reason = self._search(Search(r, self._repair, self._incumbent, self._strengthen(floor)))
        return "the LP relaxation is unbounded" if outcome == "unbounded" and self.publisher.claim is None else reason

    def _publish(self, tree: list[Branch | Leaf], value: Rational) -> None:
        self.publisher.publish(tree, value)
        self._due = max(GROWTH * self._clock.used(), self._clock.used() + LEAST_INTERVAL)

    def _is_due(self) -> bool:
        """One more certificate is not worth it just before the last."""
        return self._clock.used() >= self._due and self._clock.left() > 3 * self._clock.held_back

    def _prove_root(self, outcome: Outcome) -> Proof:
        r, repair = self._r, self._repair
        if outcome == "infeasible":
            return repair.infeasible(r.lp)
        y = r.lp.multipliers()
        if outcome != "optimal":
            return max((repair.bound(each, -sys.float_info.max) for each in (y, 0 * y)), key=attrgetter("value"))
        x, goal = r.lp.point()[: r.n], r.lp.objective() - 5 * tolerance(r.lp.objective())
        repair.find_room(y, x, ROOM_ITERATIONS)
        proof = repair.bound(y, goal)
        if proof.value >= goal:
            return proof
        repair.find_room(y, x, None)
        return max(proof, repair.bound(y, goal), key=attrgetter("value"))

    def _strengthen(self, floor: Proof) -> Proof:
        """The best proof that bounds and cuts give for the whole model."""
        r, clock = self._r, self._clock
        began, end, reserve = clock.used(), (1 - CUT_SHARE) * clock.left(), self._reserve
        tighten_bounds(r)
        for _ in cut_rounds(r, lambda: clock.left() >= end):
            proof = self._repair.bound(r.lp.multipliers(), r.lp.objective() - 10 * tolerance(r.lp.objective()))
            floor = max(floor, proof, key=attrgetter("value"))
            # Each check proves the cuts again, but does not have to find them.
            clock.held_back = self._reserve = reserve + (clock.used() - began) / 3
            if self._is_due():
                self._publish([floor.leaf], floor.value)
        return floor

    def _search(self, search: Search) -> str:
        clock = self._clock
        while not search.finished and search.size < LARGEST_TREE and clock.left() > 0:
            self._take_incumbent(search)
            search.step()
            clock.held_back = self._reserve + 3 * search.leaves_seconds + SECONDS_PER_NUMBER * search.size
            if search.nodes == SCOUT_AFTER_NODES and self._best_known() is None:
                self._scout(search)
            if self._is_due() and not search.finished:
                self._publish(*search.snapshot())
        # The open cases are still to be proved, with the other half.
        clock.held_back /= 2
        self._publish(*search.snapshot())
        if search.finished:
            return "a case could be neither proved exactly nor split"
        return "the time ran out" if search.size < LARGEST_TREE else "the proof reached its size limit"

    def _take_incumbent(self, search: Search) -> None:
        began = self._clock.used()
        if began < self._next_offer:
            return
        x = self._best_known()
        if x is not None:
            x = x[self._r.system.column_order]
            if (value := float(self._r.cost @ x)) < min(self._offered, self._incumbent.value):
                self._offered = value
                search.offer(x)
        self._next_offer = began + max(0.02, (self._clock.used() - began) / SOLUTION_SHARE)

    def _scout(self, search: Search) -> None:
        """Let HiGHS look for a solution for a short while, since nobody else has one."""
        r, size = self._r, self._r.model_size
        search.go_to_root()
        problem = replace(as_problem(r.cost, r.model_matrix, r.lower[:size], r.upper[:size]), integer=r.integer[: r.n])
        found: list[Floats] = []
        seconds = max(min(SCOUT_SHARE * self._clock.left(), LONGEST_SCOUT), 0.0)
        solvers.solve("highs", Request(problem, seconds), Listener(found.append))
        if found:
            search.offer(found[-1])
