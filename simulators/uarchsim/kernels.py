"""How the timing models are compiled, and how compiled code is kept between processes."""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])


def choose_cache_folder() -> None:
    """Numba caches beside the sources. That suits a checkout, but an uninstall would leave the files behind."""
    if Path(__file__).parents[1].name.endswith("-packages"):
        caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111 (never raises)
        os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(caches, "uarchlab", "numba")))
        numba.config.reload_config()


def _compile(function: Function, **options: Any) -> Function:
    # Kernels allocate nothing, so they do without reference counts; and no divisor in them can be zero.
    options |= {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(**options)(function))


def kernel(function: Function) -> Function:
    """Compile a function into each kernel that calls it."""
    return _compile(function, forceinline=True, no_cpython_wrapper=True)


def spliced_kernel(function: Function) -> Function:
    """Like `kernel`, for the callers of a large kernel, which would otherwise each optimize it again."""
    return _compile(function, inline="always")


def rare_kernel(function: Function) -> Function:
    """Compile a function that few instructions reach, leaving it to LLVM whether to inline it."""
    return _compile(function, no_cpython_wrapper=True)


def entry_point(function: Function) -> Function:
    """Compile a kernel that Python calls. It releases the GIL and is cached on disk.

    Numba notices edits to the function's own file only. It names cache files after the function, so
    a name that holds the fingerprint makes an edit to any source compile afresh.
    """
    choose_cache_folder()
    function.__qualname__ += f"_{source_fingerprint()}"
    return _compile(function, cache=True, nogil=True)


@cache
def source_fingerprint() -> str:
    """A digest of all the simulator's Python sources."""
    digest = hashlib.sha256()
    for source in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


@kernel
def signed(value: Any) -> Any:
    """Widen an unsigned field: Numba turns arithmetic that mixes 64-bit signs into floating point."""
    return np.int64(value)


@kernel
def unsigned(index: Any) -> Any:
    """Spare an index Numba's test of whether it counts from the end."""
    return np.uint64(index)


@intrinsic
def _expect_false(_typing_context: Any, _condition: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        (condition,) = arguments
        bit = condition.type
        expect = builder.module.declare_intrinsic("llvm.expect", [bit], ir.FunctionType(bit, [bit, bit]))
        return builder.call(expect, [condition, bit(0)])

    return numba.boolean(numba.boolean), generate


@spliced_kernel
def rarely(condition: Any) -> bool:
    """The condition, with a hint to keep the code that it guards out of the main loop's way."""
    return _expect_false(condition != 0)  # type: ignore[call-arg]
