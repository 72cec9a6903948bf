"""The prover as a trial of a run."""

import functools
import os
import time
from pathlib import Path

from mipagent.certify.prover import prove
from mipagent.operators.context import Context, Report
from mipagent.problem.reduction import Reduction
from mipagent.problem.reformulate import reformulate
from mipverify import InputError, read_model
from mipverify.certificate import Claim
from mipverify.model import Floats


def certify(context: Context, model: str, certificate: str, deadline: float, to_beat: float | None) -> Report:
    """`deadline` is a `time.monotonic()`. An earlier certificate, whose bound is `to_beat`, yields only to a better."""
    draft = Path(certificate).with_name(f".{os.getpid()}.certificate.json")

    @functools.cache
    def space() -> Reduction:
        return reformulate(read_model(model))

    def incumbent() -> Floats | None:
        x = context.point("best")
        # HiGHS takes much larger values for infinite.
        return None if x is None or abs(x).max(initial=0.0) > 1e15 else space().lift(x)

    def offer(x: Floats) -> None:
        project = space().project
        assert project is not None
        context.offer(project(x))

    def publish(claim: Claim) -> None:
        bound = claim.safe_bound
        if to_beat is None or bound is None or claim.kind != "bound" or (bound < to_beat) == claim.maximize:
            os.replace(draft, certificate)
            context.link.send("certified", claim=claim.kind, bound=bound, note=None)
        draft.unlink(missing_ok=True)

    try:
        ending = prove(model, draft, lambda: deadline - time.monotonic(), incumbent, publish, offer)
        claim, reason = ending.claim, ending.reason
    except InputError as error:
        claim, reason = None, str(error)
    if claim is None or claim.kind == "bound":
        context.link.send("certified", claim=None, bound=None, note=reason)
    return Report(exhausted=claim is not None and claim.kind != "bound", note=reason)
