"""The options for reading and writing tables, which a command gets from one decorator.

```python
@with_table_options
def rates(table: Path, ...) -> None:
    wl.data.read_table(table_file(table))
```

`Results` obeys --xlsx by itself.
"""

import inspect
import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Option

import wugless as wl
from wugless.cli.options.groups import OptionGroup

if TYPE_CHECKING:
    from wugless.data import File

_PANEL = "Files"


@dataclass(frozen=True, kw_only=True)
class TableOptions:
    column: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=YOURS",
            help="Your name for a column, as in lexeme=verb. May be repeated.",
            rich_help_panel=_PANEL,
        ),
    ] = None
    sheet: Annotated[
        str | None,
        Option(help="A workbook's sheet. Default: the first with a table.", rich_help_panel=_PANEL),
    ] = None
    encoding: Annotated[
        str | None,
        Option(help="Of text that is not Unicode: cp1251, mac_roman, …", rich_help_panel=_PANEL),
    ] = None
    decimal: Annotated[
        Literal["point", "comma"] | None,
        Option(help="The decimal mark, where 1,234 could be either.", rich_help_panel=_PANEL),
    ] = None
    xlsx: Annotated[
        bool, Option("--xlsx", help="Also write the tables for Excel.", rich_help_panel=_PANEL)
    ] = False


_GROUP = OptionGroup(TableOptions)
given = _GROUP.given


def table_file(path: str | Path) -> File:
    """The command's main table, to be read as the options say."""
    options, columns = given(), {}
    for mapping in options.column or ():
        ours, _, theirs = (part.strip() for part in mapping.partition("="))
        if not ours or not theirs:
            raise wl.InputError(f"--column {mapping}: write NAME=YOURS, as in lexeme=verb.")
        columns[ours] = theirs
    return wl.data.File(path, options.encoding, options.sheet, columns, options.decimal)


def side_file(path: str | Path) -> File:
    """Any other file of the command's: --column and --sheet do not apply to it."""
    return table_file(path).beside(path)


class _Echo(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        typer.echo(record.getMessage(), err=record.levelno >= logging.WARNING)


def with_table_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options to a command, and print what its readers skipped or assumed.

    Only a command that has an `--out` folder of results gets --xlsx.
    """

    @wraps(command)
    def run(**arguments: Any) -> None:
        log, echo = logging.getLogger("wugless.reading"), _Echo()
        log.setLevel(logging.WARNING if arguments.get("quiet") else logging.INFO)
        log.addHandler(echo)
        try:
            command(**arguments)
        finally:
            log.removeHandler(echo)
            log.setLevel(logging.NOTSET)

    out = inspect.signature(command).parameters.get("out")
    return _GROUP.add_to(run, without=() if out and out.default is None else ("xlsx",))
