"""Our own branch and bound, for sub-MIPs so small that a full solver spends most of its time on set-up.

It has little presolve and no cuts, perturbs the costs and invents missing bounds, so its answers prove nothing.
"""

import time
from dataclasses import replace

import numpy as np

from mipagent.kernels import branching
from mipagent.kernels.simplex import Lp
from mipagent.problem.problem import Matrix, Problem
from mipagent.problem.reduction import with_tight_coefficients, without_idle_rows
from mipagent.solvers.interface import Answer, Listener, Request, no_history
from mipagent.solvers.propagator import Propagator
from mipverify.model import Floats

# Of the basis inverse, at 8 bytes each.
MOST_ENTRIES = 2e7
WORK_PER_CALL = 4e6
REPORT_SECONDS = 0.05
# What earlier searches have learnt of a column counts as at most so many branchings of this one.
HISTORY_WEIGHT = 2.0


def _scaled_rows(problem: Problem) -> Matrix:
    a, lengths = problem.matrix, np.diff(problem.matrix.row_starts)
    scale = np.exp2(-np.rint(problem.row_sums(np.log2(np.abs(problem.values))) / np.maximum(lengths, 1)))
    return a._replace(
        column_values=a.column_values * scale[a.column_rows],
        row_values=a.row_values * np.repeat(scale, lengths),
        row_lower=a.row_lower * scale,
        row_upper=a.row_upper * scale,
    )


def _narrowed(problem: Problem, implied: Propagator) -> Problem:
    """With all that the implied bounds do to the rows. Continuous columns keep some room, against degeneracy."""
    room = (0.05 * (implied.upper - implied.lower) + 1e-4) * ~problem.integer
    lower, upper = np.maximum(implied.lower - room, problem.lower), np.minimum(implied.upper + room, problem.upper)
    return with_tight_coefficients(without_idle_rows(replace(problem, lower=lower, upper=upper)))


def _lp(rows: Matrix, cost: Floats, lower: Floats, upper: Floats) -> Lp:
    m, total = len(rows.row_lower), len(cost) + len(rows.row_lower)
    return Lp(
        cost=cost,
        lower=np.concatenate([lower, rows.row_lower]),
        upper=np.concatenate([upper, rows.row_upper]),
        x=np.zeros(total),
        reduced=np.zeros(total),
        place=np.zeros(total, np.int32),
        basis=np.zeros(m, np.int32),
        inverse=np.empty(m * (min(m, len(cost)) + 1)),
        slot_of=np.zeros(m, np.int32),
        row_in=np.zeros(m, np.int32),
        norms=np.zeros(m),
        inverse_row=np.zeros(m),
        inverse_row_at=np.zeros(m, np.int32),
        pivot_row=np.zeros(total),
        pivot_row_at=np.zeros(total + 1, np.int32),
        candidates=np.zeros(total, np.int32),
        direction=np.zeros(m),
        direction_at=np.zeros(m, np.int32),
        products=np.zeros(m),
        shift=np.zeros(m),
        numbers=np.zeros(4),
    )


def _tree(
    problem: Problem, center: Floats, history: Floats, cutoff: float, margin: float, up_from: float
) -> branching.Tree:
    depth = 2 * problem.num_columns + 100
    samples = np.minimum(history[1], HISTORY_WEIGHT).ravel()
    gains = history[0].ravel() * samples
    return branching.Tree(
        integers=np.flatnonzero(problem.integer).astype(np.int32),
        best=center.astype(np.float64),
        gains=gains,
        samples=samples,
        marks=np.zeros(depth, np.int32),
        columns=np.zeros(depth, np.int32),
        values=np.zeros(depth),
        bounds=np.zeros(depth),
        up=np.zeros(depth, bool),
        second=np.zeros(depth, bool),
        counts=np.zeros(4, np.int32),
        numbers=np.array([cutoff, margin, gains.sum(), samples.sum(), up_from]),
    )


def _boxed(problem: Problem, center: Floats) -> Problem:
    """With finite bounds, far enough from the center to matter little."""
    data = np.abs(np.concatenate([center, problem.values, problem.row_lower, problem.row_upper]))
    reach = 1e3 + 10 * data[np.isfinite(data)].max()
    return replace(problem, lower=problem.snap(center - reach), upper=problem.snap(center + reach))


def _perturbation(problem: Problem, center: Floats, rng: np.random.Generator) -> Floats:
    """Tiny random costs break the ties that stall the dual simplex method, in favour of the center."""
    pull = np.where(center - problem.lower <= problem.upper - center, 1e-6, -1e-6) / np.clip(np.abs(center), 1, None)
    return pull * rng.uniform(1, 2, problem.num_columns)


def solve(request: Request, listener: Listener) -> Answer:
    problem, rng = request.problem, np.random.default_rng(request.seed)
    deadline = time.monotonic() + request.seconds
    if problem.num_rows * min(problem.num_rows, problem.num_columns) > MOST_ENTRIES:
        return Answer("stopped", exact=False)
    center = problem.snap(np.zeros(problem.num_columns)) if request.hint is None else request.hint
    problem, paid = _boxed(problem, center), np.abs(problem.cost[problem.cost != 0])
    unit, value = float(np.exp(np.log(paid).mean())) if len(paid) else 1.0, problem.objective(center)
    # From here on, costs are in that unit, and the cutoff is relative to the center.
    cost, margin = problem.cost / unit, max(0.98 * problem.objective_step, 1e-6 * abs(value), 1e-4 * unit) / unit
    cutoff = (request.cutoff - value) / unit if request.hint is None or request.cutoff < np.inf else -margin
    capped = problem.with_row(cost, -np.inf, float(cost @ center) + cutoff)
    propagator = Propagator(capped)
    if not propagator.probe(rng):
        return Answer("optimal", exact=False)
    cost = cost + _perturbation(problem, center, rng)
    problem = _narrowed(problem, propagator)
    rows = _scaled_rows(problem)
    history = no_history(len(cost)) if request.history is None else request.history
    scale = np.array([unit, 1.0])[:, None, None]
    up_from = rng.choice([0.1, 0.5] if request.hint is None else [0.1, 0.5, -1.0, -1.0])
    lp = _lp(rows, cost, problem.lower, problem.upper)
    tree = _tree(problem, center, history / scale, float(cost @ center) + cutoff, margin, up_from)
    report_at = time.monotonic() + REPORT_SECONDS
    while True:
        exhausted = branching.search(capped.matrix, propagator.domain, rows, lp, tree, WORK_PER_CALL)
        over = exhausted or time.monotonic() > deadline
        if tree.counts[branching.SOLUTIONS] and (over or time.monotonic() > report_at):
            tree.counts[branching.SOLUTIONS], report_at = 0, time.monotonic() + REPORT_SECONDS
            listener.on_solution(tree.best.copy())
        if over:
            history[:] = scale * np.reshape([tree.gains / np.maximum(tree.samples, 1), tree.samples], history.shape)
            return Answer("optimal" if exhausted else "stopped", exact=False)
