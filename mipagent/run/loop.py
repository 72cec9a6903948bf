"""The inner loop: give each core a trial, check what comes back, and learn from it."""

import math
from collections.abc import Callable

from mipagent.gap import relative_gap
from mipagent.ipc.message import Message
from mipagent.ledger import Ledger
from mipagent.options import Options
from mipagent.planner.arm import Outcome
from mipagent.planner.builtin import case_hypotheses, grouping_hypotheses, opening_hypotheses, partition_hypotheses
from mipagent.planner.scheduler import Scheduler
from mipagent.planner.skill import Skill
from mipagent.run.duties import Duties
from mipagent.run.knowledge import Knowledge
from mipagent.run.trial_log import TrialLog
from mipagent.run.trials import Trial, Trials
from mipagent.workers.pool import Pool, Worker


class Loop:
    def __init__(
        self,
        skill: Skill,
        scheduler: Scheduler,
        knowledge: Knowledge,
        pool: Pool,
        ledger: Ledger,
        duties: Duties,
        options: Options,
        clock: Callable[[], float],
    ) -> None:
        self._skill, self._scheduler, self._knowledge, self._pool = skill, scheduler, knowledge, pool
        self._duties, self._options, self._clock = duties, options, clock
        self._ledger, self._log = ledger, TrialLog(ledger, knowledge.own_sense)
        self._trials = Trials(pool, scheduler, clock)
        scheduler.add(opening_hypotheses(skill))

    def run(self, interrupted: Callable[[], bool], on_turn: Callable[[list[str]], None]) -> str:
        """Search until there is a reason to stop, and return it. `on_turn` hears what is being tried."""
        while True:
            status = self._knowledge.bounds.status(self._knowledge.incumbent.objective)
            self._duties.settle(status)
            if reason := "interrupted" if interrupted() else self._reason_to_stop(status):
                break
            self._enforce_limits()
            self.hand_out_cores()
            if not self._trials.running:
                reason = "nothing_left"
                break
            on_turn([trial.plan.arm.name for trial in self._trials.running])
            until = min(self._options.budget, self._knowledge.incumbent.due)
            arrived = self._pool.wait(min(self._trials.next_slice_end, until - self._clock(), 0.2))
            self._trials.charge()
            for worker, message in arrived:
                self._receive(worker, message)
            while self._pool.news:
                self._ledger.write("note", **self._pool.news.pop(0))
            self._knowledge.settle()
        self._knowledge.settle(final=True)
        for trial in list(self._trials.open.values()):
            self._end(trial, "no_improvement", note="still open when the run ended", dismiss=True)
        self._duties.close()
        return reason

    def hand_out_cores(self) -> None:
        self._scheduler.race.best = self._knowledge.bounds.best
        for trial in self._trials.fill(self._knowledge.incumbent.leading):
            self._log.started(trial)

    def _reason_to_stop(self, status: str | None) -> str | None:
        options, incumbent = self._options, self._knowledge.incumbent
        now, objective = self._clock(), incumbent.objective
        if status:
            return "proof" if not self._duties.pending or now >= options.budget else None
        if objective < math.inf and not self._duties.owes_certificate:
            if options.gap is not None and self._knowledge.gap() <= options.gap:
                return "gap"
            if options.target is not None and self._knowledge.has_reached(options.target):
                return "target"
            if options.stall is not None and now - incumbent.improved_at >= options.stall:
                return "stall"
        return "budget" if now >= options.budget else None

    def _receive(self, worker: Worker, message: Message) -> None:
        trial, knowledge = self._trials.open.get(worker), self._knowledge
        if message.kind == "lost" and worker in self._pool.workers:
            self._dismiss(worker, message["note"], message["blame"])
        if trial is None:
            return
        match message.kind:
            case "solution":
                self._take_solution(trial, message)
            case "bound":
                self._take_bound(trial, message)
            case "outlook":
                self._scheduler.race.record(trial.plan.arm.name, trial.plan.arm.seconds, message["estimate"])
            case "near" | "relaxation" | "prices":
                knowledge.take_guide(message)
            case "names":
                worker.send(knowledge.names())
            case "built":
                knowledge.note_kernels()
            case "groupings":
                self._pool.board[message.kind] = message
                found = message["names"], message["counts"], message["ordered"]
                self._scheduler.add(grouping_hypotheses(self._skill, *found))
            case "partitions":
                self._pool.board[message.kind] = message
                self._scheduler.add(partition_hypotheses(self._skill, message["names"]))
            # The cases of two different splits must never be taken for one.
            case "cases" if not any(arm.hypothesis.operator == "case_tree" for arm in self._scheduler.arms):
                for rule in (rule for rule in self._skill.hypotheses if rule.each == "case"):
                    self._scheduler.add(case_hypotheses(rule, message["splits"]))
            case "certified" | "conflict" | "least_violating":
                self._duties.receive(message)
            case "sandbox":
                trial.grace = message["grace"]
            case "fault":
                trial.outcome, trial.note = trial.outcome or message["outcome"], message["note"]
            case "done":
                self._finish(trial, message)
            case "failed":
                self._end(trial, "error", note=message["note"], dismiss=True)

    def _take_solution(self, trial: Trial, message: Message) -> None:
        knowledge, name = self._knowledge, trial.plan.arm.name
        x, objective, before = message["x"], message["objective"], knowledge.incumbent.leading
        if knowledge.incumbent.improves(objective):
            if rejection := knowledge.take_better(x, arm=name, trial=trial.number):
                trial.outcome, trial.note = trial.outcome or "invalid", rejection
                return
            self._scheduler.reopen()
            if before == math.inf:
                trial.outcome = "first_feasible"
            else:
                gain = relative_gap(before, objective)
                trial.gain += gain
                trial.outcome = "first_feasible" if trial.outcome == "first_feasible" else "improved"
                self._scheduler.reward(trial.plan, min(gain, 1.0))
        knowledge.take_other(x, objective, message["role"], name)

    def _take_bound(self, trial: Trial, message: Message) -> None:
        arm, bounds = trial.plan.arm, self._knowledge.bounds
        before, bound, part = bounds.best, message["bound"], message["part"]
        self._scheduler.race.record(arm.name, arm.seconds, bound)
        if part is not None:
            bound = bounds.worst_case(arm.hypothesis.team, part["number"], part["count"], bound)
        if bounds.report(arm.hypothesis.team, bound, message["derivation"]):
            trial.outcome = trial.outcome or "bound_raised"
            trial.bound_gain += min(relative_gap(before, bounds.best), 1.0) if before > -math.inf else 0.0

    def _finish(self, trial: Trial, report: Message) -> None:
        if report["claim"]:
            solver = trial.plan.parameters["engine"]["solver"]
            self._knowledge.bounds.claim(trial.plan.arm.name, solver, report["claim"])
        outcome: Outcome = "exhausted" if report["exhausted"] else "no_improvement"
        note = f"the solver's verdict: {report['claim']}" if report["claim"] else report["note"]
        trial.solver_seconds = report["solver_seconds"]
        self._end(trial, outcome, note, scope=report["scope"])

    def _enforce_limits(self) -> None:
        only = self._scheduler.only
        for trial in list(self._trials.open.values()):
            if trial.overdue:
                self._end(trial, "timeout", note="stopped far past its time limit", dismiss=True)
            # A solution may yet overturn the status, and then these have to start again.
            elif (only is not None and trial.plan.arm.name not in only) or self._trials.is_spare(trial):
                self._dismiss(trial.worker, "no longer needed")
            elif trial.paused and not self._scheduler.is_wanted(trial.plan.arm):
                self._end(trial, "no_improvement", note="no longer needed", dismiss=True)
            elif trial.worker.overgrown and self._scheduler.can_start_afresh(trial.plan.arm):
                self._dismiss(trial.worker, "it has grown large, and is behind in the race for the bound")
        for worker in self._trials.stranded():
            self._dismiss(worker, "the cluster takes over")

    def _dismiss(self, worker: Worker, note: str, blame: bool = False) -> None:
        """Without `blame`, its trial is not held against the arm."""
        if (trial := self._trials.open.get(worker)) is None:
            self._trials.dismiss(worker)
        elif blame:
            self._end(trial, "error", note, dismiss=True)
        else:
            self._trials.close(trial, dismiss=True)
            self._scheduler.release(trial.plan)
            self._log.ended(trial, trial.outcome or "no_improvement", trial.note or note, None, released=True)

    def _end(
        self, trial: Trial, ending: Outcome, note: str | None, scope: str | None = None, dismiss: bool = False
    ) -> None:
        """What a trial achieved on the way counts before how it ended."""
        self._trials.close(trial, dismiss)
        gained = trial.outcome in ("first_feasible", "improved")
        self._scheduler.finish(trial.plan, ending, gained, trial.seconds, trial.solver_seconds)
        self._scheduler.judge(trial.plan, trial.gain, trial.seconds)
        self._log.ended(trial, trial.outcome or ending, trial.note or note, scope)
