import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mipagent.ledger import read_events

# Set on import, so that it holds for fixtures of any scope. A test of the report asks for one with --report.
os.environ["MIPAGENT_NO_REPORT"] = "1"
# The tests of Gurobi turn it on for themselves.
os.environ["MIPAGENT_GUROBI"] = "0"


@pytest.fixture(scope="session", autouse=True)
def built_kernels():
    subprocess.run([sys.executable, "-m", "mipagent.kernels.build"], check=True)


@pytest.fixture(autouse=True)
def private_user_data(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "user-data"))
    monkeypatch.delenv("MIPAGENT_SKILLS", raising=False)


class Finished:
    def __init__(self, process, folder):
        self.status, self.stdout, self.stderr, self.folder = (
            process.returncode,
            process.stdout,
            process.stderr,
            folder,
        )

    @property
    def result(self):
        return json.loads((self.folder / "result.json").read_text())

    def events(self, kind):
        return [event for event in read_events(self.folder / "trials.jsonl") if event["event"] == kind]


def _run_command(*arguments, folder=None, **settings):
    command = [sys.executable, "-m", "mipagent", *map(str, arguments)]
    return Finished(subprocess.run(command, capture_output=True, text=True, timeout=200, **settings), folder)


@pytest.fixture(scope="session")
def cli():
    """Runs a `mipagent` command. Keywords go to `subprocess.run`, but for the run's `folder`."""
    return _run_command


@pytest.fixture
def solve(tmp_path):
    """Runs `mipagent solve` on a path, or on the text of an LP file, and returns how it finished."""
    runs = []

    def run(model, *options, budget="30s"):
        runs.append(tmp_path / f"run{len(runs)}")
        if not isinstance(model, Path):
            runs[-1].with_suffix(".lp").write_text(model)
            model = runs[-1].with_suffix(".lp")
        arguments = ["solve", model, "--budget", budget, "--threads", 2, "--out", runs[-1], *options]
        return _run_command(*arguments, folder=runs[-1])

    return run


@pytest.fixture(scope="session")
def hard_model(tmp_path_factory):
    """A model with an easy first solution and no proof within minutes."""
    from instances.catalog import generate
    from mipagent.mps_writer import write_mps

    path = tmp_path_factory.mktemp("hard") / "lot-sizing.mps"
    write_mps(generate("lot-sizing", "large", 0), path)
    return path


@pytest.fixture(scope="session")
def _hard_run(hard_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("hard-run") / "run"
    assert _run_command("solve", hard_model, "--budget", "4s", "--threads", 2, "--out", folder).status == 0
    return folder


@pytest.fixture
def hard_run(_hard_run, tmp_path):
    """A copy of a finished run on the hard model."""
    return shutil.copytree(_hard_run, tmp_path / "hard-run")


@pytest.fixture
def old_run(tmp_path):
    """A copy of the stored run of format 1."""
    return shutil.copytree(Path(__file__).parent / "stored" / "run-format-1", tmp_path / "old-run")


@pytest.fixture
def add_events():
    """Appends events to a run's ledger, at its last time unless they have one."""

    def add(folder, *events):
        time = read_events(folder / "trials.jsonl")[-1]["time"]
        with (folder / "trials.jsonl").open("a") as file:
            file.writelines(json.dumps({"time": time, **event}) + "\n" for event in events)

    return add
