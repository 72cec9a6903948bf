"""Jobs in oven batches. A batch lasts as long as its longest job, and the total time is least."""

import numpy as np

from instances.builder import Builder, keys
from mipverify.model import Model

SIZES = {"tiny": (4,), "small": (12,), "medium": (40,), "large": (80,)}
ROOM = 100


def generate(rng: np.random.Generator, num_jobs: int) -> Model:
    """Any two jobs fit in one batch, and there are enough batches for pairs."""
    jobs, batches = keys("job", num_jobs), keys("batch", (num_jobs + 1) // 2)
    size, minutes = rng.integers(15, ROOM // 2 + 1, num_jobs), rng.integers(20, 241, num_jobs)

    builder = Builder()
    bake = builder.binary("bake", batches, jobs)
    length = builder.continuous("length", batches, cost=1)
    builder.add(builder.equations("once", jobs, side=1), bake)
    builder.add(builder.rows("room", batches, upper=ROOM)[:, None], bake, size)
    lasts = builder.rows("lasts", batches, jobs, lower=0)
    builder.add(lasts, length[:, None])
    builder.add(lasts, bake, -minutes)
    return builder.build("batching")
