"""Checks data from outside against a dataclass."""

from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

T = TypeVar("T")
adapter: Any = cache(TypeAdapter)


def validate(kind: type[T], data: Any) -> T:
    """Raises ValueError, with the first few causes on one line."""
    try:
        checked: T = adapter(kind).validate_python(data)
    except ValidationError as error:
        causes = (
            f"{'.'.join(map(str, each['loc']))}: {each['msg'].removeprefix('Value error, ')}".lstrip(": ")
            for each in error.errors()[:5]
        )
        raise ValueError("; ".join(causes)) from None
    return checked
