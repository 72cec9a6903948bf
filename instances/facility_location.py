"""Capacitated facility location in which each customer has a single source."""

import numpy as np

from instances.builder import Builder, keys
from instances.geography import distances, places
from mipverify.model import Model

SIZES = {"tiny": (4, 10), "small": (12, 40), "medium": (30, 150), "large": (80, 500)}


def dimensions_for(nonzeros: int) -> tuple[int, int]:
    """The numbers of sites and customers that give about this many nonzeros: four for each pair."""
    num_sites = max(2, round((nonzeros / 4 / 6) ** 0.5))
    return num_sites, max(num_sites, round(nonzeros / 4 / num_sites))


def generate(rng: np.random.Generator, num_sites: int, num_customers: int) -> Model:
    """Open sites and assign customers. Each site fits at least its share of a hidden assignment."""
    sites, customers = keys("site", num_sites), keys("customer", num_customers)
    demand = rng.integers(5, 36, num_customers)
    hidden_load = np.bincount(rng.permutation(num_customers) % num_sites, demand, num_sites)
    capacity = np.ceil(hidden_load * rng.uniform(1.5, 4.5, num_sites))
    fixed_cost = np.round(rng.uniform(100, 110, num_sites) * np.sqrt(capacity))
    haul_cost = np.ceil(distances(places(rng, num_sites), places(rng, num_customers)) * demand / 10)

    builder = Builder()
    is_open = builder.binary("open", sites, cost=fixed_cost)
    assign = builder.binary("assign", sites, customers, cost=haul_cost)

    builder.add(builder.equations("serve", customers, side=1), assign)
    throughput = builder.rows("throughput", sites, upper=0)
    builder.add(throughput[:, None], assign, demand)
    builder.add(throughput, is_open, -capacity)
    needs_open = builder.rows("needs_open", sites, customers, upper=0)
    builder.add(needs_open, assign)
    builder.add(needs_open, is_open[:, None], -1)
    return builder.build("facility-location")
