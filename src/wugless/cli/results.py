"""A command's folder of results, and what it prints."""

import os
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import typer
from rich.console import Console

from wugless.errors import InputError
from wugless.files import refuse_to_replace

if TYPE_CHECKING:
    import pandas as pd

    from wugless.report import Report

REPORT = "report.html"


class Results:
    """Made before any work, so that a clash with the files in `names` is refused at once."""

    def __init__(
        self, command: str, names: Sequence[str], out: Path | None, overwrite: bool, quiet: bool
    ) -> None:
        self.command, self.out, self.overwrite, self.quiet = command, out, overwrite, quiet
        folder = out or Path("results")
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        if not nearest.is_dir() or not os.access(nearest, os.W_OK):
            raise InputError(f"{nearest} is not a folder that results can be written in.")
        if out is not None:
            for name in (*names, REPORT):
                refuse_to_replace(out / name, overwrite)

    @property
    def interactive(self) -> bool:
        """Whether to show progress."""
        return not self.quiet and sys.stderr.isatty()

    def say(self, text: str) -> None:
        if not self.quiet:
            typer.echo(text)

    @contextmanager
    def working(self, task: str) -> Iterator[None]:
        with Console(stderr=True, quiet=not self.interactive).status(task):
            yield

    def publish(
        self, report: "Report", files: Mapping[str, "pd.DataFrame | Callable[[Path], object]"]
    ) -> None:
        """Write tables as CSV, other files by their writers, and the report; print the answer.

        Nothing gets its name until everything is written.
        """
        folder = self.out or self._new_folder()
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=folder) as scratch:
            contents = {**files, REPORT: report.save}
            for name, content in contents.items():
                if callable(content):
                    content(Path(scratch, name))
                else:
                    content.to_csv(Path(scratch, name), index=False)
            for name in contents:
                refuse_to_replace(folder / name, self.overwrite)
            with _uninterrupted():
                for name in contents:
                    Path(scratch, name).replace(folder / name)
        for warning in report.warnings:
            typer.echo(warning, err=True)
        self.say("\n".join(["", *report.answer, "", f"Results: {folder / REPORT}"]))

    def _new_folder(self) -> Path:
        stem = f"{self.command.replace(' ', '-')}-{time.strftime('%Y%m%d-%H%M%S')}"
        folders = (Path("results", stem + (f"-{n}" if n > 1 else "")) for n in count(1))
        while True:
            try:
                (folder := next(folders)).mkdir(parents=True)
            except FileExistsError:
                continue
            return folder


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ignore Ctrl-C for a moment, so that a folder never mixes two runs."""
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
