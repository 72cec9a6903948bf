import contextlib
import json
import signal
import subprocess
import sys
import time

import psutil
import pytest

from mipagent.kernels.native import MODULES
from mipagent.ledger import read_events
from mipverify import verify


def _wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def _alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


class Running:
    def __init__(self, model, folder):
        self.model, self.folder = model, folder
        command = [sys.executable, "-m", "mipagent", "solve", model, "--threads", "2", "--out", folder]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _wait_for(lambda: (folder / "best.sol").exists() and len(self.trials()) > 8)

    def trials(self, outcome=None):
        events = read_events(self.folder / "trials.jsonl")
        return [event for event in events if event["event"] == "trial" and outcome in (None, event["outcome"])]

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def signal_workers(self, number):
        for worker in self.descendants():
            with contextlib.suppress(psutil.NoSuchProcess):
                if worker.ppid() != self.process.pid:
                    worker.send_signal(number)


@pytest.fixture
def running(hard_model, tmp_path):
    run = Running(hard_model, tmp_path / "run")
    yield run
    run.process.kill()
    run.process.wait()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_after_a_signal_the_solution_is_valid_and_no_worker_lives_on(running, number):
    family = running.descendants()
    running.process.send_signal(number)
    status = running.process.wait(60)
    _wait_for(lambda: not any(map(_alive, family)))
    assert len(family) > 2
    assert verify(running.model, running.folder / "best.sol").feasible
    if number != signal.SIGKILL:
        assert status == 130
        assert json.loads((running.folder / "result.json").read_text())["stop_reason"] == "interrupted"


def test_a_crashed_worker_costs_one_trial(running):
    running.signal_workers(signal.SIGKILL)
    _wait_for(lambda: running.trials("error"))
    seen = len(running.trials("improved"))
    _wait_for(lambda: len(running.trials("improved")) > seen)
    assert {trial["note"] for trial in running.trials("error")} == {"the worker died"}


def test_the_search_outlives_the_process_that_forks_its_workers(running):
    psutil.Process(running.process.pid).children()[0].kill()
    _wait_for(lambda: running.trials("error"))
    seen = len(running.trials("improved"))
    _wait_for(lambda: len(running.trials("improved")) > seen)
    assert running.process.poll() is None


def test_a_hung_worker_costs_one_trial(running):
    def freeze_until_noticed():
        running.signal_workers(signal.SIGSTOP)
        return running.trials("timeout")

    _wait_for(freeze_until_noticed)
    seen = len(running.trials("improved"))
    _wait_for(lambda: len(running.trials("improved")) > seen)
    assert running.process.poll() is None


def test_a_worker_over_the_memory_limit_is_ended(solve, hard_model):
    run = solve(hard_model, "--memory", "60M", budget="3s")
    assert any(trial.get("note") == "over the memory limit" for trial in run.events("trial"))
    assert verify(hard_model, run.folder / "best.sol").feasible


def test_search_does_not_wait_for_the_kernels(solve, hard_model, tmp_path, monkeypatch):
    monkeypatch.setenv("MIPAGENT_CACHE", str(tmp_path / "cache"))
    run = solve(hard_model, "--target", 1e12)
    assert run.result["status"] == "feasible"
    assert "compile" in {trial["arm"] for trial in run.events("trial")}
    assert len(list((tmp_path / "cache").glob("*.o"))) < len(MODULES)
