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
def failures_named(path: Path) -> Iterator[None]:
    """Make a failure to write, such as a full disk, name `path` and not its scratch file."""
    try:
        yield
    except OSError as error:
        if error.strerror is None:
            raise
        raise OSError(error.errno, error.strerror, str(path)) from None


@contextmanager
def whole_file(path: str | Path, *, overwrite: bool = False) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block finishes."""
    path = Path(path)
    refuse_to_replace(path, overwrite)
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid4().hex}.unfinished")
    try:
        with failures_named(path):
            yield scratch
            scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
