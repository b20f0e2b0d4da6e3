"""The ``wugless`` command."""

import errno
import io
import sys
from typing import Annotated, NoReturn

import typer

from wugless.cli.commands import (
    calibrate,
    compare,
    data,
    experiment,
    gaps,
    learn,
    loans,
    maxent,
    paradigms,
    power,
    rates,
    replicate,
    simulate,
)
from wugless.cli.results import command_line
from wugless.errors import InputError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(gaps.gaps)
app.command()(paradigms.paradigms)
app.command()(rates.rates)
app.command()(loans.loans)
app.command()(experiment.experiment)
app.command()(maxent.maxent)
app.command()(compare.compare)
app.command()(power.power)
app.command()(calibrate.calibrate)
app.command()(replicate.replicate)
app.add_typer(simulate.app, name="simulate")
app.add_typer(data.app, name="data")
app.add_typer(learn.app, name="learn")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"wugless {version('wugless')}")
        raise typer.Exit


@app.callback()
def wugless(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Generative models of where morphology fails."""


def main(arguments: list[str] | None = None) -> None:
    """Exit with 0 when done, 2 for bad input, and 3 for a fit that failed its diagnostics."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # not every console has Cyrillic or IPA
        sys.stdout.reconfigure(errors="backslashreplace")
    command_line.set(sys.argv[1:] if arguments is None else arguments)
    try:
        app(arguments, prog_name="wugless")
    except InputError as error:
        _fail(str(error))
    except OSError as error:
        if error.filename:
            _fail(f"{error.filename}: {error.strerror}.")
        if error.errno in (errno.EFBIG, errno.ENOSPC):
            _fail(f"A working file could not be written: {error.strerror}.")
        _fail(str(error))
    except MemoryError:
        _fail("There is not enough memory for these data and settings.")


def _fail(cause: str) -> NoReturn:
    typer.echo(f"Error: {cause}", err=True)
    sys.exit(2)
