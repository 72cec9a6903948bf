"""Random places on a map."""

import numpy as np

from mipverify.model import Floats


def places(rng: np.random.Generator, count: int) -> Floats:
    """Points in a square with sides of 100."""
    return rng.uniform(0, 100, (count, 2))


def distances(origins: Floats, destinations: Floats) -> Floats:
    """Straight-line distances, rounded up, by origin and destination."""
    return np.ceil(np.linalg.norm(origins[:, None] - destinations, axis=2))
