"""What a campaign may still spend, and the record of what it has spent."""

import time
from collections.abc import Callable
from dataclasses import replace

from mipagent.skillstore.records import Campaign
from mipagent.skillstore.store import SkillStore

# The most that one run may ask of an LLM.
RUN_TOKENS = 50_000


class OutOfTime(Exception):
    """The campaign has no time for another run."""


class OutOfTokens(Exception):
    """A run with an LLM cannot be paid for. The campaign can go on without one."""


class Allowance:
    """`began` is the `time.monotonic()` from which `seconds` count. `on_run` hears of every finished run."""

    def __init__(
        self,
        store: SkillStore,
        campaign: Campaign,
        seconds: float,
        tokens: int,
        began: float,
        on_run: Callable[[], None],
    ) -> None:
        self._store, self._seconds, self._tokens, self._began, self._on_run = store, seconds, tokens, began, on_run
        self._run_seconds = 0.0
        self.campaign, self.number = campaign, len(store.history.campaigns) + 1
        self.book()

    @property
    def seconds_left(self) -> float:
        return self._seconds - (time.monotonic() - self._began)

    @property
    def tokens_left(self) -> int:
        return self._tokens - self.campaign.tokens

    @property
    def seconds_per_run(self) -> float:
        """With the start and the checks, as measured so far."""
        return self._run_seconds / self.campaign.runs if self.campaign.runs else self.campaign.run_budget

    def require(self, with_llm: bool = False) -> None:
        """Raises unless one more run fits."""
        if self.seconds_left < max(self.seconds_per_run, self.campaign.run_budget):
            raise OutOfTime
        if with_llm and self.tokens_left < RUN_TOKENS:
            raise OutOfTokens

    def book_run(self, seconds: float, tokens: int) -> None:
        self._run_seconds += seconds
        self.campaign = replace(self.campaign, runs=self.campaign.runs + 1)
        self.book(tokens)
        self._on_run()

    def book(self, tokens: int = 0) -> None:
        seconds = round(time.monotonic() - self._began, 1)
        self.campaign = replace(self.campaign, seconds=seconds, tokens=self.campaign.tokens + tokens)
        self._store.record_campaign(self.number, self.campaign)
