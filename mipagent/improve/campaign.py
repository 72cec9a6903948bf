"""A whole campaign: check the inputs, open the store, and run the loop."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from mipagent.bench.arms import version_arm
from mipagent.bench.inputs import read_known_values
from mipagent.bench.jobs import Arm, Recipe
from mipagent.bench.runner import HERE, Site
from mipagent.capacity import usable_cores
from mipagent.improve import loop
from mipagent.improve.allowance import RUN_TOKENS, Allowance
from mipagent.improve.contender import Contender
from mipagent.improve.laboratory import Laboratory
from mipagent.improve.policy import read_policy
from mipagent.improve.setting import Setting, in_store, read_setting
from mipagent.llm.connection import destination
from mipagent.options import LLM_TIMEOUT, Focus
from mipagent.planner.loading import DUAL, PRIMAL, load_skill
from mipagent.planner.skill import Side
from mipagent.proposals.rules import load_rules
from mipagent.skillstore.history import CAMPAIGNS, WORK, now
from mipagent.skillstore.records import Campaign, History
from mipagent.skillstore.store import SkillStore, open_store
from mipagent.skillstore.tree import as_tree
from mipverify import InputError

if TYPE_CHECKING:
    from mipagent.evolve.proposer import Proposer

SIDES: dict[Focus, tuple[Side, ...]] = {"both": ("primal", "dual"), "primal": ("primal",), "dual": ("dual",)}


@dataclass(frozen=True, kw_only=True)
class Request:
    """Times are in seconds. A `proposer` answers a search's prompts in place of `llm`."""

    dev: Path
    val: Path
    budget: float
    run_budget: float
    threads: int
    site: Site = HERE
    regression: tuple[Path, ...] = ()
    solu: Path | None = None
    skills: Path | None = None
    focus: Focus = "both"
    llm: tuple[str, ...] = ()
    llm_budget: int = 0
    search: str | None = None
    search_replies: int | None = None
    search_seed: int = 0
    proposer: "Proposer | None" = None


class Display(loop.Display, Protocol):
    def say(self, text: str) -> None: ...

    def begin(self, history: History, setting: Setting, allowance: Allowance) -> None: ...

    def run_done(self) -> None: ...


def improve_skills(
    request: Request, began: float, display: Display, make_arm: Callable[[Contender], Arm] | None = None
) -> tuple[History, str]:
    """Returns the store's history and why the campaign ended. The budget counts from the `time.monotonic()` `began`."""
    if request.budget < request.run_budget:
        raise InputError(f"a budget of {request.budget:g} s does not pay for one run of {request.run_budget:g} s")
    _require_searchable(request)
    if request.llm and request.search is None and request.threads > usable_cores():
        raise InputError(f"runs with an LLM stay on this machine, so give --threads {usable_cores()} or less")
    if request.llm:
        display.say(f"LLM {destination(request.llm)}")
    known = read_known_values(request.solu) if request.solu else {}
    setting = read_setting(request.dev, request.val, request.regression, known)
    with open_store(request.skills) as store:
        _require_improvable(store)
        make_searcher = _searcher(request, store.history, display)
        setting = in_store(setting, store.history, known)
        campaign, width = _campaign(request, setting), partial(request.site.width, request.threads)
        allowance = Allowance(store, campaign, request.budget, request.llm_budget, began, display.run_done, width)
        display.begin(store.history, setting, allowance)
        # Runs of another release, or under other limits, cannot be compared with these.
        work = store.folder / WORK / f"{version('mipagent')}-{request.run_budget!r}s-{request.threads}"
        make_arm = make_arm or _agent(request.llm)
        laboratory = Laboratory(work, setting, allowance, make_arm, request.site)
        adviser = _adviser(request, store, allowance, display)
        searcher = make_searcher(laboratory, allowance, make_arm) if make_searcher else None
        reason = loop.Loop(store, laboratory, allowance, SIDES[request.focus], adviser, display, searcher).run()
        return store.history, reason


def _require_searchable(request: Request) -> None:
    if request.search is None:
        if request.search_replies or request.search_seed:
            raise InputError("--search-replies and --search-seed need --search")
    elif not (request.llm or request.proposer):
        raise InputError("--search needs --llm")
    elif request.focus == "dual":
        raise InputError("--search evolves operators that find solutions, so it cannot go with --focus dual")


def _require_improvable(store: SkillStore) -> None:
    current = store.history.current
    store.require_usable(current)
    try:
        read_policy(current.files)
        if unread := [name for name in (PRIMAL, DUAL) if isinstance(as_tree(current.files)[name], str)]:
            raise ValueError(f"{unread[0]} gives one name to two rules or options")
    except ValueError as error:
        raise InputError(f"{store.folder}: version {current.name} cannot be improved: {error}") from None


def _campaign(request: Request, setting: Setting) -> Campaign:
    dev, val = (tuple(subject.member for subject in each) for each in (setting.dev, setting.val))
    return Campaign(
        started=now(), run_budget=request.run_budget, threads=request.threads, scope=setting.scope, dev=dev, val=val
    )


def _agent(llm: Sequence[str]) -> Callable[[Contender], Arm]:
    def make_arm(contender: Contender) -> Arm:
        focus: Focus = "dual" if contender.side == "dual" else "both"
        files = contender.solving_files
        if contender.with_llm:
            return version_arm(contender.name, files, llm, focus, RUN_TOKENS)
        return replace(version_arm(contender.name, files, focus=focus), recipe=Recipe(files, focus))

    return make_arm


def _searcher(request: Request, history: History, display: Display) -> Callable[..., loop.Searcher] | None:
    """It checks the preset at once, so that a wrong one leaves no campaign on record."""
    if request.search is None:
        return None
    from mipagent.improve.search import Searcher, chosen_preset

    preset = chosen_preset(history, request.search, request.search_replies)
    return partial(Searcher, preset, request.search_seed, request.proposer or request.llm, history, say=display.say)


def _adviser(request: Request, store: SkillStore, allowance: Allowance, display: Display) -> loop.Adviser | None:
    if not request.llm or request.search is not None:
        return None
    from mipagent.improve.llm import LlmProposer

    folder, rules = store.folder / CAMPAIGNS / str(allowance.number), load_rules(load_skill(store.folder))
    return LlmProposer(request.llm, LLM_TIMEOUT, folder, rules, allowance, display.say)
