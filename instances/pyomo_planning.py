"""Production and distribution planning, written as a Pyomo user would write it."""

from typing import Any

import numpy as np
import pyomo.environ as pyo

from instances.builder import keys
from instances.geography import distances, places

PLANTS, REGIONS, REGIONS_PER_PLANT = 4, 8, 5


def planning_model(num_products: int = 100, num_weeks: int = 50, seed: int = 0) -> Any:
    """Plants with setup times make products for regions. It has 40 variables for each product and week.

    Demand may be lost at a price, so there is always a solution.
    """
    rng = np.random.default_rng(seed)
    products, weeks = keys("product", num_products), range(1, num_weeks + 1)
    plants, regions = keys("plant", PLANTS), keys("region", REGIONS)
    distance = distances(places(rng, PLANTS), places(rng, REGIONS))
    season = 1 + 0.3 * np.sin(2 * np.pi * (np.arange(num_weeks) / 52 + rng.random((num_products, 1, 1))))
    shape = num_products, REGIONS, num_weeks
    demand = np.round(rng.integers(5, 60, shape) * season * (rng.random(shape) < 0.7))
    setup_time = rng.integers(30, 120, num_products)
    capacity = round(demand.sum() / num_weeks / PLANTS + 0.3 * setup_time.sum())

    def table(array: Any, *index_sets: Any) -> dict[Any, float]:
        return {
            tuple(each[i] for each, i in zip(index_sets, place, strict=True)): float(entry)
            for place, entry in np.ndenumerate(array)
        }

    m = pyo.ConcreteModel("planning")
    m.products, m.plants, m.regions, m.weeks = (pyo.Set(initialize=each) for each in (products, plants, regions, weeks))
    lanes = [(plants[f], regions[(2 * f + k) % REGIONS]) for f in range(PLANTS) for k in range(REGIONS_PER_PLANT)]
    m.lanes = pyo.Set(initialize=lanes)
    m.demand = pyo.Param(m.products, m.regions, m.weeks, initialize=table(demand, products, regions, weeks))
    m.freight = pyo.Param(m.plants, m.regions, initialize=table(distance / 25, plants, regions))
    m.setup_time = pyo.Param(m.products, initialize=table(setup_time, products))
    m.setup_cost = pyo.Param(m.products, initialize=table(rng.integers(200, 1000, num_products), products))
    m.holding_cost = pyo.Param(m.products, initialize=table(rng.integers(1, 4, num_products), products))
    m.largest_lot = pyo.Param(m.products, initialize=table(8 * demand.sum(axis=1).max(axis=1), products))
    m.capacity, m.lost_sale_cost = pyo.Param(initialize=capacity), pyo.Param(initialize=40)
    _add_decisions(m)
    return m


def _add_decisions(m: Any) -> None:
    m.setup = pyo.Var(m.products, m.plants, m.weeks, domain=pyo.Binary)
    m.make = pyo.Var(m.products, m.plants, m.weeks, domain=pyo.NonNegativeReals)
    m.stock = pyo.Var(m.products, m.plants, m.weeks, domain=pyo.NonNegativeReals)
    m.ship = pyo.Var(m.products, m.lanes, m.weeks, domain=pyo.NonNegativeReals)
    m.lost = pyo.Var(m.products, m.regions, m.weeks, domain=pyo.NonNegativeReals)
    served = {plant: [r for f, r in m.lanes if f == plant] for plant in m.plants}
    sources = {region: [f for f, r in m.lanes if r == region] for region in m.regions}

    def balance(m: Any, p: str, f: str, w: int) -> Any:
        before = m.stock[p, f, w - 1] if w > 1 else 0
        return before + m.make[p, f, w] == m.stock[p, f, w] + sum(m.ship[p, f, r, w] for r in served[f])

    def serve(m: Any, p: str, r: str, w: int) -> Any:
        return sum(m.ship[p, f, r, w] for f in sources[r]) + m.lost[p, r, w] == m.demand[p, r, w]

    def needs_setup(m: Any, p: str, f: str, w: int) -> Any:
        return m.make[p, f, w] <= m.largest_lot[p] * m.setup[p, f, w]

    def machine(m: Any, f: str, w: int) -> Any:
        return sum(m.make[p, f, w] + m.setup_time[p] * m.setup[p, f, w] for p in m.products) <= m.capacity

    m.balance = pyo.Constraint(m.products, m.plants, m.weeks, rule=balance)
    m.serve = pyo.Constraint(m.products, m.regions, m.weeks, rule=serve)
    m.needs_setup = pyo.Constraint(m.products, m.plants, m.weeks, rule=needs_setup)
    m.machine = pyo.Constraint(m.plants, m.weeks, rule=machine)
    m.cost = pyo.Objective(
        expr=sum(m.setup_cost[p] * m.setup[p, f, w] + m.holding_cost[p] * m.stock[p, f, w] for p, f, w in m.setup)
        + sum(m.freight[f, r] * m.ship[p, f, r, w] for p, f, r, w in m.ship)
        + m.lost_sale_cost * sum(m.lost.values())
    )
