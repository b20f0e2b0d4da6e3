"""A command's folder of results, and what it prints."""

import os
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import typer
from rich.console import Console

import wugless as wl
from wugless.cli.options import tables as table_options
from wugless.cli.result_record import RECORD, earlier_results, write_record
from wugless.errors import InputError
from wugless.files import failures_named, refuse_to_replace
from wugless.seeds import resolve_seed

if TYPE_CHECKING:
    import pandas as pd

type Content = pd.DataFrame | Callable[[Path], object]  # a table, or a file's writer

REPORT = "report.html"
WORKBOOK = "tables.xlsx"
command_line: ContextVar[Sequence[str]] = ContextVar("command_line", default=())


class Results:
    """Made before any work, so that a clash with the files in `names` is refused at once."""

    def __init__(
        self, command: str, names: Sequence[str], out: Path | None, overwrite: bool, quiet: bool
    ) -> None:
        self.command = command
        self.out = out
        self.overwrite = overwrite
        self.quiet = quiet
        self.names = names
        self._runs: Path | None = None
        folder = out or Path("results")
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        if not nearest.is_dir() or not os.access(nearest, os.W_OK):
            raise InputError(f"{nearest} is not a folder that results can be written in.")
        self.refuse_to_replace([*names, REPORT])
        if table_options.given().xlsx:
            self.refuse_to_replace([WORKBOOK])

    def refuse_to_replace(self, names: Sequence[str]) -> None:
        if self.out is not None:
            for name in names:
                refuse_to_replace(self.out / name, self.overwrite)

    @property
    def interactive(self) -> bool:
        """Whether to show progress."""
        return not self.quiet and sys.stderr.isatty()

    def say(self, text: str) -> None:
        if not self.quiet:
            typer.echo(text)

    def working(self, task: str) -> AbstractContextManager[object]:
        return Console(stderr=True, quiet=not self.interactive).status(task)

    @contextmanager
    def progress(self, task: str) -> Iterator[Callable[[int, int], None]]:
        """Yield a function to call with the number of runs done, and their total."""
        from rich.progress import Progress

        console = Console(stderr=True)
        with Progress(console=console, transient=True, disable=not self.interactive) as bar:
            line = bar.add_task(task, total=None)
            yield lambda done, total: bar.update(line, completed=done, total=total)

    def checkpoint(self, settings: object, seed: int | None) -> tuple[Path, int]:
        """A folder for finished runs, and the seed, which is that of an interrupted run if any.

        The folder is made with the first run saved, and is removed when the results are published.
        """
        key = sha256(repr((self.command, settings, seed)).encode()).hexdigest()[:12]
        self._runs = (self.out or Path("results")) / f".unfinished-runs-{key}"
        earlier = next(self._runs.glob("seed-*"), None)
        if earlier:
            self.say(f"Resuming, with {len(list(earlier.glob('*.npz')))} finished runs.")
            seed = int(earlier.name.removeprefix("seed-"))
        seed = resolve_seed(seed)
        return self._runs / f"seed-{seed}", seed

    def publish(self, report: wl.report.Report, files: Mapping[str, Content]) -> None:
        """Write tables as CSV, other files by their writers, and the report; print the answer.

        The tables also go into a workbook if --xlsx asks for it. Nothing gets its name, and no
        earlier result is removed, until everything is written.
        """
        folder = self.out or self._new_folder()
        folder.mkdir(parents=True, exist_ok=True)
        contents = {**files, REPORT: report.save}
        tables = {Path(name).stem: table for name, table in files.items() if not callable(table)}
        if table_options.given().xlsx:
            contents[WORKBOOK] = lambda path: wl.data.write_workbook(tables, path)
        earlier = [file for file in earlier_results(folder) if file.name not in contents]
        stale = [file for file in earlier if self.overwrite and not _is_input(file)]
        kept = [file for file in earlier if file not in stale]
        with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=folder) as scratch:
            for name, content in contents.items():
                with failures_named(folder / name):
                    _write(content, Path(scratch, name))
            written = [Path(scratch, name) for name in contents]
            write_record([*written, *kept], Path(scratch, RECORD))
            self.refuse_to_replace(list(contents))
            with _uninterrupted():
                for file in stale:
                    file.unlink()
                for name in (*contents, RECORD):
                    Path(scratch, name).replace(folder / name)
        if stale:
            self.say(f"Removed an earlier run's {', '.join(file.name for file in stale)}.")
        if self._runs:
            shutil.rmtree(self._runs, ignore_errors=True)
        for warning in report.warnings:
            typer.echo(warning, err=True)
        self.say("\n".join(["", *report.answer, "", f"Results: {folder / REPORT}"]))

    def _new_folder(self) -> Path:
        stem = f"{self.command.replace(' ', '-')}-{time.strftime('%Y%m%d-%H%M%S')}"
        folder = Path("results", stem)
        for n in count(2):
            try:
                folder.mkdir(parents=True)
                break
            except FileExistsError:
                folder = Path("results", f"{stem}-{n}")
        return folder


def write_file(table: pd.DataFrame, file: Path, overwrite: bool, quiet: bool) -> None:
    """Write the one table that is a command's result."""
    wl.data.write_table(table, file, overwrite=overwrite)
    if not quiet:
        typer.echo(f"Wrote {len(table):,} rows to {file}")


def _write(content: Content, path: Path) -> None:
    from wugless.data.tables.output import write_delimited

    if callable(content):
        content(path)
    else:
        write_delimited(content, path)


def _is_input(file: Path) -> bool:
    """Whether the command names the file: by itself, or after = as in --fit=FILE and LABEL=FILE.

    The ending does not count, since an OTGrammar brings in the PairDistribution of its name.
    """
    for argument in command_line.get():
        for text in (argument, argument.partition("=")[2]):
            # Unlike Path.is_file, this takes a formula that is too long for a file's name.
            is_file = os.path.isfile(text)  # noqa: PTH113
            if is_file and _less_ending(Path(text)) == _less_ending(file):
                return True
    return False


def _less_ending(file: Path) -> Path:
    return file.resolve().with_suffix("")


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ignore Ctrl-C for a moment, so that a folder never mixes two runs."""
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
