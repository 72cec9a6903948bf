"""What is known about the optimum from below, and about the model's status."""

import math

from mipagent.problem.problem import Problem

COLUMN_BOUNDS, EXACT = "column bounds", "exact"
CONTRADICTED = "is contradicted by a verified solution, and withdrawn"


class Bounds:
    """Each source's lower bound on the whole minimisation. The best counts, until a solution refutes it."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._bounds: dict[str, float] = {}
        self._derivations: dict[str, str] = {}
        self._cases: dict[str, list[float]] = {}
        self._finished: set[str] = set()
        self._claims: dict[str, tuple[str, str]] = {}
        self._withdrawn: set[str] = set()
        self._crossed = (problem.lower > problem.upper + 2e-6).any() or (
            problem.row_lower > problem.row_upper + 2e-6
        ).any()
        self._fixed_cost = problem.fixed_cost
        self.report(COLUMN_BOUNDS, problem.objective(problem.cheapest_point()), "each column at its cheaper end")

    @property
    def source(self) -> str | None:
        return max(self._bounds, key=self._bounds.__getitem__, default=None)

    @property
    def derivation(self) -> str | None:
        return self._derivations.get(self.source or "")

    @property
    def best(self) -> float:
        return max(self._bounds.values(), default=-math.inf)

    def report(self, source: str, bound: float, derivation: str = "") -> bool:
        """Record a bound, rounded up to a value that the objective can take. Returns whether it is the new best."""
        if source in self._withdrawn or not math.isfinite(bound):
            return False
        if step := self._problem.objective_step:
            steps = (bound - self._fixed_cost) / step
            noise = 1e-4 + 1e-7 * abs(steps) + 8 * math.ulp(max(abs(bound), abs(self._fixed_cost))) / step
            rounded = self._fixed_cost + step * math.ceil(steps - noise)
            if rounded > bound:
                bound, derivation = rounded, f"{derivation}, rounded to the lattice of objective values"
        raised = bound > self.best
        if bound > self._bounds.get(source, -math.inf):
            self._bounds[source], self._derivations[source] = bound, derivation
        return raised

    def worst_case(self, split: str, number: int, count: int, bound: float) -> float:
        """Record the bound of one case of an exhaustive split, and return the one that holds for them all."""
        cases = self._cases.setdefault(split, [-math.inf] * count)
        cases[number] = max(cases[number], bound)
        return min(cases)

    def claim(self, source: str, solver: str, status: str) -> None:
        if status == "optimal":
            self._finished.add(source)
        else:
            self._claims[source] = solver, status

    def prove_infeasible(self, source: str) -> None:
        """An exact proof needs no second opinion. A solution within the tolerances still overrules it."""
        self._claims[source] = EXACT, "infeasible"

    def _tolerance(self, objective: float) -> float:
        """How far solvers' tolerances can put a bound from an objective value. A large constant buys no slack."""
        return 1e-6 * max(min(abs(objective), abs(objective - self._fixed_cost)), 1.0) + 1e-14 * abs(objective)

    def refute(self, objective: float, leeway: float = 0.0) -> list[str]:
        """Withdraw, and return, the sources that a verified solution with this objective contradicts.

        `leeway` is what the solution may have gained by using up the feasibility tolerance.
        """
        limit = objective + 10 * self._tolerance(objective) + leeway
        wrong = {source for source, bound in self._bounds.items() if bound > limit}
        if objective < math.inf:
            wrong |= {source for source, (_, status) in self._claims.items() if status == "infeasible"}
        for source in wrong:
            self._bounds.pop(source, None)
            self._claims.pop(source, None)
        self._withdrawn |= wrong
        return sorted(wrong)

    @property
    def in_doubt(self) -> bool:
        """Whether a verdict waits for a second opinion, or a finished search has left the gap open."""
        return bool(self._claims or self._finished or self._withdrawn)

    def status(self, objective: float) -> str | None:
        """The status, once it is settled as optimal, infeasible or unbounded."""
        problem = self._problem
        if self._crossed:
            return "infeasible"
        for status in ("infeasible", "unbounded"):
            # Only SCIP takes conditional rows, so there the second opinion is SCIP's with other settings.
            witnesses = {
                source if len(problem.conditions) and solver == "scip" else solver
                for source, (solver, claimed) in self._claims.items()
                if claimed == status
            }
            if len(witnesses) > 1 or EXACT in witnesses:
                return status
        if objective == math.inf:
            return None
        proved = max((self._bounds.get(source, -math.inf) for source in self._finished), default=-math.inf)
        closed = self.best >= problem.cutoff(objective) or proved >= objective - self._tolerance(objective)
        return "optimal" if closed else None
