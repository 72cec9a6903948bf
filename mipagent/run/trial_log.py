"""Hypotheses and trials as ledger events."""

from collections.abc import Callable

from mipagent.ledger import STATED, Ledger
from mipagent.planner.scheduler import MOST_ERRORS, Outcome
from mipagent.run.trials import Trial


class TrialLog:
    def __init__(self, ledger: Ledger, own_sense: Callable[[float], float | None]) -> None:
        self._ledger, self._own_sense = ledger, own_sense

    def started(self, trial: Trial) -> None:
        """A hypothesis is stated just before its first trial."""
        arm = trial.plan.arm
        if arm.started == 1:
            stated = {name: getattr(arm.hypothesis, name) for name in (*STATED, "operator")}
            self._ledger.write("hypothesis", arm=arm.name, planner=arm.hypothesis.planner, **stated)

    def ended(self, trial: Trial, outcome: Outcome, note: str | None, scope: str | None) -> None:
        plan, size = trial.plan, trial.plan.parameters.get("size")
        details = {
            "origin": self._own_sense(trial.origin),
            "gain": float(f"{trial.gain:.3g}") or None,
            "bound_gain": float(f"{trial.bound_gain:.3g}") or None,
            "options": plan.options or None,
            "size": size and float(f"{size:.3g}"),
            "scope": scope,
            "note": note,
        }
        self._ledger.write(
            "trial",
            trial=trial.number,
            arm=plan.arm.name,
            outcome=outcome,
            began=round(trial.began, 3),
            seconds=round(trial.seconds, 3),
            **{name: value for name, value in details.items() if value is not None},
        )
        if outcome == "error" and plan.arm.errors == MOST_ERRORS:
            cause = (note or "").strip().rpartition("\n")[2]
            self._ledger.write("note", text=f"{plan.arm.name} is retired after {MOST_ERRORS} errors: {cause}")
        if plan.arm.fruitless == plan.arm.hypothesis.patience:
            self._ledger.write("parked", arm=plan.arm.name)
