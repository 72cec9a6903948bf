"""Multi-item capacitated lot sizing with setup times."""

import numpy as np

from instances.builder import Builder, keys
from mipverify.model import Model

SIZES = {"tiny": (3, 6), "small": (8, 12), "medium": (30, 24), "large": (80, 52)}


def generate(rng: np.random.Generator, num_items: int, num_periods: int) -> Model:
    """Plan production on one machine. Costly overtime keeps every demand feasible."""
    items, periods = keys("item", num_items), keys("week", num_periods)
    # Orders start slowly, or the first week would need a setup for every item.
    ordered = rng.random((num_items, num_periods)) < np.minimum(0.4 + 0.15 * np.arange(num_periods), 0.85)
    demand = rng.integers(20, 180, ordered.shape) * ordered
    setup_time = rng.integers(20, 70, (num_items, 1))
    capacity = round((demand.sum() / num_periods + 0.4 * setup_time.sum()) * 1.03)
    remaining_demand = np.cumsum(demand[:, ::-1], axis=1)[:, ::-1]

    builder = Builder()
    make = builder.continuous("make", items, periods)
    stock = builder.continuous("stock", items, periods, cost=rng.integers(1, 4, (num_items, 1)))
    setup = builder.binary("setup", items, periods, cost=rng.integers(200, 1000, (num_items, 1)))
    overtime = builder.continuous("overtime", periods, cost=50)

    balance = builder.equations("balance", items, periods, side=demand)
    builder.add(balance, make)
    builder.add(balance, stock, -1)
    builder.add(balance[:, 1:], stock[:, :-1])

    needs_setup = builder.rows("needs_setup", items, periods, upper=0)
    builder.add(needs_setup, make)
    builder.add(needs_setup, setup, -np.minimum(remaining_demand, np.maximum(demand, capacity)))

    machine = builder.rows("machine", periods, upper=capacity)
    builder.add(machine, make)
    builder.add(machine, setup, setup_time)
    builder.add(machine, overtime, -1)
    return builder.build("lot-sizing")
