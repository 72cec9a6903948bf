import pytest

from tests.docs.examples import ROOT, run_examples

PAGES = ["docs/python.md", "docs/infeasible.md"]


@pytest.fixture(autouse=True)
def own_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_run(page):
    assert run_examples(ROOT / page)


@pytest.mark.parametrize(
    ("block", "error"), [("```python\n1 / 0\n```", ZeroDivisionError), ("```\nmipagent solv\n```", AssertionError)]
)
def test_a_broken_example_fails(tmp_path, block, error):
    (tmp_path / "page.md").write_text(block)
    with pytest.raises(error):
        run_examples(tmp_path / "page.md")
