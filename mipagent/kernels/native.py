"""Calls to compiled kernels.

Importing Numba and opening its cache costs about half a second in every process, more than most first
solutions take. So `build` stores each kernel as machine code once, and workers load that code with llvmlite
alone. A kernel takes arrays, named tuples of arrays and floats; it returns a number and allocates nothing.
"""

import ctypes
import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, Generic, ParamSpec

import numpy as np

from mipagent.problem.problem import Matrix
from mipverify.model import Flags, Floats, Ints

P = ParamSpec("P")

MODULES = ("propagation", "local_search", "graph", "branching", "first_order")
DTYPES = {Floats: np.float64, Ints: np.int32, Flags: np.bool_, float: np.float64}
# Numba's code names these on its paths for exceptions and owned memory, which no kernel takes.
UNREACHED = ("numba_gil_ensure", "numba_gil_release", "NRT_MemInfo_call_dtor")


class Kernel(Generic[P]):
    """Marks `source` as an entry point, and calls its compiled form."""

    def __init__(self, source: Callable[P, float]) -> None:
        self.source = source
        self.symbol = f"mipagent_{source.__name__}"
        self.kinds = [kind for name, kind in source.__annotations__.items() if name != "return"]
        self._dtypes = [DTYPES[leaf] for kind in self.kinds for leaf in leaves(kind)]
        self._compiled: Callable[[Any, Any], float] | None = None

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> float:
        if self._compiled is None:
            address = _engine(self.source.__module__.rpartition(".")[2]).get_function_address(self.symbol)
            self._compiled = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_void_p, ctypes.c_void_p)(address)
        flat = [leaf for arg in args for leaf in (arg if isinstance(arg, tuple) else (arg,))]
        arrays = [leaf if isinstance(leaf, np.ndarray) else np.array([leaf], np.float64) for leaf in flat]
        for array, dtype in zip(arrays, self._dtypes, strict=True):
            if array.dtype != dtype or not array.flags.c_contiguous:
                raise TypeError(f"{self.source.__name__} needs a contiguous {dtype.__name__} array")
        table = ctypes.c_int64 * len(arrays)
        return self._compiled(table(*(a.ctypes.data for a in arrays)), table(*(a.size for a in arrays)))


def leaves(kind: Any) -> list[Any]:
    """The types of the arrays and floats that an argument of this type consists of."""
    return [kind] if kind in DTYPES else list(kind.__annotations__.values())


@cache
def processor() -> str:
    """The LLVM name of a class of processors that includes this one: machines may share a home folder."""
    extensions = np.show_config(mode="dicts")["SIMD Extensions"]
    return "x86-64-v3" if "X86_V3" in (*extensions["baseline"], *extensions.get("found", ())) else "generic"


@cache
def _digest() -> str:
    """Changes with all that the machine code depends on."""
    folder, system = Path(__file__).parent, os.uname()
    digest = hashlib.sha256(f"{system.sysname} {system.machine} {processor()} {Matrix._fields}".encode())
    for source in sorted(folder.glob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


@cache
def object_file(module: str) -> Path:
    """A module's machine code: in MIPAGENT_CACHE if set, else as built on installation, else in the user's cache."""
    name = f"{module}-{_digest()}.o"
    if folder := os.environ.get("MIPAGENT_CACHE"):
        return Path(folder) / name
    if (installed := Path(__file__).parent / "built" / name).exists():
        return installed
    import platformdirs

    return platformdirs.user_cache_path("mipagent") / name


def is_built(module: str) -> bool:
    return object_file(module).exists()


def target_machine() -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_default_triple().create_target_machine(processor(), opt=3, codemodel="jitdefault", jit=True)


@cache
def _engine(module: str) -> Any:
    import llvmlite.binding as llvm

    abort = ctypes.cast(ctypes.CDLL(None).abort, ctypes.c_void_p).value
    for symbol in UNREACHED:
        if not llvm.address_of_symbol(symbol):
            llvm.add_symbol(symbol, abort)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(object_file(module).read_bytes()))
    engine.finalize_object()
    return engine


def load_built() -> None:
    """Load every module that is built, so that forked workers inherit it."""
    for module in filter(is_built, MODULES):
        _engine(module)
