"""Branch and bound in which a case is closed only by an exact proof."""

import heapq
import itertools
import math
import time

import numpy as np

from mipagent.certify.branching import Brancher
from mipagent.certify.relaxation import Relaxation
from mipagent.certify.repair import Proof, Repair
from mipagent.certify.solutions import ExactIncumbent
from mipagent.certify.tree import Cursor, Node
from mipverify.certificate.document import Branch, Leaf
from mipverify.certificate.vector import Rational
from mipverify.model import Floats

# A plunge goes on while its bound is within this share of the gap above the least.
PLUNGE_SHARE = 0.5
# With no solution, plunges to the bottom get this share of the nodes.
DIVE_SHARE = 0.3
MOST_BLIND = 50


def tolerance(value: float) -> float:
    """How far a floating-point bound may be from the exact one."""
    return 1e-7 + 1e-9 * abs(value)


class Search:
    def __init__(self, relaxation: Relaxation, repair: Repair, incumbent: ExactIncumbent, floor: Proof) -> None:
        """`floor` holds for the whole model."""
        self._r, self._repair, self._incumbent = relaxation, repair, incumbent
        self._root = Node(proof=floor)
        self._cursor, self._brancher = Cursor(relaxation, self._root), Brancher(relaxation)
        self._open: list[tuple[float, int, Node]] = []
        self._newest = itertools.count(0, -1)
        self._next: Node | None = self._root
        self._last: Node | None = None
        self._dived = 0
        # The least bound of the cases that can be neither closed nor split.
        self.stuck: Rational = math.inf
        self.nodes = 0
        # Roughly in numbers stored.
        self.size = 0
        self._proofs, self._proof_seconds = 0, 0.0

    @property
    def finished(self) -> bool:
        """Whether more search can no longer raise the bound."""
        return self.least_open > self.stuck or not (self._next or self._open)

    @property
    def least_open(self) -> float:
        return min(self._open[0][0] if self._open else math.inf, self._next.estimate if self._next else math.inf)

    @property
    def leaves_seconds(self) -> float:
        """The CPU time that one exact pass over all leaves would take."""
        return (self.nodes + len(self._open)) / 2 * self._proof_seconds / max(self._proofs, 1)

    def go_to_root(self) -> None:
        self._cursor.go_to(self._root)

    def offer(self, x: Floats) -> None:
        """A solution from elsewhere, in the system's order."""
        self.go_to_root()
        self._incumbent.offer(x)

    def step(self) -> None:
        """Solve one case, and close or split it. Where the time runs out, it stays open."""
        node, self._next = self._next or heapq.heappop(self._open)[2], None
        self._cursor.go_to(node)
        if node.parent is not None and node.parent is not self._last:
            self._r.lp.set_basis(node.parent.basis)
        self._last = node
        outcome = self._r.solve()
        if outcome == "stopped":
            self._next = node
            return
        node.solved = True
        self.nodes += 1
        if outcome == "optimal":
            self._settle(node)
        else:
            self._settle_unsolved(node, outcome == "infeasible")
        self.size += len(node.proof.leaf.multipliers.indices) + 20
        if node.parent is not None and all(child.solved for child in node.parent.children):
            node.parent.basis = None

    def _settle(self, node: Node) -> None:
        r, bound = self._r, self._r.lp.objective()
        self._learn(node, bound)
        node.estimate, y = max(node.estimate, bound), r.lp.multipliers()
        if self._close(node, y):
            return
        point, node.basis = r.lp.point(), r.lp.basis()
        branch = self._brancher.choose(point, bound, self._cutoff(), node.basis)
        blind = branch is None
        if blind:
            self._incumbent.offer(point)
            if self._close(node, y):
                return
            branch = self._brancher.blindly(point, r.cost - r.transpose @ y)
        node.keep_multipliers(y)
        self.size += int(np.count_nonzero(y)) + len(point) // 50
        if branch is not None and branch.rule == "integer":
            node.value = float(point[branch.on])
        self._split(node, branch, blind)

    def _settle_unsolved(self, node: Node, infeasible: bool) -> None:
        r = self._r
        if infeasible:
            self._learn(node, self._cutoff())
            self._improve(node, self._repair.infeasible(r.lp))
            if node.proof.value < math.inf and r.solve_plain() == "infeasible":
                self._improve(node, self._repair.infeasible(r.plain_lp))
            if node.proof.value == math.inf:
                return
        node.basis = r.lp.basis()
        y = node.multipliers()
        hint = (r.lp.point(), r.cost - r.matrix[: len(y)].T @ y) if infeasible else (None, None)
        self._split(node, self._brancher.blindly(*hint), blind=infeasible)

    def _learn(self, node: Node, bound: float) -> None:
        parent = node.parent
        if parent and parent.branch and parent.branch.rule == "integer" and math.isfinite(bound - parent.estimate):
            distance = abs(parent.branch.at + node.second - parent.value)
            self._brancher.observe(parent.branch.on, node.second, distance, bound - parent.estimate)

    def _cutoff(self) -> float:
        """The LP bound from which a case is likely to have an exact proof that it holds no better solution."""
        value, step = float(self._incumbent.value), float(self._repair.step)
        if value == math.inf:
            return value
        return min(value - step + tolerance(value), value - tolerance(value))

    def _close(self, node: Node, y: Floats) -> bool:
        if node.estimate < self._cutoff():
            return False
        goal, r = self._incumbent.value, self._r
        slack = node.estimate - float(goal - self._repair.step)
        # With nothing to spare the multipliers must be exact, and that is far quicker without the cuts' long numbers.
        if (
            slack < tolerance(node.estimate)
            and r.solve_plain() == "optimal"
            and r.plain_lp.objective() >= self._cutoff()
        ):
            self._improve(node, self._repair.bound(r.plain_lp.multipliers(), goal))
        if node.proof.value < goal:
            self._prove(node, y, goal, slack)
        return bool(node.proof.value >= goal)

    def _prove(self, node: Node, y: Floats, goal: Rational, slack: float) -> None:
        began = time.process_time()
        self._improve(node, self._repair.bound(y, goal, slack))
        self._proofs, self._proof_seconds = self._proofs + 1, self._proof_seconds + time.process_time() - began

    @staticmethod
    def _improve(node: Node, proof: Proof) -> None:
        if proof.value > node.proof.value:
            node.proof = proof

    def _split(self, node: Node, branch: Branch | None, blind: bool) -> None:
        if branch is None or (blind and node.blind >= MOST_BLIND):
            self._prove(node, node.multipliers(), self._incumbent.value, 0.0)
            self._improve(node, self._root.proof)
            if node.proof.value < self._incumbent.value:
                self.stuck = min(self.stuck, node.proof.value)
            return
        node.split(branch, blind)
        up = branch.rule == "integer" and node.value - branch.at > 0.3
        preferred, other = node.children[up], node.children[not up]
        heapq.heappush(self._open, (other.estimate, next(self._newest), other))
        if self._plunges(node.estimate):
            self._next = preferred
        else:
            heapq.heappush(self._open, (preferred.estimate, next(self._newest), preferred))

    def _plunges(self, estimate: float) -> bool:
        least, cutoff = self.least_open, self._cutoff()
        if cutoff < math.inf:
            return estimate <= least + PLUNGE_SHARE * (cutoff - least)
        diving = estimate > least or self._dived <= DIVE_SHARE * self.nodes
        self._dived += diving
        return diving

    def snapshot(self) -> tuple[list[Branch | Leaf], Rational]:
        """The smallest tree that proves about as much as the search has found, and the bound that it proves."""
        target, slack = self._target()
        tree: list[Branch | Leaf] = []
        proved, pending = self._incumbent.value, [self._root]
        while pending:
            node = pending.pop()
            last = not any(child.solved for child in node.children)
            if node.proof.value < target and (node.estimate >= target - self._repair.step + slack or last):
                self._cursor.go_to(node)
                self._prove(node, node.multipliers(), target, max(node.estimate - float(target), 0.0))
            if node.branch is None or last or node.proof.value >= target:
                self._improve(node, self._root.proof)
                tree.append(node.proof.leaf)
                proved = min(proved, node.proof.value)
            else:
                tree.append(node.branch)
                pending += reversed(node.children)
        return tree, proved

    def _target(self) -> tuple[Rational, float]:
        """A bound that every case can prove, and the margin at which an LP's bound is worth trying for it."""
        least, step = self.least_open, self._repair.step
        if math.isfinite(least):
            least -= 10 * tolerance(least)
        reachable = math.ceil(least / step) * step if step and math.isfinite(least) else least
        target = min(reachable, self.stuck, self._incumbent.value)
        return target, tolerance(float(target)) if abs(target) < math.inf else math.nan
