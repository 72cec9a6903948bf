"""The reports in headless Chromium, which is looked for on PATH."""

import shutil

import pytest

from mipagent.report.write import write_report
from tests.report.conftest import HOSTILE, SCOPE

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = ("gpu", "quic", "background-networking", "component-update", "sync")
MODEL = """NAME
ROWS
 N cost
 G need
COLUMNS
 m 'MARKER' 'INTORG'
 <script> cost 2 need 2
 other cost 5 need 3
 m 'MARKER' 'INTEND'
RHS
 rhs need 3
BOUNDS
 UP b <script> 9
 UP b other 9
ENDATA
"""
PLOTS = "Bokeh.index.roots.filter(view => view.canvas_view)"
# The number of colours on each chart's canvas. An empty one has one or two.
COLOURS = (
    PLOTS
    + """.map(view => {
    const canvas = view.canvas_view.primary.canvas
    const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height)
    return new Set(new Uint32Array(pixels.data.buffer)).size
})"""
)
DRAWN = (
    PLOTS
    + """.length == document.querySelectorAll(".chart").length
    && Bokeh.documents.every(each => each.is_idle)"""
)
LAST_DOT = (
    PLOTS
    + """.filter(view => view.el.closest("#chart-values")).flatMap(view => {
    const {x, y} = view.model.renderers.map(each => each.data_source.data).findLast(data => data.by)
    const box = view.el.getBoundingClientRect()
    return [box.left + view.frame.x_scale.compute(x.at(-1)), box.top + view.frame.y_scale.compute(y.at(-1))]
})"""
)


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if CHROMIUM is None:
        pytest.skip("there is no chromium on PATH")
    with api.sync_playwright() as playwright:
        flags = ["--no-first-run", *(f"--disable-{feature}" for feature in OFFLINE)]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


@pytest.fixture
def opened(browser):
    """Opens a folder's report. It must draw its charts within the width, with no error, request or dialog."""
    trouble = []

    def open_report(folder, width):
        page, url = browser.new_page(viewport={"width": width, "height": 1400}), write_report(folder).as_uri()
        page.on("console", lambda message: message.type in ("error", "warning") and trouble.append(message.text))
        page.on("request", lambda request: request.url != url and trouble.append(request.url))
        for kind in ("pageerror", "dialog"):
            page.on(kind, lambda what: trouble.append(what))
        page.goto(url)
        page.wait_for_function(DRAWN)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        return page, page.evaluate(COLOURS)

    yield open_report
    assert trouble == []


@pytest.mark.parametrize("width", [1200, 390])
def test_the_charts_of_a_run_draw(opened, hard_run, width):
    page, colours = opened(hard_run, width)
    assert len(colours) >= 4 and min(colours) >= 2 and sorted(colours)[1] > 3
    assert page.get_by_text("numerically feasible solution").first.is_visible()


def test_the_curves_of_a_bench_draw(opened, bench_folder):
    page, colours = opened(bench_folder, 390)
    assert len(colours) == 2 and min(colours) > 3
    assert page.get_by_text("<img src=x>$$x$$").is_visible()


@pytest.mark.parametrize("width", [1200, 390])
def test_a_store_shows_its_tree_diffs_and_verdicts_with_an_llms_words_as_text(opened, skill_store, width):
    page, colours = opened(skill_store, width)
    assert len(colours) == 1 and colours[0] > 3
    for summary in page.locator("summary").all():
        summary.click()
    assert page.locator("#versions > ol > li > p > .arm").all_inner_texts() == ["v0", "v2", "v3"]
    assert page.locator("#versions ol ol .arm").all_inner_texts() == ["v1"]
    assert page.locator(".current .removed").last.inner_text() == f"-{HOSTILE} 2 if FAMILY"
    assert page.locator(".current .added").last.inner_text() == f"+{HOSTILE} 3 if FAMILY"
    assert f"FAMILY stands for {SCOPE}." in page.locator(".current").inner_text()
    verdict = page.locator("#candidate-c0004").inner_text()
    assert f"not enough evidence: {HOSTILE}" in verdict and "95% interval 0.93 to 1.31" in verdict
    assert page.locator("img").count() == 0 and page.evaluate("document.documentElement.scrollWidth") <= width


def test_names_and_an_llms_words_stay_text(opened, solve, add_events, tmp_path):
    (tmp_path / "model.mps").write_text(MODEL)
    folder = solve(tmp_path / "model.mps").folder
    (folder / "operators").mkdir()
    (folder / "operators" / "idea.py").write_text(f"# {HOSTILE}\n\nHYPOTHESIS = {{}}")
    proposal = {"arm": HOSTILE, "planner": "llm:m", "file": "operators/idea.py", "action": HOSTILE}
    add_events(
        folder,
        {"event": "proposal", **proposal},
        {"event": "incumbent", "time": 30, "arm": HOSTILE, "trial": 9, "objective": 3},
        {"event": "certified", "time": 60, "claim": "bound", "bound": 2.5, "note": None},
    )
    page, _ = opened(folder, 1200)
    page.mouse.move(*page.evaluate(LAST_DOT))
    page.locator(".bk-tooltip-row-value", has_text=HOSTILE).wait_for()
    page.locator("#solution summary").click()
    assert page.locator("#solution dt").all_inner_texts() == ["<script>"]
    assert page.locator("pre.code").text_content() == f"# {HOSTILE}"
    assert page.locator("img").count() == 0
