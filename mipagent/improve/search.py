"""A search over operators as a campaign's proposer. It sees only dev, and its finalists go the way of any idea."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path

from mipagent.bench.jobs import Arm, Limits
from mipagent.capacity import usable_cores
from mipagent.evolve.evaluator import Evaluator
from mipagent.evolve.ground import Start, record_start
from mipagent.evolve.journal import digest
from mipagent.evolve.loop import Search
from mipagent.evolve.preset import Preset, read_preset, read_seeds
from mipagent.evolve.proposer import Ensemble, Proposer
from mipagent.evolve.records import Program, Record, idea_key, ranked
from mipagent.evolve.replies import as_file
from mipagent.improve import guard
from mipagent.improve.allowance import Allowance
from mipagent.improve.contender import Contender
from mipagent.improve.family import one_family
from mipagent.improve.idea import Edits, Idea
from mipagent.improve.laboratory import Laboratory
from mipagent.improve.loop import Stopped
from mipagent.improve.memory import Attempt
from mipagent.improve.policy import with_improve_skill
from mipagent.improve.setting import Subject
from mipagent.llm.source import Closed
from mipagent.planner.loading import PRIMAL, load_skill, operator_file
from mipagent.proposals.operator_file import format_operator
from mipagent.proposals.rules import load_rules
from mipagent.sandbox import confine
from mipagent.sandbox.box import Fault
from mipagent.skillstore.history import SEARCHES, WORK
from mipagent.skillstore.records import Difference, History
from mipagent.skillstore.tree import as_tree
from mipagent.wording import count, span
from mipverify import InputError

# Seconds. A run that is shorter has hardly begun to search.
SHORTEST_START = 1.0


def chosen_preset(history: History, name: str, replies: int | None) -> Preset:
    """Raises `InputError` unless that search can run under the accepted version."""
    if not confine.available():
        raise InputError("--search needs the sandbox, which this machine lacks")
    try:
        preset = read_preset(history.current.files, name)
        read_seeds(history.current.files)
    except ValueError as error:
        raise InputError(f"{history.folder}: version {history.accepted}: {error}") from None
    return replace(preset, replies=replies or preset.replies)


class Searcher:
    """Runs one search under the version that `history` has accepted. `llm` is a list of names, or the proposer."""

    def __init__(
        self,
        preset: Preset,
        seed: int,
        llm: tuple[str, ...] | Proposer,
        history: History,
        laboratory: Laboratory,
        allowance: Allowance,
        make_arm: Callable[[Contender], Arm],
        say: Callable[[str], None],
    ) -> None:
        self._preset, self._seed, self._llm, self._say = preset, seed, llm, say
        self._laboratory, self._allowance, self._make_arm = laboratory, allowance, make_arm
        self._store, self._files = history.folder, with_improve_skill(history.current.files)
        self._skill, self._tree = load_skill(history.folder), as_tree(self._files)
        self._ideas: list[Idea] | None = None

    def propose(self, past: Sequence[Attempt]) -> Idea:
        if self._ideas is None:
            self._ideas = self._search()
        tried = {each.idea for each in past if each.same_terms}
        for idea in self._ideas:
            if idea.key not in tried:
                return idea
        outcome = (
            "none of the search's finalists was accepted" if self._ideas else "the search found no operator that gains"
        )
        raise Stopped(f"{outcome} (more --search-replies go on with it, and another --search-seed begins anew)")

    def _search(self) -> list[Idea]:
        preset, starts = self._preset, self._starts()
        seconds = preset.episode * self._allowance.campaign.run_budget
        seeds = read_seeds(self._files) if preset.seeds and preset.code else {}
        # The numbers that only end a search are left out, so that one can be prolonged.
        terms = asdict(preset) | dict.fromkeys(("replies", "finalists", "prior"))
        begun_from = [(each.model.sha256, each.family, each.fingerprint) for each in starts]
        name = digest(version("mipagent"), terms, self._seed, seeds, self._skill.digest, seconds, begun_from)[:10]
        folder, most = self._store / SEARCHES / name, span(preset.replies * len(starts) * seconds)
        self._say(f"Search {preset.name} in {folder}: {preset.replies} replies, whose tests take up to about {most}")
        episodes = self._store / WORK / f"{version('mipagent')}-episodes"
        try:
            with Evaluator(starts, self._skill, seconds, episodes, self._seed, self._vet) as judge:
                search = Search(preset, judge, self._proposer(folder), folder, self._seed, self._allowance.require)
                record = search.run(seeds, self._report)
        except Closed as cause:
            raise Stopped(f"the search has to wait ({cause})") from None
        except Fault as fault:
            raise InputError(f"--search cannot go on: {fault}") from None
        return [self._idea(name, record.programs[number], judge) for number in record.finalists or ()]

    def _starts(self) -> list[Start]:
        """Of models from each family in turn, in an order that their names do not decide."""
        campaign, parent = self._allowance.campaign, Contender(self._files, "primal")
        seconds = max(round(self._preset.start * campaign.run_budget, 1), min(SHORTEST_START, campaign.run_budget))
        # These runs stay on this machine, which may be smaller than a cluster's workers.
        threads = min(campaign.threads, usable_cores())
        folder = self._store / SEARCHES / f"starts-{seconds:g}s-{threads}"
        families = _families(sorted(self._laboratory.setting.dev, key=lambda model: model.file.sha256))
        turns = (each for row in itertools.zip_longest(*families) for each in enumerate(row) if each[1])
        starts = []
        for family, model in itertools.islice(turns, self._preset.models):
            self._allowance.require()
            start = record_start(model.file, self._make_arm(parent), Limits(seconds, threads), folder)
            starts.append(replace(start, family=family))
        return starts

    def _proposer(self, folder: Path) -> Proposer:
        if not isinstance(self._llm, tuple):
            return self._llm
        tokens = self._allowance.tokens_left, load_rules(self._skill).reply_tokens
        return Ensemble(self._llm, folder, *tokens, self._allowance.book, self._say)

    def _vet(self, file: str) -> None:
        change = Difference((operator_file("evolved"),), None, file)
        guard.check([change], self._tree, self._tree, "primal", self._laboratory.answers())

    def _report(self, record: Record) -> None:
        best = ranked(each for each in record.programs if each.usable)[:1]
        lead = "".join(f"; #{each.number} leads with a gain of {each.fitness:.3g}" for each in best)
        self._say(
            f"{record.cost.replies} of {self._preset.replies} replies, {count(record.cost.episodes, 'episode')}{lead}"
        )

    def _idea(self, search: str, program: Program, judge: Evaluator) -> Idea:
        file = as_file(program.text, program.frame)
        name = f"evolved-{digest(file)[:6]}"
        proposal = replace(judge.proposal(file), name=name, action=program.idea or "not stated")
        edits: Edits = {
            (operator_file(name),): format_operator(proposal),
            (PRIMAL, "operators", name, "prior"): self._preset.prior,
        }
        hypothesis = f"The operator that the search {self._preset.name} evolved earns in a run too: {proposal.action}"
        return Idea(idea_key(search, program), hypothesis, edits, f"search:{self._preset.name}")


def _families(models: Sequence[Subject]) -> list[list[Subject]]:
    families: list[list[Subject]] = []
    for model in models:
        alike = (each for each in families if one_family([member.profile for member in (*each, model)]))
        if family := next(alike, None):
            family.append(model)
        else:
            families.append([model])
    return families
