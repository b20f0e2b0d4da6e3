"""Writing a file so that it is either whole or absent."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from wugless.errors import InputError


def refuse_to_replace(path: Path, overwrite: bool) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder; a file of that name cannot be written.")
    if path.exists() and not overwrite:
        raise InputError(
            f"{path} already exists. Choose another place, or replace it with --overwrite "
            "(overwrite=True in Python)."
        )


@contextmanager
def whole_file(path: str | Path, *, overwrite: bool = False) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block finishes."""
    path = Path(path)
    refuse_to_replace(path, overwrite)
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid4().hex}.unfinished")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
