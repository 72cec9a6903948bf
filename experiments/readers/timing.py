"""Times the readers against HiGHS's, and the check against one sparse matrix-vector product.

Usage, from the repository root: python -m experiments.readers.timing FOLDER
"""

import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

import highspy
import numpy as np
import scipy.sparse

from mipverify import Model, check, read_model
from tests.verifier.support import convert_with_highs, matrix, quiet_highs

LARGEST = 10
COPIES = 10
PEAK_MEMORY = (
    "import sys, mipverify; mipverify.read_model(sys.argv[1]);"
    "print(open('/proc/self/status').read().partition('VmHWM:')[2].split()[0])"
)


def seconds(job: Callable[[], object], repeats: int) -> float:
    return min(timeit.repeat(job, number=1, repeat=repeats))


def read_times(path: Path, repeats: int) -> tuple[float, float]:
    """The verifier's time and HiGHS's."""
    return seconds(lambda: read_model(path), repeats), seconds(lambda: quiet_highs().readModel(str(path)), repeats)


def check_times(model: Model) -> tuple[float, float]:
    """With every column nonzero and every requirement met, so that no work is skipped and none added."""
    x, product = np.ones(model.num_columns), matrix(model)
    return seconds(lambda: check(model, x, tolerance=np.inf), 5), seconds(lambda: product @ x, 5)


def write_copies(model: Model, copies: int, paths: list[Path]) -> None:
    """Independent copies of the model as one, with HiGHS's default names."""
    whole, lp = scipy.sparse.block_diag([matrix(model)] * copies, format="csc"), highspy.HighsLp()
    lp.num_row_, lp.num_col_ = whole.shape
    lp.col_cost_, lp.col_lower_, lp.col_upper_, lp.row_lower_, lp.row_upper_ = (
        np.tile(each, copies) for each in (model.cost, model.lower, model.upper, model.row_lower, model.row_upper)
    )
    lp.integrality_ = [highspy.HighsVarType(int(flag)) for flag in model.integer] * copies
    lp.a_matrix_.start_, lp.a_matrix_.index_, lp.a_matrix_.value_ = whole.indptr, whole.indices, whole.data
    highs = quiet_highs()
    highs.passModel(lp)
    for path in paths:
        highs.writeModel(str(path))


def compare(paths: list[Path], scratch: Path) -> None:
    print("| Model | Nonzeros | MPS s | / HiGHS | LP s | / HiGHS | Check ms | / mat-vec |\n" + "|---" * 8 + "|")
    for path in paths:
        model = read_model(path)
        convert_with_highs(path, scratch / "model.lp")
        pairs = [
            read_times(path, 2),
            read_times(scratch / "model.lp", 2),
            1000 * np.array(check_times(model)),
        ]
        cells = " | ".join(f"{ours:.2f} | {ours / theirs:.2f}" for ours, theirs in pairs)
        print(f"| {path.name.removesuffix('.mps.gz')} | {len(model.values):,} | {cells} |", flush=True)


def scale(model: Model, scratch: Path) -> None:
    print("\n| Format | Nonzeros | File MB | Seconds | / HiGHS | Peak MB |\n" + "|---" * 6 + "|")
    paths = [scratch / "copies.mps", scratch / "copies.lp"]
    for copies in (1, COPIES):
        write_copies(model, copies, paths)
        for path in paths:
            ours, theirs = read_times(path, 1)
            peak = int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, path])) / 1024
            size = f"{copies * len(model.values):,} | {path.stat().st_size / 2**20:.0f}"
            print(f"| {path.suffix[1:].upper()} | {size} | {ours:.2f} | {ours / theirs:.2f} | {peak:.0f} |")


def main() -> None:
    nonzeros = {path: len(read_model(path).values) for path in Path(sys.argv[1]).rglob("*.mps*")}
    largest = sorted(nonzeros, key=lambda path: -nonzeros[path])[:LARGEST]
    with tempfile.TemporaryDirectory() as scratch:
        compare(largest, Path(scratch))
        scale(read_model(largest[0]), Path(scratch))


if __name__ == "__main__":
    main()
