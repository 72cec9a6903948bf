"""When to ask the LLM. It has no clock: the planner tells it the time."""

import math

from mipagent.proposals.rules import Rules


class Timing:
    """Objectives are of the minimisation, and infinite while there is no solution."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._asked_about: float | None = None
        self._answered_at, self._not_before = 0.0, rules.first_call
        self._fruitless = 0

    def reason(self, now: float, objective: float, improved_at: float) -> str | None:
        rules, before = self._rules, self._asked_about
        if now < self._not_before:
            return None
        if before is None:
            return "start"
        if objective < before and (before == math.inf or before - objective >= rules.change * max(abs(before), 1)):
            return "change"
        quiet = now - max(improved_at, self._answered_at)
        return "stall" if quiet >= max(rules.stall_seconds, rules.stall_share * now) else None

    def asked(self, objective: float) -> None:
        self._asked_about = objective

    def answered(self, now: float, usable: bool) -> None:
        self._fruitless = 0 if usable else min(self._fruitless + 1, 8)
        self._answered_at, self._not_before = now, now + self._rules.pause * 2**self._fruitless
