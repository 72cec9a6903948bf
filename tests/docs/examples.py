"""Runs the examples of a Markdown page from top to bottom, in the working directory, with short budgets.

- A block marked `python` runs. A page's blocks share their variables.
- In a block that is unmarked or `sh`, the lines that start with `mipagent` or `uv run mipagent` run. They must exit
  with 0, or with N after a comment `# exits N`.
- A block marked like `python file=weeks.py` is saved under that name, for later blocks.
- A block marked like `sh skip` is left out: a synopsis, or what needs a server.

The working directory has `instances/`, and the example model as `model.mps`.
"""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
SECONDS = 3
_FLAG_BUDGET = re.compile(r"(--(?:run-)?budget[ =])\S+")
_KEYWORD_BUDGET = re.compile(r"""\b(budget|timelimit|timeLimit)=(?:"[^"]*"|[\d.]+)""")


def run_examples(page: Path) -> int:
    """Returns how many blocks and commands ran."""
    shutil.copytree(ROOT / "instances" / "examples", "instances/examples")
    shutil.copy("instances/examples/lot-sizing.mps", "model.mps")
    variables, count = {}, 0
    for block in MarkdownIt().parse(page.read_text(encoding="utf-8")):
        marks = block.info.split()
        if block.type != "fence" or "skip" in marks:
            continue
        if files := [mark.removeprefix("file=") for mark in marks if mark.startswith("file=")]:
            Path(files[0]).write_text(block.content, encoding="utf-8")
        elif marks[:1] == ["python"]:
            # The blank lines make a traceback point into the page.
            code = "\n" * (block.map[0] + 1) + _KEYWORD_BUDGET.sub(rf"\1={SECONDS}", block.content)
            exec(compile(code, page, "exec"), variables)
            count += 1
        elif marks[:1] in ([], ["sh"]):
            count += sum(map(_run_command, block.content.replace("\\\n", " ").splitlines()))
    return count


def _run_command(line: str) -> bool:
    line = line.removeprefix("uv run ")
    if not line.startswith("mipagent "):
        return False
    words = shlex.split(_FLAG_BUDGET.sub(rf"\g<1>{SECONDS}s", line), comments=True)
    if words[1] in ("solve", "resume") and not _FLAG_BUDGET.search(line):
        words.append(f"--budget={SECONDS}s")
    expected = re.search(r"#.*\bexits (\d+)", line)
    process = subprocess.run([sys.executable, "-m", *words], capture_output=True, text=True, timeout=200)
    assert process.returncode == (int(expected[1]) if expected else 0), f"{line}\n{process.stdout}{process.stderr}"
    return True
