"""Decides what each free core does next. It has no clock and starts no process: the run tells it what happened."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Mapping

from mipagent.planner.arm import Arm, Outcome, Plan
from mipagent.planner.bandit import Bandit
from mipagent.planner.facts import Facts, parse_condition
from mipagent.planner.race import Race, Racer
from mipagent.planner.sizes import Sizes
from mipagent.planner.skill import Hypothesis, Option, Skill, Weighted
from mipagent.planner.streak import Streak

# Even an instant trial costs the coordinator a round trip and the ledger a line.
LEAST_CHARGE = 0.005
# Operators that search differently with each seed: those whose one trial goes on and on, and those that keep a state.
SEARCHES = ("tree", "grid_tree")
WALKS = ("anneal", "construct", "core_walk", "economise", "local_search", "repair", "restart")
# An arm has at most one of so many cores, though one with time limits may take those that no other arm can.
CORES_PER_SEAT = 4
# An untried arm is expected to use this part of its time limit, and no turn is priced above so many slices.
# A proposal's is one slice at most: its limit is generous, and someone is waiting to see it run.
USUAL_PART, DEAREST_TURN = 0.3, 8
# Options and sizes may stretch a time limit up to this share of the time elapsed.
LONGEST_STRETCH = 0.1
# A solver that gives up within this part of its time limit has declined the sub-MIP.
DECLINED = 0.1
# A streak needs this part of the run's recent gain per second, and must promise this gain from doubling the time.
STREAK_PACE, STREAK_GAIN = 0.5, 0.05


class Scheduler:
    def __init__(self, skill: Skill, facts: Facts, seed: int) -> None:
        self._skill, self._facts = skill, facts
        self._random = random.Random(seed)
        self._arms = Bandit(skill.tuning)
        self._choices = {choice: Bandit(skill.tuning) for choice in skill.choices}
        self._sizes, self._streak = Sizes(), Streak()
        self.race = Race(skill.race)
        self.arms: list[Arm] = []
        self.only: set[str] | None = None
        self.reopen()

    def add(self, hypotheses: Iterable[Hypothesis]) -> None:
        self.arms += map(Arm, hypotheses)

    def advance(self, now: float) -> None:
        self._facts.elapsed = now
        if now > self._parked_until:
            self.reopen()
        for bandit in (self._arms, *self._choices.values()):
            bandit.advance(now)

    def widen(self, cores: int) -> None:
        self._facts.threads = cores

    def seats(self, arm: Arm) -> int:
        """How many searches without a time limit, or workers in its home, it may have. Each has its own seed."""
        rule = arm.hypothesis
        varied = rule.operator in SEARCHES or (rule.operator in WALKS and rule.trials is None)
        return max(self._facts.threads // CORES_PER_SEAT, 1) if varied and self._facts.integers else 1

    @property
    def slice(self) -> float:
        """How long a trial without a time limit runs before it has to compete again."""
        tuning = self._skill.tuning
        return min(max(0.03 * self._facts.elapsed, tuning.shortest_slice), tuning.longest_slice)

    def applies(self, item: Weighted) -> bool:
        """All of its conditions hold, and none of those with a factor of zero."""
        if any(not factor and parse_condition(condition)(self._facts) for condition, factor in item.factors.items()):
            return False
        return all(parse_condition(condition)(self._facts) for condition in item.when)

    def is_wanted(self, arm: Arm) -> bool:
        """`only`, where it is set, names the arms that may still run."""
        return not arm.retired and self.applies(arm.hypothesis) and (self.only is None or arm.name in self.only)

    def _prior(self, item: Weighted) -> float:
        return self._weigh(item.prior, item.factors)

    def _weigh(self, prior: float, factors: Mapping[str, float]) -> float:
        holding = (factor for condition, factor in factors.items() if parse_condition(condition)(self._facts))
        return max(prior * math.prod(holding), 1e-9)

    def picks(self, can_run: Callable[[Arm], bool]) -> Iterator[Arm]:
        """For each core that is free at one instant, the arm that is owed most time of those that can take it.

        Parked arms run only if no other can.
        """
        open_arms, shares = [arm for arm in self.arms if self.is_wanted(arm)], None
        if (due := self._streak.due) and due.arm not in open_arms:
            self._streak.due = None
        while ready := [arm for arm in open_arms if can_run(arm) and not arm.is_full]:
            if (due := self._streak.claim(alone=self._facts.threads == 1)) and due.arm in ready:
                yield due.arm
                continue
            ready = [arm for arm in ready if not (arm.parked or self._is_crowded(arm))] or ready
            if all(arm.parked for arm in ready):
                self.reopen()
                shares = None
            shares = shares or self._shares([arm for arm in open_arms if not arm.parked])
            name = self._arms.most_owed(shares, {arm.name: self._next_turn(arm) for arm in ready if not arm.parked})
            yield next(arm for arm in ready if arm.name == name)

    def _next_turn(self, arm: Arm) -> float:
        """The seconds that it will owe once its running trials and one more turn are over."""
        if arm.hypothesis.seconds is None:
            return self.slice * max(arm.open_trials, 1)
        usual = (USUAL_PART * self._time_limit(arm.hypothesis) + arm.seconds) / (1 + arm.finished)
        dearest = DEAREST_TURN if arm.hypothesis.planner == "built-in" else 1
        return min(usual, dearest * self.slice) * (1 + arm.open_trials)

    def _time_limit(self, rule: Hypothesis) -> float:
        """Before a trial's options and size have their say. Free continuous columns cost time at any size."""
        tuning, facts = self._skill.tuning, self._facts
        seconds = (rule.seconds or 0) * (1 + facts.nonzeros / tuning.nonzeros_per_doubling)
        return seconds * (1 if rule.size is None else math.sqrt(1 + facts.continuous / tuning.continuous_per_doubling))

    def _is_crowded(self, arm: Arm) -> bool:
        """Trials that start from the same point at the same time tend to repeat each other."""
        return arm.hypothesis.seconds is not None and arm.open_trials >= max(self._facts.threads // CORES_PER_SEAT, 2)

    def _shares(self, arms: list[Arm]) -> dict[str, float]:
        """Each arm's share of the time for solutions, plus its share of the time for the bound."""
        shares = self._arms.shares({arm.name: self._prior(arm.hypothesis) * arm.boost for arm in arms})
        if not self._facts.primal_focus:
            self._add_race(arms, shares)
        # An arm that waits for its home is best served by the trial that is in there.
        holders = {arm.hypothesis.home: arm for arm in arms if arm.open_trials and arm.hypothesis.seconds is None}
        holders.pop(None, None)
        for arm in arms:
            if arm.hypothesis.home in holders and not arm.open_trials:
                shares[holders[arm.hypothesis.home].name] += shares[arm.name]
        return shares

    def _add_race(self, arms: list[Arm], shares: dict[str, float]) -> None:
        racers = self._racers(arms)
        odds = self._prior(self._skill.race) if racers else 0.0
        raced = self.race.shares(racers, self._facts.elapsed)
        for arm in arms:
            share, reserve = (shares[arm.name] + odds * raced.get(arm.name, 0.0)) / (1 + odds), arm.hypothesis.reserve
            shares[arm.name] = max(share, reserve / (1 - reserve) * (1 - share))

    def _racers(self, arms: list[Arm]) -> list[Racer]:
        return [self._racer(arm) for arm in arms if arm.hypothesis.side == "dual"]

    def _racer(self, arm: Arm) -> Racer:
        rule = arm.hypothesis
        prior = self._prior(rule) if rule.bound_prior is None else self._weigh(rule.bound_prior, rule.bound_factors)
        return Racer(arm.name, rule.team, prior * arm.boost, arm.seconds)

    def can_start_afresh(self, arm: Arm) -> bool:
        """Whether its search has nothing to lose: there is a solution, and another search holds the bound."""
        facts = self._facts
        if arm.hypothesis.side != "dual" or arm.hypothesis.seconds is not None or not facts.solution or facts.doubt:
            return False
        return self.race.is_behind(self._racer(arm), self._racers(self.arms), facts.elapsed)

    def plan(self, arm: Arm) -> Plan:
        hypothesis = arm.hypothesis
        seconds = self._time_limit(hypothesis)
        repeated = due.options if (due := self._streak.due) and due.arm is arm else None
        preferred = repeated or {}
        picked = {
            parameter: self._pick(choice, seconds, 0.8 if arm.started else 0.0, preferred.get(choice))
            for parameter, choice in hypothesis.choices.items()
        }
        parameters = hypothesis.parameters | {name: o.value for name, o in picked.items() if o.value is not None}
        options = {hypothesis.choices[parameter]: option.name for parameter, option in picked.items()}
        stretch = math.prod(option.effort for option in picked.values())
        if hypothesis.size is not None:
            first, traits = self._size_key(hypothesis, options)
            parameters["size"] = self._sizes.size(first, traits)
            # Where sizes keep shrinking, a fixed cost is the likely cause, and only more time helps.
            stretch *= min(max(first / parameters["size"], 1.0) ** 0.4, 3.0)
        seconds = min(seconds * stretch, max(seconds, LONGEST_STRETCH * self._facts.elapsed))
        arm.started += 1
        plan = Plan(arm, parameters, options, seconds or None, self._random.getrandbits(32))
        if repeated is not None:
            self._streak.follow(plan)
        return plan

    def _pick(self, choice: str, seconds: float, noise: float, preferred: str | None) -> Option:
        offered = self._skill.choices[choice]
        usable = [option for option in offered if self.applies(option)]
        options = {option.name: option for option in usable or (option for option in offered if not option.when)}
        if preferred is not None and preferred in options:
            return options[preferred]
        bandit = self._choices[choice]
        shares = bandit.shares({name: self._prior(option) for name, option in options.items()})
        # Noise keeps the choices from turning in step, which would leave some combinations untried.
        cost = seconds or self.slice
        costs = {
            name: cost * option.effort * self._random.uniform(1 - noise, 1 + noise) for name, option in options.items()
        }
        return options[bandit.most_owed(shares, costs)]

    def _size_key(self, hypothesis: Hypothesis, options: dict[str, str]) -> tuple[float, list[str]]:
        assert hypothesis.size is not None
        first = min(hypothesis.size, self._skill.tuning.first_columns / max(self._facts.integers, 1))
        traits = [f"{hypothesis.operator} {choice} {name}" for choice, name in options.items()]
        fixing, engine = options.get("fixing"), options.get(hypothesis.choices.get("engine", ""))
        pairing = f"{hypothesis.operator if engine else hypothesis.name} {engine} {fixing}"
        return first, [hypothesis.name, f"{hypothesis.name} {fixing}", *traits, pairing]

    def charge(self, plan: Plan, seconds: float) -> None:
        plan.arm.seconds += seconds
        self._arms.charge(plan.arm.name, seconds)
        for choice, name in plan.options.items():
            self._choices[choice].charge(name, seconds)

    def reward(self, plan: Plan, gain: float) -> None:
        """Credit a relative gain in the objective."""
        self._arms.reward(plan.arm.name, gain)
        for choice, name in plan.options.items():
            self._choices[choice].reward(name, gain)

    def reopen(self) -> None:
        """Time limits grow with the time elapsed, so even an unchanged incumbent is worth another try some time."""
        self._parked_until = 1.3 * self._facts.elapsed + 10
        for arm in self.arms:
            arm.fruitless = 0

    def release(self, plan: Plan) -> None:
        """End a trial that was cut short through no fault of its arm, which may thus start it again."""
        plan.arm.released += 1
        self.judge(plan, 0.0, 0.0)

    def judge(self, plan: Plan, gain: float, seconds: float) -> None:
        """Have a trial repeated if it gained faster than the run has lately, and fast enough to matter."""
        least = max(STREAK_PACE * self._arms.pace, STREAK_GAIN / (self._facts.elapsed + 1))
        self._streak.judge(plan, gain / (seconds + LEAST_CHARGE) if plan.seconds else 0.0, least)

    def finish(self, plan: Plan, ending: Outcome, gained: bool, seconds: float, solver_seconds: float) -> None:
        arm = plan.arm
        arm.finished += 1
        arm.gains += gained
        arm.fruitless = 0 if gained else arm.fruitless + 1
        if ending == "error":
            arm.errors += 1
        elif not arm.hypothesis.trials:
            arm.errors = 0
        self.charge(plan, max(LEAST_CHARGE - seconds, 0.0))
        self._adapt_size(plan, ending, gained, seconds, solver_seconds)

    def _adapt_size(self, plan: Plan, ending: Outcome, gained: bool, seconds: float, solver_seconds: float) -> None:
        hypothesis, tuning = plan.arm.hypothesis, self._skill.tuning
        if hypothesis.size is None or not plan.seconds:
            return
        first, traits = self._size_key(hypothesis, plan.options)
        if ending == "exhausted":
            step = tuning.grow * min(max(math.log2(plan.seconds / (solver_seconds + 1e-9)), 0.5), 5)
        else:
            step = -(tuning.shrink_gained if gained else tuning.shrink) * max(1, seconds / plan.seconds) ** 0.5
        if ending == "no_improvement" and 0 < solver_seconds < DECLINED * plan.seconds:
            # That says nothing of what other engines can take, and trying it again must not come free.
            traits = traits[-1:]
            for choice, name in plan.options.items():
                self._choices[choice].charge(name, plan.seconds)
        self._sizes.adapt(first, traits, step)
