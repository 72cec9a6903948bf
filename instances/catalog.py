"""The families by name."""

import numpy as np

from instances import batching, cutting_stock, facility_location, lot_sizing, rostering, routing
from mipverify.model import Model

FAMILIES = {
    "lot-sizing": lot_sizing,
    "routing": routing,
    "facility-location": facility_location,
    "rostering": rostering,
    "cutting-stock": cutting_stock,
    "batching": batching,
}
SIZES = ("tiny", "small", "medium", "large")


def generate(family: str, size: str, seed: int) -> Model:
    """A feasible model of one of the `FAMILIES` in one of the `SIZES`."""
    module = FAMILIES[family]
    return module.generate(np.random.default_rng(seed), *module.SIZES[size])


def generate_scaled(nonzeros: int, seed: int) -> Model:
    """A facility location model with about this many nonzeros."""
    dimensions = facility_location.dimensions_for(nonzeros)
    return facility_location.generate(np.random.default_rng(seed), *dimensions)
