import click
import pytest

from mipagent.cli.units import DURATION, MEMORY


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("30s", 30), ("10m", 600), ("1h", 3600), ("1h30m", 5400), ("90", 90), ("1.5S", 1.5), ("250ms", 0.25)],
)
def test_durations_become_seconds(text: str, seconds: float) -> None:
    assert DURATION(text) == seconds


@pytest.mark.parametrize("text", ["0", "0s", "-5s", "nan", "inf", "", "soon", "1h30", "30s1h", "9" * 400])
def test_senseless_durations_are_refused(text: str) -> None:
    with pytest.raises(click.BadParameter, match="not a positive duration"):
        DURATION(text)


@pytest.mark.parametrize(
    ("text", "size"), [("8G", 8 << 30), ("512M", 512 << 20), ("8GiB", 8 << 30), ("1.5gb", 3 << 29)]
)
def test_sizes_become_bytes(text: str, size: int) -> None:
    assert MEMORY(text) == size


@pytest.mark.parametrize("text", ["0G", "-1G", "8", "nan", "inf", "lots", ""])
def test_senseless_sizes_are_refused(text: str) -> None:
    with pytest.raises(click.BadParameter, match="not a positive amount of memory"):
        MEMORY(text)


def test_converted_values_convert_to_themselves() -> None:
    assert (DURATION(30.0), MEMORY(1 << 30)) == (30.0, 1 << 30)
