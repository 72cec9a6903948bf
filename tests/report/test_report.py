import itertools
import json
import os
import shutil
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

from experiments.logs.timing import lengthened
from instances.catalog import generate, generate_scaled
from mipagent.cli.report import report_at_end
from mipagent.ledger import LEDGER, read_events
from mipagent.mps_writer import write_mps
from mipagent.report import sketch
from mipagent.report.account import read_account
from mipagent.report.timeline import timeline
from mipagent.report.write import write_report
from mipagent.skillstore.history import read_history
from mipagent.structure.analysis import analyse
from mipverify import InputError

TINY = "Maximize\n a\nSubject To\n a <= 1\nEnd\n"
REPORTING = {**os.environ, "MIPAGENT_NO_REPORT": "", "MIPAGENT_LLM": ""}


def test_a_report_follows_a_run_and_its_folder_if_that_is_moved(solve, tmp_path):
    run = solve(TINY, "--report")
    moved, deadline = run.folder.rename(tmp_path / "moved"), time.monotonic() + 60
    while not (moved / "report.html").exists():
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert "report.html" in run.stdout and "optimal" in (moved / "report.html").read_text()
    assert not run.folder.exists()


def test_no_report_starts_no_process(solve):
    run = solve(TINY)
    writers = [each for each in psutil.process_iter(["cmdline"]) if str(run.folder) in (each.info["cmdline"] or ())]
    assert (writers, (run.folder / "report.html").exists(), "report.html" in run.stdout) == ([], False, False)


def test_a_run_of_format_1_is_drawn_wherever_it_was_cut_off(old_run):
    lines = (old_run / LEDGER).read_text().splitlines(keepends=True)
    assert "highs-tree" in write_report(old_run).read_text()
    for kept in (0, 3, 7):
        (old_run / LEDGER).write_text("".join(lines[:kept]) + "{")
        assert "did not reach its end" in write_report(old_run).read_text()


def test_the_lanes_hold_all_core_time_and_no_two_trials_at_once(hard_run):
    account = read_account(hard_run)
    drawn = timeline(account, {})
    data = drawn.chart.renderers[0].data_source.data
    assert account.of("slice") and set(data["core"]) == {1, 2}
    for core in (1, 2):
        bars = zip(data["began"][data["core"] == core], data["ended"][data["core"] == core], strict=True)
        assert all(began > ended - 0.25 for (_, ended), (began, _) in itertools.pairwise(bars))
    assert (data["ended"] - data["began"]).sum() >= 0.9 * sum(arm.seconds for arm in account.chapters)


def test_the_report_on_a_long_ledger_stays_small(hard_run):
    events = lengthened(read_events(hard_run / LEDGER), 30_000)
    (hard_run / LEDGER).write_text("".join(json.dumps(event) + "\n" for event in events))
    text = write_report(hard_run).read_text()
    assert len(text) < 2.5e6 and "evenly spaced instants" in text


def test_sorted_into_blocks_a_matrix_has_nonzeros_only_in_them_and_in_the_linking_rows():
    model = generate("lot-sizing", "medium", 0)
    drawn = sketch.draw(model, {grouping.name: grouping.labels for grouping in analyse(model).groupings})
    rows, columns = (np.array(np.divmod(drawn.sorted, sketch.CELLS)) + 0.5) / sketch.CELLS
    left, right, top, bottom = np.array(drawn.boxes).T[:, :, None] + np.array([-1, 1, -1, 1])[:, None, None] / 100
    boxed = ((left <= columns) & (columns <= right) & (top <= rows) & (rows <= bottom)).any(axis=0)
    assert drawn.groups > 2 and drawn.linking < 0.3 and boxed.mean() > 0.1
    assert (boxed | (rows > 0.99 - drawn.linking) | (columns > right.max())).all()


def test_a_large_model_leaves_a_sketch_that_is_drawn_without_it(old_run):
    sketch.keep_sketch(old_run, generate_scaled(sketch.SMALL + 50_000, 0), None)
    (old_run / "model" / "knapsack.lp").unlink()
    assert (old_run / sketch.SKETCH).stat().st_size < 300_000
    assert 'id="chart-matrix"' in write_report(old_run).read_text()


def test_a_bench_folder_is_scored_on_the_models_that_all_arms_ran(cli, bench_folder):
    done = cli("report", bench_folder, "--json")
    text = (bench_folder / "report.html").read_text()
    assert json.loads(done.stdout) == {"report": str(bench_folder / "report.html")}
    assert all(part in text for part in ("2 arms on 1 model", "has not run them: half", "0.2000", "0.8000", "0.250"))


def test_a_bench_ends_with_its_report_against_the_known_values(cli, tmp_path):
    (tmp_path / "tiny.lp").write_text(TINY)
    (tmp_path / "known.solu").write_text("=best= tiny 2\n")
    options = ("--arms=highs", "--solu=known.solu", "--out=out", "--json")
    done = cli("bench", "tiny.lp", *options, cwd=tmp_path, env=REPORTING)
    assert json.loads(done.stdout)["overall"] and done.stderr.endswith("Report: out/report.html\n")
    assert "in known.solu" in (tmp_path / "out" / "report.html").read_text()


def test_a_campaign_ends_with_the_report_of_its_store(cli, tmp_path):
    for seed, name in enumerate(("dev.mps", "val.mps")):
        write_mps(generate("lot-sizing", "tiny", seed), tmp_path / name)
    options = ("--dev=dev.mps", "--val=val.mps", "--budget=1s", "--run-budget=1s", "--skills=store")
    assert cli("improve-skills", *options, cwd=tmp_path, env=REPORTING).status == 0
    assert "1 version and 0 candidates" in (tmp_path / "store" / "report.html").read_text()


def test_a_closing_report_can_be_turned_off_and_its_failure_is_no_error(bench_folder, tmp_path, monkeypatch, capsys):
    report_at_end(bench_folder)
    assert not (bench_folder / "report.html").exists()
    monkeypatch.delenv("MIPAGENT_NO_REPORT")
    report_at_end(tmp_path)
    assert capsys.readouterr().err.startswith(f"No report: {tmp_path}: nothing to report")


def test_a_store_of_format_1_is_reported(tmp_path):
    store = shutil.copytree(Path(__file__).parents[1] / "stored" / "skills-format-1", tmp_path / "store")
    assert "1 version and 0 candidates" in write_report(store).read_text()


def test_a_store_that_has_lost_a_version_is_still_reported(skill_store):
    (skill_store / "sealed" / f"{read_history(skill_store).version('v1').hash}.json").unlink()
    shutil.rmtree(skill_store / "v1")
    text = write_report(skill_store).read_text()
    assert text.count("has lost the content") == 1 and "1 difference from v2" in text


def test_a_ledger_cannot_pull_another_file_into_the_report(old_run, add_events):
    add_events(old_run, {"event": "proposal", "arm": "a", "planner": "user", "file": "../secret.py"})
    with pytest.raises(InputError, match="not in this folder"):
        write_report(old_run)


def test_a_folder_of_no_known_kind_is_refused(tmp_path):
    with pytest.raises(InputError, match="nothing to report"):
        write_report(tmp_path)
