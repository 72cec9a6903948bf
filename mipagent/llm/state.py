"""What a run knows at the moment that it asks."""

from dataclasses import dataclass

from mipverify.model import Floats


@dataclass(frozen=True, kw_only=True)
class State:
    """Points and the bound are of the minimisation. `near` is the nearest miss."""

    elapsed: float = 0.0
    budget: float | None = None
    best: Floats | None = None
    relaxation: Floats | None = None
    near: Floats | None = None
    bound: float | None = None
