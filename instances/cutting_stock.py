"""Cutting orders from rolls of three widths."""

import numpy as np

from instances.builder import Builder, keys
from mipverify.model import Model

SIZES = {"tiny": (3, 2), "small": (8, 3), "medium": (25, 4), "large": (60, 5)}
WIDTHS, PRICES = np.array([1000, 1100, 1250]), np.array([100, 113, 131])


def generate(rng: np.random.Generator, num_orders: int, most_pieces: int) -> Model:
    """Any roll holds any piece, and there are as many rolls as pieces."""
    width, wanted = rng.integers(260, 760, num_orders), rng.integers(1, most_pieces + 1, num_orders)
    kind = np.arange(wanted.sum()) % len(WIDTHS)
    rolls, orders = keys("roll", len(kind)), keys("order", num_orders)

    builder = Builder()
    use = builder.binary("use", rolls, cost=PRICES[kind])
    cut = builder.integer("cut", rolls, orders, upper=np.minimum(WIDTHS[kind, None] // width, wanted))
    builder.add(builder.rows("demand", orders, lower=wanted), cut)
    fit = builder.rows("fit", rolls, upper=0)
    builder.add(fit[:, None], cut, width)
    builder.add(fit, use, -WIDTHS[kind])
    return builder.build("cutting-stock")
