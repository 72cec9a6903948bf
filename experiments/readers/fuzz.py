"""Feeds mutated files to a parser. Anything but a result or an InputError is a failure, and so is a hang.

Usage: fuzz.py {mps,lp,sol} SEED_FILE_OR_FOLDER... [--seconds 600] [--seed 0]
"""

import argparse
import random
import signal
import sys
import tempfile
import time
import traceback
import warnings
from pathlib import Path

import numpy as np

from mipverify import InputError, assign, check, format_solution, read_model, read_solution, verify

SAMPLE = Path(__file__).parents[2] / "tests/verifier/samples/depot.mps"
LARGEST_SEED = 8000
HANG_SECONDS = 5
WORDS = (
    b"nan inf -inf 1e999 1e-999 1e308 -1e308 1e30 -1e30 0 -0 1D2 . e + - : :: <= >= = -> <-> [ ] ( ) ^ * "
    b"# S1 S2 'MARKER' 'INTORG' RHS ROWS COLUMNS BOUNDS RANGES SOS ENDATA OBJSENSE OBJNAME NAME INDICATORS "
    b"$ \\ IF N E SC BV MI FR UP free end st bin gen semi bounds max =obj= \xff \xc3\xa9 \x01"
).split()


def mutate(text: bytes, seeds: list[bytes], rng: random.Random) -> bytes:
    """Change bytes, words or lines."""
    separator = rng.choice([b"", b" ", b" ", b"\n"])
    pieces = text.split(separator) if separator else [text[i : i + 1] for i in range(len(text))] or [b""]
    at, other = rng.randrange(len(pieces)), rng.randrange(len(pieces))
    new = rng.choice(
        [
            pieces[other],
            rng.choice(WORDS),
            rng.choice(WORDS),
            rng.choice(rng.choice(seeds).split(b"\n")),
            rng.randbytes(1),
            rng.choice([b" ", b"\n", b"\t"]),
            rng.choice(WORDS) * rng.choice([2, 2, 2, 50, 5000]),
        ]
    )
    action = rng.random()
    if action < 0.4:
        pieces[at] = new
    elif action < 0.7:
        pieces.insert(at, new)
    elif action < 0.85:
        del pieces[at : at + rng.choice([1, 1, 1, 5])]
    elif action < 0.98:
        pieces[at], pieces[other] = pieces[other], pieces[at]
    else:
        del pieces[at:]
    return separator.join(pieces)


def exercise_model(path: Path, exact: bool) -> None:
    """A model that is accepted must be well formed, and its names must survive a solution file."""
    model = read_model(path, exact)
    columns = np.repeat(np.arange(model.num_columns), np.diff(model.starts))
    assert len(set(zip(columns, model.rows, strict=True))) == len(model.values)
    assert (model.values != 0).all() and (model.rows < model.num_rows).all()
    assert len(set(model.column_names)) == model.num_columns and len(set(model.row_names)) == model.num_rows
    check(model, np.ones(model.num_columns, model.cost.dtype))
    if not exact and not any(name.startswith("=obj=") for name in model.column_names):
        saved = path.with_suffix(".sol")
        saved.write_text(format_solution(model, np.ones(model.num_columns)), "utf-8")
        assert assign(model, read_solution(saved)).given.all()


def exercise_solution(path: Path, exact: bool) -> None:
    verify(SAMPLE, path, exact=exact)
    read_solution(path)


def load_seeds(places: list[Path], kind: str) -> list[bytes]:
    files = [file for place in places for file in ([place] if place.is_file() else sorted(place.rglob("*")))]
    suffixes = {".sol", ".mst"} if kind == "sol" else {f".{kind}"}
    return [f.read_bytes() for f in files if f.suffix.lower() in suffixes and f.stat().st_size <= LARGEST_SEED]


def on_alarm(*_: object) -> None:
    raise RuntimeError(f"no answer within {HANG_SECONDS} s of CPU time")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["mps", "lp", "sol"])
    parser.add_argument("places", nargs="+", type=Path)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    seeds, rng = load_seeds(options.places, options.kind), random.Random(options.seed)
    exercise = exercise_solution if options.kind == "sol" else exercise_model
    warnings.simplefilter("error")
    signal.signal(signal.SIGPROF, on_alarm)
    path = Path(tempfile.mkdtemp(prefix="fuzz-")) / f"case.{options.kind}"
    counts = {"read": 0, "refused": 0, "failed": 0}
    deadline = time.monotonic() + options.seconds
    while time.monotonic() < deadline:
        text = rng.choice(seeds)
        for _ in range(rng.choice([1, 1, 2, 3, 6])):
            text = mutate(text, seeds, rng)
        path.write_bytes(text)
        signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
        try:
            exercise(path, exact=rng.random() < 0.25)
            counts["read"] += 1
        except InputError:
            counts["refused"] += 1
        except Exception:
            counts["failed"] += 1
            print(path.rename(path.with_stem(f"failure-{counts['failed']}")), traceback.format_exc(limit=-1))
    print(options.kind, counts)
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
