"""A whole run: read and freeze the inputs, search, and write the result."""

import contextlib
import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from mipagent.ledger import LEDGER, Event, Ledger, locked
from mipagent.planner.facts import Facts, measure
from mipagent.planner.loading import load_skill
from mipagent.planner.scheduler import Scheduler
from mipagent.planner.skill import Skill
from mipagent.problem.problem import violated_rows
from mipagent.problem.reduction import Reduction
from mipagent.problem.reformulate import reformulate
from mipagent.run import interrupts
from mipagent.run.folder import create_folder, freeze, refuse_used, write_json
from mipagent.run.knowledge import Knowledge
from mipagent.run.loop import Loop
from mipagent.run.options import Options
from mipagent.run.result import Result
from mipagent.run.start import Start, read_start
from mipagent.workers.launcher import Launcher
from mipagent.workers.pool import Pool
from mipverify import InputError, Model, read_model

if TYPE_CHECKING:
    from mipagent.run.advice import Advice


class Display(Protocol):
    def say(self, text: str) -> None: ...

    def event(self, event: Event, result: Result) -> None: ...

    def turn(self, now: float, result: Result, trying: list[str]) -> None: ...


def solve(path: Path, options: Options, launcher: Launcher, began: float, display: Display) -> tuple[Result, Path]:
    """Returns the result and the run folder. `began` is the `time.monotonic()` from which the budget counts."""
    refuse_used(options.out)
    skill = load_skill(options.skills)
    advice = _advice(options, skill, display)
    planner = ", ".join(["built-in", *(advice.planners if advice else [])])
    try:
        with interrupts.abortable(began + max(options.budget, 0.8) - time.monotonic()):
            model = read_model(path)
            start = read_start(options.start, model) if options.start else None
            space = reformulate(model)
    except interrupts.OutOfTime:
        raise InputError(f"{path}: reading it takes more than the whole budget of {options.budget:g} s") from None
    display.say(
        f"{path.name}: {model.num_columns} columns ({model.integer.sum()} integer), {model.num_rows} rows, "
        f"{len(model.values)} nonzeros; planner {planner}; skill {skill.version} ({skill.source}), "
        f"{options.threads} threads"
    )
    baseline = None
    if options.baseline:
        paused_at = time.monotonic()
        with interrupts.abortable(math.inf):
            baseline = _run_baseline(path, model, options, display)
        began += time.monotonic() - paused_at
    folder = create_folder(options.out, path)
    frozen = {
        "start": start and {"source": str(options.start), "objective": start.objective},
        "baseline": baseline,
    }
    result = Result()

    def clock() -> float:
        return time.monotonic() - began

    def turn(trying: list[str]) -> None:
        display.turn(clock(), result, trying)
        if advice:
            advice.turn(clock())

    observers = (
        result.apply,
        lambda event: display.event(event, result),
        *([advice.observe] if advice else []),
    )
    with (
        interrupts.noted() as signals,
        locked(folder / LEDGER) as file,
        contextlib.closing(advice) if advice else contextlib.nullcontext(),
        contextlib.closing(Pool(launcher, space.problem)) as pool,
    ):
        ledger = Ledger(file, clock, observers)
        ledger.write("frozen", maximize=model.maximize, **frozen)
        loop, knowledge, scheduler = _assemble(model, space, start, skill, folder, pool, ledger, options, clock)
        loop.hand_out_cores()
        freeze(folder, path, model, skill, options, planner=planner, **frozen)
        if advice:
            advice.join(model, space.problem, folder, scheduler, knowledge, pool, ledger)
        reason = loop.run(lambda: bool(signals), turn)
        ledger.write("end", status=knowledge.bounds.status(knowledge.incumbent.objective), stop_reason=reason)
        write_json(folder / "result.json", result.as_json())
    return result, folder


def _advice(options: Options, skill: Skill, display: Display) -> "Advice | None":
    if options.notes and not options.llm:
        display.say("--notes is not used, since only an LLM reads it")
    if not options.llm and not options.operators:
        return None
    from mipagent.run.advice import Advice

    return Advice(options, skill)


def _assemble(
    model: Model,
    space: Reduction,
    start: Start | None,
    skill: Skill,
    folder: Path,
    pool: Pool,
    ledger: Ledger,
    options: Options,
    clock: Callable[[], float],
) -> tuple[Loop, Knowledge, Scheduler]:
    facts = measure(space.problem)
    facts.threads = options.threads
    facts.primal_focus, facts.dual_focus = options.focus == "primal", options.focus == "dual"
    knowledge = Knowledge(model, space, folder, pool, facts, ledger, clock, skill.tuning.pool_size)
    if start is not None:
        for note in start.notes:
            ledger.write("note", text=note)
        _begin_from(start, space, knowledge, pool, facts)
    knowledge.settle()
    scheduler = Scheduler(skill, facts, options.seed)
    return Loop(skill, scheduler, knowledge, pool, ledger, options, clock), knowledge, scheduler


def _begin_from(start: Start, space: Reduction, knowledge: Knowledge, pool: Pool, facts: Facts) -> None:
    """A feasible start is the first incumbent. A partial or infeasible one is a point to search around."""
    assert space.project is not None
    x = space.project(start.x)
    if start.objective is not None:
        for candidate in (space.problem.snap(x), x):
            if knowledge.take_better(candidate, arm="start", trial=0) is None:
                break
        if facts.solution and start.given.all():
            return
    x = space.problem.snap(x)
    pool.post("start", x=x, given=np.pad(start.given, (0, len(x) - len(start.given))))
    pool.post("near", x=x, violated=violated_rows(space.problem.excess(x)))
    facts.start = facts.near = True


def _run_baseline(path: Path, model: Model, options: Options, display: Display) -> dict[str, Any]:
    from mipagent.bench.peers import run_peer

    solver = "scip" if model.indicators or model.sos else "highs"
    display.say(f"baseline: plain {solver} runs first, for up to {options.budget:g} s of its own")
    run = run_peer(solver, path, model, options.budget, options.threads, options.seed)
    for note in run.notes:
        display.say(f"baseline: {note}")
    return {
        "solver": solver,
        "objective": run.incumbents[-1].objective if run.incumbents else None,
        "dual_bound": run.bounds[-1].value if run.bounds else None,
    }
