"""Our own branch and bound, for sub-MIPs so small that a full solver spends most of its time on set-up.

It has no presolve and no cuts, perturbs the costs and invents missing bounds, so its answers prove nothing.
"""

import time
from dataclasses import replace

import numpy as np

from mipagent.kernels import branching
from mipagent.kernels.simplex import Lp
from mipagent.problem.problem import Matrix, Problem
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
        counts=np.zeros(3, np.int32),
        numbers=np.array([cutoff, margin, gains.sum(), samples.sum(), up_from]),
    )


def solve(request: Request, listener: Listener) -> Answer:
    problem, rng = request.problem, np.random.default_rng(request.seed)
    deadline = time.monotonic() + request.seconds
    if problem.num_rows * min(problem.num_rows, problem.num_columns) > MOST_ENTRIES:
        return Answer("stopped", exact=False)
    center = problem.snap(np.zeros(problem.num_columns)) if request.hint is None else request.hint
    data = np.abs(np.concatenate([center, problem.values, problem.row_lower, problem.row_upper]))
    reach = 1e3 + 10 * data[np.isfinite(data)].max()
    lower, upper = np.maximum(problem.lower, center - reach), np.minimum(problem.upper, center + reach)
    problem = replace(problem, lower=lower, upper=upper)
    propagator = Propagator(problem)
    paid = np.abs(problem.cost[problem.cost != 0])
    unit = float(np.exp(np.log(paid).mean())) if len(paid) else 1.0
    # Tiny random costs break the ties that stall the dual simplex method, in favour of the center.
    pull = np.where(center - lower <= upper - center, 1e-6, -1e-6) / np.clip(np.abs(center), 1, None)
    cost = problem.cost / unit + pull * rng.uniform(1, 2, problem.num_columns)
    value = problem.objective(center)
    margin = max(0.98 * problem.objective_step, 1e-6 * abs(value), 1e-4 * unit) / unit
    cutoff = (request.cutoff - value) / unit if request.hint is None or request.cutoff < np.inf else -margin
    rows = _scaled_rows(problem)
    history = no_history(problem.num_columns) if request.history is None else request.history
    scale = np.array([unit, 1.0])[:, None, None]
    up_from = rng.choice([0.1, 0.5] if request.hint is None else [0.1, 0.5, -1.0, -1.0])
    lp, tree = (
        _lp(rows, cost, lower, upper),
        _tree(problem, center, history / scale, cost @ center + cutoff, margin, up_from),
    )
    report_at = time.monotonic() + REPORT_SECONDS
    while True:
        exhausted = branching.search(problem.matrix, propagator.domain, rows, lp, tree, WORK_PER_CALL)
        over = exhausted or time.monotonic() > deadline
        if tree.counts[branching.SOLUTIONS] and (over or time.monotonic() > report_at):
            tree.counts[branching.SOLUTIONS], report_at = 0, time.monotonic() + REPORT_SECONDS
            listener.on_solution(tree.best.copy())
        if over:
            history[:] = scale * np.reshape([tree.gains / np.maximum(tree.samples, 1), tree.samples], history.shape)
            return Answer("optimal" if exhausted else "stopped", exact=False)
