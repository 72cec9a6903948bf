"""Trials on workers: starting, pausing and ending them, with no more running than there are cores."""

import math
import signal
from collections.abc import Callable
from dataclasses import dataclass

from mipagent.planner.scheduler import Arm, Outcome, Plan, Scheduler
from mipagent.workers.message import Message
from mipagent.workers.pool import Pool, Worker

# What a trial hears of while it runs. All else it gets when it starts.
LIVE_TOPICS = ["best", "current"]


@dataclass(eq=False)
class Trial:
    """`origin` is the objective of the incumbent that it started from, and `seconds` the core time it has had."""

    number: int
    plan: Plan
    worker: Worker
    began: float
    origin: float
    paused: bool = False
    seconds: float = 0.0
    solver_seconds: float = 0.0
    slice_ends: float = math.inf
    outcome: Outcome | None = None
    gain: float = 0.0
    bound_gain: float = 0.0
    note: str | None = None
    grace: float = 0.0

    @property
    def overdue(self) -> bool:
        """Solvers overrun their limits, and often for a good solution. Far past it they are taken to hang."""
        return self.plan.seconds is not None and self.seconds > 1.0 + self.grace + 3 * self.plan.seconds


class Trials:
    """A trial with a time limit runs to its end. One without runs in slices, and is paused in between.

    Arms that name the same `home` share one worker, which keeps their LP, their weights and the like.
    """

    def __init__(self, pool: Pool, scheduler: Scheduler, threads: int, clock: Callable[[], float]) -> None:
        self._pool, self._scheduler, self._threads, self._clock = pool, scheduler, threads, clock
        self._homes: dict[str, Worker] = {}
        self._count = 0
        self._charged_at = clock()
        self.open: dict[Worker, Trial] = {}

    @property
    def running(self) -> list[Trial]:
        return [trial for trial in self.open.values() if not trial.paused]

    @property
    def next_slice_end(self) -> float:
        slice_ = self._scheduler.slice
        return min((min(t.slice_ends - t.seconds, slice_) for t in self.running), default=slice_)

    def charge(self) -> None:
        """Book the time since the last call to the running trials whose workers have started."""
        now = self._clock()
        for trial in self.running:
            if trial.worker.pid is not None:
                trial.seconds += now - self._charged_at
                self._scheduler.charge(trial.plan, now - self._charged_at)
        self._charged_at = now
        self._scheduler.advance(now)

    def fill(self, origin: float, may_hire: bool) -> list[Trial]:
        """Hand out every core that is free or whose slice is over. Returns the trials that are new."""
        yielding = [trial for trial in self.running if trial.seconds >= trial.slice_ends]
        for rival in yielding:
            rival.paused = True
        started: list[Trial] = []
        while len(self.running) < self._threads:
            arm = self._scheduler.choose(lambda arm: self._can_run(arm, may_hire))
            if arm is None:
                break
            trial = self._sliced(arm)
            if trial is None:
                started.append(trial := self._start(arm, origin))
            elif trial not in yielding:
                trial.worker.signal(signal.SIGCONT)
            trial.paused = False
            if trial.plan.seconds is None:
                trial.slice_ends = trial.seconds + self._scheduler.slice
        for trial in yielding:
            if trial.paused:
                trial.worker.signal(signal.SIGSTOP)
        for trial in self.running:
            if not trial.worker.channel.backlog:
                self._pool.update(trial.worker, LIVE_TOPICS)
        return started

    def _sliced(self, arm: Arm) -> Trial | None:
        return next((t for t in self.open.values() if t.plan.arm is arm and t.plan.seconds is None), None)

    def _idle_worker(self, home: str | None) -> Worker | None:
        if home is not None and home in self._homes:
            return self._homes[home]
        taken = {*self.open, *self._homes.values()}
        return next((worker for worker in self._pool.workers if worker not in taken), None)

    def _can_run(self, arm: Arm, may_hire: bool) -> bool:
        if trial := self._sliced(arm):
            return trial.paused
        worker = self._idle_worker(arm.hypothesis.home)
        return worker not in self.open if worker else may_hire or not self.running

    def _start(self, arm: Arm, origin: float) -> Trial:
        plan, home = self._scheduler.plan(arm), arm.hypothesis.home
        worker = self._idle_worker(home) or self._pool.hire()
        if home is not None:
            self._homes[home] = worker
        self._pool.update(worker, list(self._pool.board))
        task = {"operator": arm.hypothesis.operator, "parameters": plan.parameters, "seconds": plan.seconds}
        worker.channel.send(Message("task", {**task, "seed": plan.seed}), wait=False)
        self._count += 1
        self.open[worker] = Trial(self._count, plan, worker, self._clock(), origin)
        return self.open[worker]

    def close(self, trial: Trial, dismiss: bool) -> None:
        del self.open[trial.worker]
        if dismiss:
            self.dismiss(trial.worker)
        elif trial.paused:
            trial.worker.signal(signal.SIGCONT)

    def dismiss(self, worker: Worker) -> None:
        self._homes = {home: resident for home, resident in self._homes.items() if resident is not worker}
        self._pool.dismiss(worker)
