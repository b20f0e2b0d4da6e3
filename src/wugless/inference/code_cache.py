"""Machine code, kept between runs in PyTensor's cache folder, one file for each key."""

import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pytensor
from numba.core import serialize
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from wugless.files import whole_file

_TOOLS = ("llvmlite", "numba", "numpy", "pymc", "pytensor", "scipy", "wugless")
_SOURCES = ("code_cache.py", "compiling.py", "graphs.py")
_loaded: dict[str, list[Any]] = {}


def addresses(description: str, make: Callable[[], list[Any]]) -> list[int]:
    """The entry points of the `CompileResult`s of `make`, which `description` must determine."""
    key = sha256(f"{_toolchain()}{description}".encode()).hexdigest()
    with global_compiler_lock:
        if key not in _loaded:
            _loaded[key] = _read(folder() / key) or _write(folder() / key, make())
        return [
            result.library.get_pointer_to_function(result.fndesc.llvm_cfunc_wrapper_name)
            for result in _loaded[key]
        ]


def folder() -> Path:
    return Path(pytensor.config.base_compiledir, "wugless")


@cache
def _toolchain() -> str:
    """All else that machine code depends on: versions, the processor, and how we compile."""
    sources = [Path(__file__).with_name(name).read_bytes() for name in _SOURCES]
    processor = cpu_target.target_context.codegen().magic_tuple()
    return repr((sys.version, [version(tool) for tool in _TOOLS], processor, sources))


def _read(file: Path) -> list[Any] | None:
    try:
        content = file.read_bytes()
    except OSError:
        return None
    if content[:32] != sha256(content[32:]).digest():
        return None
    cpu_target.target_context.refresh()
    parts = pickle.loads(content[32:])
    return [CompileResult._rebuild(cpu_target.target_context, *part) for part in parts]


def _write(file: Path, results: list[Any]) -> list[Any]:
    """Save what holds no addresses of this process. A full disk costs only the next run's time."""
    if not any(result.library.has_dynamic_globals for result in results):
        content = serialize.dumps([result._reduce() for result in results])
        with suppress(OSError), whole_file(file, overwrite=True) as scratch:
            scratch.write_bytes(sha256(content).digest() + content)
    return results
