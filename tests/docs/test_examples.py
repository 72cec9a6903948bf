import shutil

import pytest

from tests.docs.examples import ROOT, furnish, run_examples

PAGES = [
    "README.md",
    "docs/bench.md",
    "docs/certificates.md",
    "docs/formats.md",
    "docs/improve.md",
    "docs/infeasible.md",
    "docs/operators.md",
    "docs/bounds.md",
    "docs/python.md",
    "docs/reports.md",
    "docs/solve.md",
    "docs/structure.md",
]


@pytest.fixture(scope="module")
def furnished(tmp_path_factory):
    """It also keeps the examples away from the LLM, skills and cases of whoever runs the tests."""
    folder = tmp_path_factory.mktemp("examples")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("MIPAGENT_LLM", "MIPAGENT_SKILLS", "MIPAGENT_CASEBOOK", "OPENAI_API_KEY", "OPENAI_BASE_URL"):
            patch.delenv(name, raising=False)
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("user-data")))
        furnish(folder)
        yield folder


@pytest.fixture(autouse=True)
def own_working_directory(furnished, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(furnished, tmp_path / "examples"))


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
