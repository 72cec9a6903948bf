"""Checks that every model under the given folders reads exactly as HiGHS reads it.

Usage, from the repository root: python -m experiments.readers.compare_with_highs FOLDER...
"""

import sys
from pathlib import Path

from mipverify import read_model
from tests.verifier.support import differences, read_with_highs, without_tiny_coefficients


def main() -> int:
    paths = [path for folder in sys.argv[1:] for path in sorted(Path(folder).rglob("*.mps*"))]
    failed = 0
    for path in paths:
        model = read_model(path)
        comparable = without_tiny_coefficients(model)
        if tiny := (comparable.values == 0).sum():
            print(f"{path}: HiGHS drops {tiny} tiny coefficients")
        if different := differences(comparable, read_with_highs(path)):
            failed += 1
            print(f"{path}: {', '.join(different)}")
    print(f"{len(paths) - failed} of {len(paths)} models are equal")
    return 1 if failed or not paths else 0


if __name__ == "__main__":
    sys.exit(main())
