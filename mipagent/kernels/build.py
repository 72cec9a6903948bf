"""Compiles kernel modules to the machine code that `native` loads. Run it as a program to build them all."""

import importlib
import inspect
import os
from functools import cache
from types import FunctionType
from typing import Any

from mipagent.files import replace_atomically
from mipagent.kernels.native import (
    DTYPES,
    MODULES,
    Kernel,
    is_built,
    leaves,
    object_file,
    processor,
    target_machine,
)


def build(module: str) -> None:
    """Compile one module into the cache. This imports Numba and takes seconds."""
    # Numba reads these on import.
    os.environ.update(NUMBA_CPU_NAME=processor(), NUMBA_CPU_FEATURES="")
    import llvmlite.binding as llvm

    target = object_file(module)
    target.parent.mkdir(parents=True, exist_ok=True)
    names = vars(importlib.import_module(f"mipagent.kernels.{module}"))
    linked = None
    for kernel in (value for value in names.values() if isinstance(value, Kernel)):
        entry = _entry_point(kernel, _jit(kernel.source, _scope(kernel.source.__module__)))
        code = llvm.parse_assembly(entry.inspect_llvm())
        for symbol in (*code.functions, *code.global_variables):
            if not symbol.is_declaration and symbol.name != entry.native_name:
                symbol.linkage = "internal"
        code.get_function(entry.native_name).name = kernel.symbol
        if linked is None:
            linked = code
        else:
            linked.link_in(code)
    replace_atomically(target, target_machine().emit_object(linked))


@cache
def _scope(module: str) -> dict[str, Any]:
    """A module's names, with each helper function, its own or imported, replaced by a compiled one."""
    scope = dict(vars(importlib.import_module(module)))
    for name, value in list(scope.items()):
        if inspect.isfunction(value) and value.__module__ == module:
            scope[name] = _jit(value, scope)
        elif inspect.isfunction(value) and value.__module__.startswith("mipagent.kernels"):
            scope[name] = _scope(value.__module__)[name]
    return scope


def _jit(function: Any, scope: dict[str, Any]) -> Any:
    import numba

    # Inlining matters: a call would copy every array descriptor in the named tuples that it passes.
    options = {"error_model": "numpy", "_nrt": False, "forceinline": True, "no_cfunc_wrapper": True}
    return numba.njit(no_cpython_wrapper=True, **options)(FunctionType(function.__code__, scope))


def _entry_point(kernel: Kernel[Any], compiled: Any) -> Any:
    """A C function that unpacks arrays, given by address and length, into the kernel's arguments."""
    import numba

    scope = {"carray": numba.carray, "compiled": compiled}
    arguments, slot = [], 0
    for position, kind in enumerate(kernel.kinds):
        parts = []
        for leaf in leaves(kind):
            view = f"carray(addresses[{slot}], lengths[{slot}], dtype{slot})"
            scope[f"dtype{slot}"] = DTYPES[leaf]
            parts.append(f"{view}[0]" if leaf is float else view)
            slot += 1
        scope[f"Tuple{position}"] = kind
        arguments.append(parts[0] if kind in DTYPES else f"Tuple{position}({', '.join(parts)})")
    exec(f"def entry(addresses, lengths): return compiled({', '.join(arguments)})", scope)
    types = numba.types
    signature = types.float64(types.CPointer(types.voidptr), types.CPointer(types.int64))
    return numba.cfunc(signature, error_model="numpy")(scope["entry"])


if __name__ == "__main__":
    from concurrent.futures import ProcessPoolExecutor

    with ProcessPoolExecutor(2) as builders:
        list(builders.map(build, sorted(module for module in MODULES if not is_built(module))))
