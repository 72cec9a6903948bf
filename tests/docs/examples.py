"""Runs the examples of a Markdown page from top to bottom, in the working directory, with short budgets.

- A block marked `python` runs. A page's blocks share their variables.
- In a block that is unmarked or `sh`, the lines that start with `mipagent` or `uv run mipagent` run. They must exit
  with 0, or with N after a comment `# exits N`.
- A block marked like `python file=weeks.py` is saved under that name, for later blocks.
- A block marked like `sh skip` is left out: a synopsis, or what needs a server.

Every budget becomes 3 s. Commands run without a shell, and other lines, such as `export` or `mkdir`, are left out.
Each page begins in a fresh copy of the folder that `furnish` fills.
"""

import gzip
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from markdown_it import MarkdownIt

from instances.catalog import generate
from mipagent.mps_writer import write_mps

ROOT = Path(__file__).parents[2]
SECONDS = 3
_FLAG_BUDGET = re.compile(r"(--(?:run-)?budget[ =])\S+")
_KEYWORD_BUDGET = re.compile(r"""\b(budget|timelimit|timeLimit)=(?:"[^"]*"|[\d.]+)""")


def furnish(folder: Path) -> None:
    """The files that examples can count on. The models are tiny lot-sizing ones, so a run ends early, as optimal."""
    shutil.copytree(ROOT / "instances" / "examples", folder / "instances" / "examples")
    for name in ("models", "fresh", "dev", "val", "answers"):
        (folder / name).mkdir()
    for seed, name in enumerate(("model", "today", "models/a", "fresh/a", "dev/a", *(f"val/{n}" for n in range(5)))):
        write_mps(generate("lot-sizing", "tiny", seed), folder / f"{name}.mps")
    (folder / "model.mps.gz").write_bytes(gzip.compress((folder / "model.mps").read_bytes()))
    (folder / "model.dec").write_text(_blocks_by_item(generate("lot-sizing", "tiny", 0).row_names))
    (folder / "about.txt").write_text("Items share one machine, and stock couples each week to the next.\n")
    solve = [sys.executable, "-m", "mipagent", "solve", "model.mps", "--budget=60s", "--out=runs/last-week", "--json"]
    result = json.loads(subprocess.run(solve, cwd=folder, capture_output=True, check=True).stdout)
    shutil.copy(folder / "runs" / "last-week" / "best.sol", folder / "last-week.sol")
    (folder / "known.solu").write_text(f"=best= model {result['objective']}\n")


def _blocks_by_item(rows: list[str]) -> str:
    blocks = {}
    for row in rows:
        if item := re.search(r"item\d+", row):
            blocks.setdefault(item[0], []).append(row)
    return "".join("\n".join([f"BLOCK {number}", *names, ""]) for number, names in enumerate(blocks.values(), 1))


def run_examples(page: Path) -> int:
    """Returns how many blocks and commands ran."""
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
