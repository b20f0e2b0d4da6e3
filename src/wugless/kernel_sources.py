"""Everything that a compiled function's machine code is made from."""

import inspect
from collections.abc import Callable, Iterator
from hashlib import sha256
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numba.extending import is_jitted

_COMPILER_OPTIONS = Path(__file__).with_name("fastmath.py")


def fingerprint(function: Callable[..., Any]) -> str:
    """A hash of the function's file, the files that it can call into, and their constants."""
    module = inspect.getmodule(function)
    digest = sha256(_COMPILER_OPTIONS.read_bytes())
    for source in _sources(module, seen=set()):
        digest.update(source)
    return digest.hexdigest()[:16]


def _sources(module: ModuleType | None, seen: set[ModuleType]) -> Iterator[bytes]:
    """A constant counts by its value, since nothing tells which file it was imported from."""
    if module is None or module in seen:
        return
    seen.add(module)
    yield Path(inspect.getfile(module)).read_bytes()
    for value in list(vars(module).values()):
        if is_jitted(value):
            yield from _sources(inspect.getmodule(value.py_func), seen)
        elif _is_sibling(value, module):
            yield from _sources(value, seen)
        else:
            yield from _numbers(value)


def _is_sibling(value: object, module: ModuleType) -> bool:
    """Whether it is another module of the same project. A package's names vary as they load."""
    project = module.__name__.partition(".")[0]
    if not isinstance(value, ModuleType) or hasattr(value, "__path__"):
        return False
    return value.__name__.startswith(f"{project}.")


def _numbers(value: object) -> Iterator[bytes]:
    if isinstance(value, tuple):
        for item in value:
            yield from _numbers(item)
    elif isinstance(value, np.ndarray):
        yield value.tobytes()
    elif isinstance(value, int | float | np.number):
        yield f"{value},".encode()
