from pathlib import Path

import highspy
import numpy as np
import pytest
from click.testing import CliRunner

import instances
from instances.__main__ import main
from instances.catalog import FAMILIES, generate, generate_scaled
from mipverify import read_model

ARRAYS = ("cost", "lower", "upper", "integer", "row_lower", "row_upper", "starts", "rows", "values")


def same(model, other):
    return all(np.array_equal(getattr(model, field), getattr(other, field)) for field in ARRAYS)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("family", FAMILIES)
def test_written_model_is_the_generated_one_and_has_an_optimum(tmp_path, family, seed):
    path = str(tmp_path / "model.mps")
    result = CliRunner().invoke(main, [family, "--size", "tiny", "--seed", str(seed), "--out", path])
    assert result.exit_code == 0
    assert same(read_model(Path(path)), generate(family, "tiny", seed))
    highs = highspy.Highs()
    highs.silent()
    highs.readModel(path)
    highs.run()
    assert highs.getModelStatus() == highspy.HighsModelStatus.kOptimal


@pytest.mark.parametrize("family", FAMILIES)
def test_seed_changes_the_model(family):
    assert not same(generate(family, "small", 0), generate(family, "small", 1))


def test_scaled_model_has_about_the_requested_nonzeros():
    assert len(generate_scaled(100_000, 0).values) == pytest.approx(100_000, rel=0.02)


def test_example_is_the_small_lot_sizing_model():
    example = Path(instances.__file__).parent / "examples" / "lot-sizing.mps"
    assert same(read_model(example), generate("lot-sizing", "small", 0))


@pytest.mark.parametrize(
    ("arguments", "out", "message"),
    [
        (["routing"], "model.txt", "must end in .mps"),
        (["routing"], "missing/model.mps", "cannot write"),
        (["routing", "--nonzeros", "1000"], "model.mps", "only for facility-location"),
    ],
)
def test_bad_request_is_refused(tmp_path, arguments, out, message):
    result = CliRunner().invoke(main, [*arguments, "--out", str(tmp_path / out)])
    assert result.exit_code == 2
    assert message in result.output
