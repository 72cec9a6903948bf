"""The operator that explains an infeasible problem. It reports as it goes, so it may be killed at any time."""

import time

import numpy as np

from mipagent.conflict.part import Part, with_their_bounds
from mipagent.conflict.shrink import Shrinker
from mipagent.conflict.violation import LeastViolation
from mipagent.operators.context import Context, Report
from mipagent.problem.problem import Problem


def explain_conflict(context: Context) -> Report:
    """Sends "conflict" (`rows`, `columns`, `minimal`) and "least_violating" (`x`, `least`), each better than before."""
    problem, link, end = context.problem, context.link, time.monotonic() + context.seconds_left

    def share_of_rest(share: float) -> float:
        now = time.monotonic()
        return now + share * max(end - now, 0.0)

    shrinker = Shrinker(
        problem, lambda part, minimal: link.send("conflict", rows=part.rows, columns=part.columns, minimal=minimal)
    )
    violation = LeastViolation(problem, lambda x, least: link.send("least_violating", x=x, least=least))
    if evident := _evident(problem):
        shrinker.run(evident, share_of_rest(0.5))
        # A row that only rounding made look impossible says nothing of the others.
        shrinker.finished &= shrinker.part is not None
    priced = violation.relax(share_of_rest(0.4) - time.monotonic() + 1e-3)
    everything = np.arange(problem.num_rows, dtype=np.int32)
    suspects = [with_their_bounds(problem, rows) for rows in (priced, everything) if len(rows)]
    shrinker.run(suspects, share_of_rest(0.6))
    violation.search(end if shrinker.finished else share_of_rest(0.6))
    shrinker.run(suspects, end)
    part = shrinker.part
    found = "no conflict" if part is None else f"a conflict of {len(part.rows)} rows and {len(part.columns)} bounds"
    return Report(exhausted=shrinker.finished, note=found)


def _evident(problem: Problem) -> list[Part]:
    """A column with crossed bounds, and a row that cannot reach its sides."""
    columns = np.flatnonzero(problem.lower > problem.upper + 1e-6)[:1].astype(np.int32)
    least, most = problem.activity_range()
    miss = np.maximum(least, problem.row_lower) - np.minimum(most, problem.row_upper)
    rows = np.flatnonzero(miss > 1e-6)[:1].astype(np.int32)
    if len(columns):
        return [Part(rows[:0], columns)]
    return [with_their_bounds(problem, rows)] if len(rows) else []
