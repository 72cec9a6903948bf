import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from mipagent.cli.skills import command
from mipagent.planner.loading import PRIMAL, SHIPPED, content_hash, load_skill, read_files
from mipagent.skillstore.history import read_history, shipped_files
from mipagent.skillstore.store import open_store
from mipverify import InputError

FORMAT_1 = Path(__file__).parents[1] / "stored" / "skills-format-1"


def skills(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False).stdout


def edit(store, version, greed):
    policy = store / version / PRIMAL
    policy.write_text(policy.read_text().replace(f"greed: {load_skill(SHIPPED).tuning.greed}", f"greed: {greed}"))


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "store") as opened:
        return opened.folder


def test_a_store_is_begun_from_the_shipped_skills_in_the_data_folder():
    with open_store(None) as store:
        assert store.history.began_from == store.history.current.hash == content_hash(shipped_files())
    skill, shipped = load_skill(), load_skill(SHIPPED)
    assert skill.source == str(store.folder)
    assert (skill.tuning, skill.digest) == (shipped.tuning, shipped.digest)
    assert [rule.parameters for rule in skill.hypotheses] == [rule.parameters for rule in shipped.hypotheses]


def test_only_an_edited_version_is_validated_when_it_is_loaded(store):
    def imports_validator():
        code = "import sys, mipagent.planner.loading as m; m.load_skill(sys.argv[1]); print('pydantic' in sys.modules)"
        return subprocess.run([sys.executable, "-c", code, store], capture_output=True, text=True, check=True).stdout

    assert imports_validator() == "False\n"
    edit(store, load_skill(store).version, "7e0")
    assert imports_validator() == "True\n"


def test_an_edit_by_hand_becomes_a_persons_version_and_the_original_comes_back(store):
    first = read_history(store).current
    edit(store, first.name, "7e0")
    assert "edited by a person" in skills("list", "--skills", store)
    with open_store(store) as opened:
        edited = opened.history.current
    assert (edited.origin, edited.parent) == ("person", first.name)
    assert (load_skill(store).version, load_skill(store).tuning.greed) == (edited.name, 7.0)
    assert read_files(store / first.name) == first.files
    assert "primal/policy.yaml / tuning / greed" in skills("diff", "--skills", store)
    skills("use", first.name, "--skills", store)
    assert load_skill(store).tuning == load_skill(SHIPPED).tuning
    assert [(each.version, each.by) for each in read_history(store).selections[-2:]] == [
        (edited.name, "person"),
        (first.name, "person"),
    ]


def test_a_broken_edit_is_kept_but_cannot_be_used(store):
    first = read_history(store).accepted
    edit(store, first, "much")
    skills("use", first, "--skills", store)
    broken = read_history(store).versions[-1]
    assert "greed: much" in (store / broken.name / PRIMAL).read_text()
    with pytest.raises(InputError, match="greed"):
        skills("use", broken.name, "--skills", store)
    assert load_skill(store).version == first


def test_a_store_of_format_1_is_read_untouched_and_can_move_to_the_shipped_skills(tmp_path):
    store = shutil.copytree(FORMAT_1, tmp_path / "old")
    assert "skills diff shipped" in skills("list", "--skills", store)
    differences = json.loads(skills("diff", "v0", "shipped", "--skills", store, "--json"))["differences"]
    assert ["improve/SKILL.md"] in [each["path"] for each in differences]
    assert sorted(path.name for path in store.iterdir()) == ["store.yaml", "v0"]
    skills("use", "shipped", "--skills", store)
    listed = json.loads(skills("list", "--skills", store, "--json"))
    assert [(each["name"], each["origin"]) for each in listed["versions"]] == [("v0", "person"), ("v1", "shipped")]
    assert load_skill(store).digest == load_skill(SHIPPED).digest
    assert read_files(store / "v0") == read_files(FORMAT_1 / "v0")


def test_a_second_writer_is_refused_while_readers_go_on(store):
    with open_store(store) as first:
        with pytest.raises(InputError, match="another mipagent command"):
            skills("use", first.history.accepted, "--skills", store)
        assert "as shipped" in skills("show", "--skills", store)


def test_other_folders_are_never_written_to(tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    for folder, message in ((tmp_path, "no skill store"), (SHIPPED, "never changed")):
        with pytest.raises(InputError, match=message), open_store(folder):
            pass
    with pytest.raises(InputError, match="no version 'v99'"):
        skills("use", "v99")
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]
