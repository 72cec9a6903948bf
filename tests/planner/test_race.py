import math

from mipagent.planner.race import Race, Racer
from mipagent.planner.skill import RaceTuning


def _shares(seconds, teams=None, **curves):
    race = Race(RaceTuning())
    for name, curve in curves.items():
        for tick in range(1, 41):
            race.record(name, seconds[name] * tick / 40, curve(seconds[name] * tick / 40))
    race.best = max(curve(seconds[name]) for name, curve in curves.items() if name not in (teams or {}))
    return race.shares([Racer(name, (teams or {}).get(name, name), 1.0, seconds[name]) for name in curves], 20)


def test_an_arm_that_is_behind_but_catching_up_gets_more_time_than_a_stalled_leader():
    shares = _shares(
        {"stalled": 10, "rising": 2, "slow": 2},
        stalled=lambda t: 100,
        rising=lambda t: 90 + 5 * math.log2(t),
        slow=lambda t: 50 + math.log2(t),
    )
    assert shares["rising"] > 0.7
    assert min(shares.values()) > 0


def test_a_split_is_judged_by_its_worst_case_which_gets_its_time():
    seconds, teams = dict.fromkeys(("tree", "hard", "easy"), 4), {"hard": "split", "easy": "split"}
    promising = _shares(seconds, teams, tree=lambda t: 100, hard=lambda t: 90 + 3 * t, easy=lambda t: 500 + t)
    hopeless = _shares(seconds, teams, tree=lambda t: 100, hard=lambda t: 90, easy=lambda t: 500 + t)
    assert promising["hard"] > 5 * promising["easy"]
    assert hopeless["hard"] == hopeless["easy"] < hopeless["tree"]
