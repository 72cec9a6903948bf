"""The one measure of how far apart two objective values are."""


def relative_gap(value: float, other: float) -> float:
    return abs(value - other) / max(abs(value), abs(other), 1.0)
