import itertools
import json
import time

import numpy as np
import psutil
import pytest

from experiments.logs.timing import lengthened
from instances.catalog import generate, generate_scaled
from mipagent.ledger import LEDGER, read_events
from mipagent.report import sketch
from mipagent.report.account import read_account
from mipagent.report.timeline import timeline
from mipagent.report.write import write_report
from mipagent.structure.analysis import analyse
from mipverify import InputError

TINY = "Maximize\n a\nSubject To\n a <= 1\nEnd\n"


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


def test_a_ledger_cannot_pull_another_file_into_the_report(old_run, add_events):
    add_events(old_run, {"event": "proposal", "arm": "a", "planner": "user", "file": "../secret.py"})
    with pytest.raises(InputError, match="not in this folder"):
        write_report(old_run)


def test_a_folder_of_no_known_kind_is_refused(tmp_path):
    with pytest.raises(InputError, match="nothing to report"):
        write_report(tmp_path)
