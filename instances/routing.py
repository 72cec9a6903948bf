"""Capacitated vehicle routing with a mixed fleet."""

import numpy as np

from instances.builder import Builder, keys
from instances.geography import distances, places
from mipverify.model import Model

SIZES = {"tiny": (2, 5), "small": (3, 10), "medium": (4, 25), "large": (8, 60)}


def generate(rng: np.random.Generator, num_trucks: int, num_stops: int) -> Model:
    """Serve every stop from one depot. Each truck fits its share of a hidden plan, with 10% to spare."""
    trucks, stops = keys("truck", num_trucks), keys("stop", num_stops)
    nodes = ["depot", *stops]
    location = places(rng, len(nodes))
    demand = rng.integers(5, 30, num_stops)
    capacity = np.ceil(1.1 * np.bincount(rng.permutation(num_stops) % num_trucks, demand))
    tail, head = np.nonzero(~np.eye(len(nodes), dtype=bool))
    arcs = [f"{nodes[start]},{nodes[end]}" for start, end in zip(tail, head, strict=True)]
    arc_cost = rng.integers(8, 13, (num_trucks, 1)) * distances(location, location)[tail, head]

    builder = Builder()
    drive = builder.binary("drive", trucks, arcs, cost=arc_cost)
    visit = builder.binary("visit", trucks, nodes)
    aboard = builder.continuous("aboard", arcs, upper=capacity.max() * (head > 0))

    builder.add(builder.equations("serve", stops, side=1), visit[:, 1:])
    for stem, end in (("leave", tail), ("enter", head)):
        degree = builder.equations(stem, trucks, nodes, side=0)
        builder.add(degree[:, end], drive)
        builder.add(degree, visit, -1)

    payload = builder.rows("payload", trucks, upper=0)
    builder.add(payload[:, None], visit[:, 1:], demand)
    builder.add(payload, visit[:, 0], -capacity)

    # Goods flow out from the depot, so that no tour can skip it.
    unload = builder.equations("unload", nodes, side=np.append(-demand.sum(), demand))
    builder.add(unload[head], aboard)
    builder.add(unload[tail], aboard, -1)
    carry = builder.rows("carry", arcs, upper=0)
    builder.add(carry, aboard)
    builder.add(carry, drive, -capacity[:, None])
    return builder.build("routing")
