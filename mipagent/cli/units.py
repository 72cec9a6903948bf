"""Command-line values that carry a unit: durations and amounts of memory."""

import math
import re
from typing import Any

import click

_NUMBER = r"(?:\d+\.?\d*|\.\d+)"
_SECONDS = {"d": 86400.0, "h": 3600.0, "m": 60.0, "s": 1.0, "ms": 0.001}
_DURATION = re.compile("".join(rf"(?:(?P<{unit}>{_NUMBER})\s*{unit}\s*)?" for unit in _SECONDS))
_MEMORY = re.compile(rf"({_NUMBER})\s*([kmgt])(?:i?b)?")


class _Duration(click.ParamType):
    """A positive time such as `30s` or `1h30m`, in seconds. A bare number counts seconds."""

    name = "duration"

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> float:
        text = str(value).strip().lower()
        match = _DURATION.fullmatch(text + "s" if re.fullmatch(_NUMBER, text) else text)
        parts = match.groupdict("0") if match else {}
        seconds = sum(float(amount) * _SECONDS[unit] for unit, amount in parts.items())
        if not 0 < seconds < math.inf:
            self.fail(f"{value!r} is not a positive duration such as 30s, 10m or 1h30m", param, ctx)
        return seconds


class _Memory(click.ParamType):
    """A positive size such as `512M` or `8GiB`, in bytes. Units are powers of 1024."""

    name = "size"

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> int:
        if isinstance(value, int) and value > 0:  # click converts computed defaults too
            return value
        match = _MEMORY.fullmatch(str(value).strip().lower())
        size = float(match[1]) * 1024 ** ("kmgt".index(match[2]) + 1) if match else 0
        if not 1 <= size < math.inf:
            self.fail(f"{value!r} is not a positive amount of memory such as 512M or 8G", param, ctx)
        return int(size)


DURATION = _Duration()
MEMORY = _Memory()


class FiniteFloat(click.FloatRange):
    """Click's own floats let `nan` and `inf` through."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        number: float = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value!r} is not a finite number", param, ctx)
        return number

    def _describe_range(self) -> str:
        return "" if self.min is None else super()._describe_range()
