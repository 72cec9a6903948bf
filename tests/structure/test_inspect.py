import json

from click.testing import CliRunner

import mipverify
from instances.catalog import generate
from mipagent.cli.inspect import command
from mipagent.mps_writer import write_mps


def test_json_holds_sizes_families_and_groupings(tmp_path):
    write_mps(generate("facility-location", "small", 0), tmp_path / "model.mps")
    record = json.loads(CliRunner().invoke(command, [str(tmp_path / "model.mps"), "--json"]).output)
    assert record["column_kinds"] == {"binary": 492, "integer": 0, "continuous": 0}
    assert record["ranges"]["bounds"] == [1, 1]
    assert record["row_classes"]["partitioning"] == 40
    assert [family["name"] for family in record["families"]] == ["assign", "open"]
    assert sorted(grouping["groups"] for grouping in record["groupings"]) == [12, 40]
    assert record["blocks"] == {"count": 12, "largest": 41, "linking_rows": 40}


def test_names_are_printed_as_text_not_markup(tmp_path):
    path = tmp_path / "model.mps"
    write_mps(generate("lot-sizing", "small", 0), path)
    path.write_text(path.read_text().replace("lot-sizing", "[/bold]plan[red]"))
    result = CliRunner().invoke(command, [str(path)])
    assert result.exit_code == 0
    assert "[/bold]plan[red]" in result.output
    assert "week1 .. week12" in result.output


def test_unreadable_model_raises_input_error(tmp_path):
    result = CliRunner().invoke(command, [str(tmp_path / "missing.mps")])
    assert isinstance(result.exception, mipverify.InputError)
