"""Nurse rostering with hard working-time rules, soft cover and preferences."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from instances.builder import Builder, Numbers, keys
from mipverify.model import Model

SIZES = {"tiny": (4, 1), "small": (10, 2), "medium": (24, 4), "large": (60, 8)}
SHIFT_HOURS = {"early": 8, "late": 7, "night": 10}
MAX_RUN = 5


def generate(rng: np.random.Generator, num_nurses: int, num_weeks: int) -> Model:
    """Staff three shifts a day. Early shifts for all from Monday to Friday break no hard rule."""
    nurses, days, shifts = keys("nurse", num_nurses), keys("day", 7 * num_weeks), list(SHIFT_HOURS)
    wanted = np.round(num_nurses * np.array([0.3, 0.25, 0.15]) * rng.uniform(0.8, 1.2, (len(days), 3)))
    dislike = rng.integers(0, 6, (num_nurses, len(days), 3))

    builder = Builder()
    work = builder.binary("work", nurses, days, shifts, cost=dislike)
    short = builder.continuous("short", days, shifts, cost=100)

    cover = builder.rows("cover", days, shifts, lower=wanted)
    builder.add(cover, work)
    builder.add(cover, short)
    builder.add(builder.rows("one_shift", nurses, days, upper=1)[..., None], work)
    hours = builder.rows("hours", nurses, lower=32 * num_weeks, upper=40 * num_weeks)
    builder.add(hours[:, None, None], work, list(SHIFT_HOURS.values()))
    _add_rest_rules(builder, work, nurses, days)
    _add_weekend_limit(builder, work, nurses, keys("weekend", num_weeks))
    return builder.build("rostering")


def _add_rest_rules(builder: Builder, work: Numbers, nurses: list[str], days: list[str]) -> None:
    """No earlier shift than the day before, no long runs, and no single day on or off."""
    for shift, name in enumerate(list(SHIFT_HOURS)[1:], start=1):
        rest = builder.rows(f"rest_after_{name}", nurses, days[:-1], upper=1)
        builder.add(rest, work[:, :-1, shift])
        builder.add(rest[..., None], work[:, 1:, :shift])
    max_run = builder.rows("max_run", nurses, days[:-MAX_RUN], upper=MAX_RUN)
    builder.add(max_run[..., None, None], sliding_window_view(work, MAX_RUN + 1, axis=1))
    no_single = builder.rows("no_single_day", nurses, days[1:-1], lower=0, upper=1)
    builder.add(no_single[..., None, None], sliding_window_view(work, 3, axis=1), [1, -1, 1])


def _add_weekend_limit(builder: Builder, work: Numbers, nurses: list[str], weekends: list[str]) -> None:
    """A nurse works on at most two weekends in three."""
    on_duty = builder.binary("on_duty", nurses, weekends, cost=5)
    for stem, day in (("saturday", 5), ("sunday", 6)):
        duty = builder.rows(stem, nurses, weekends, upper=0)
        builder.add(duty[..., None], work[:, day::7])
        builder.add(duty, on_duty, -1)
    builder.add(builder.rows("weekends", nurses, upper=np.ceil(len(weekends) * 2 / 3))[:, None], on_duty)
