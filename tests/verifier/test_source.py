import bz2
import gzip
import lzma
import pickle
import subprocess
import sys

import pytest

from mipverify import InputError, read_model, source
from tests.verifier.support import SAMPLES, differences

PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress}
DEPOT = (SAMPLES / "depot.mps").read_bytes()
VARIANTS = {
    "crlf": lambda text: text.replace(b"\n", b"\r\n"),
    "cr": lambda text: text.replace(b"\n", b"\r"),
    "bom": lambda text: b"\xef\xbb\xbf" + text,
    "tabs": lambda text: text.replace(b" ", b"\t"),
    "blank lines": lambda text: b"\n" + text.replace(b"\n", b" \n \n"),
    "indented": lambda text: b"  " + text.replace(b"\n", b"\n  "),
    "not indented": lambda text: b"\n".join(line.strip() for line in text.split(b"\n")),
    "no final line end": bytes.rstrip,
    **PACKERS,
}


@pytest.mark.parametrize("sample", ["depot.mps", "depot.lp"])
@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("named", [True, False])
def test_variants_give_the_same_model(write, sample, variant, named):
    name = sample.upper() + (f".{variant}" if variant in PACKERS else "") if named else "model"
    path = write(name, VARIANTS[variant]((SAMPLES / sample).read_bytes()))
    assert differences(read_model(path), read_model(SAMPLES / sample)) == []


@pytest.mark.parametrize("packer", PACKERS)
def test_damaged_archives_are_refused(write, packer):
    packed = PACKERS[packer](DEPOT)
    with pytest.raises(InputError, match="archive is cut off"):
        read_model(write("m.mps", packed[:-9]))
    with pytest.raises(InputError, match="archive is corrupt"):
        read_model(write("m.mps", packed[:40] + bytes(20) + packed[60:]))


@pytest.mark.parametrize("packer", PACKERS)
def test_an_archive_that_unpacks_too_far_is_stopped(write, monkeypatch, packer):
    monkeypatch.setattr(source, "UNPACK_ALLOWANCE", 1 << 20)
    with pytest.raises(InputError, match="size limit"):
        read_model(write("m.mps", PACKERS[packer](b"\n" * (1 << 20)) * 8))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b" \r\n", "empty"),
        (DEPOT.decode().encode("utf-16"), "UTF-16"),
        (b"Dear reader,\n", "line 1: expected an MPS section"),
        (b"ROWS\n N " + b"x" * 70000, "line 2: the line is longer"),
    ],
    ids=["empty", "blank", "utf-16", "prose", "long line"],
)
def test_files_that_are_no_models(write, content, message):
    with pytest.raises(InputError, match=message):
        read_model(write("m.mps", content))


def test_missing_file_and_directory(tmp_path):
    with pytest.raises(InputError, match=r"nothing\.mps: No such file"):
        read_model(tmp_path / "nothing.mps")
    with pytest.raises(InputError, match="Is a directory"):
        read_model(tmp_path)


def test_a_model_survives_pickling():
    model = read_model(SAMPLES / "depot.mps")
    assert differences(pickle.loads(pickle.dumps(model)), model) == []


def test_import_loads_no_solver_and_no_optional_reader():
    code = "import sys, mipverify; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    heavy = {
        "scipy",
        "numba",
        "highspy",
        "pyscipopt",
        "ortools",
        "mipagent",
        "mipverify.lp",
        "xml",
        "fractions",
    }
    assert not heavy & set(loaded.split())
