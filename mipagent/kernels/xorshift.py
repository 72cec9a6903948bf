"""Random numbers inside kernels, which cannot reach NumPy's generators."""

import numpy as np

from mipverify.model import Ints


def below(state: Ints, limit: int) -> int:
    """A number in [0, limit), by Marsaglia's 32-bit xorshift. `state[0]` must not be zero."""
    bits = np.int64(state[0]) & 0xFFFFFFFF
    bits ^= (bits << 13) & 0xFFFFFFFF
    bits ^= bits >> 17
    bits ^= (bits << 5) & 0xFFFFFFFF
    state[0] = bits
    return int((bits * limit) >> 32)
