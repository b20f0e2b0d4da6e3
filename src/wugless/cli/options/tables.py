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
from typing import Annotated, Literal

import typer

import wugless as wl
from wugless.cli.options.groups import OptionGroup, panel

_files = panel("Files")


@dataclass(frozen=True, kw_only=True)
class TableOptions:
    column: Annotated[
        list[str] | None,
        _files("Your name for a column, as in lexeme=verb. May be repeated.", metavar="NAME=YOURS"),
    ] = None
    sheet: Annotated[str | None, _files("A workbook's sheet. Default: the first with a table.")] = (
        None
    )
    encoding: Annotated[str | None, _files("Of text that is not Unicode: cp1251, mac_roman, …")] = (
        None
    )
    decimal: Annotated[
        Literal["point", "comma"] | None, _files("The decimal mark, where 1,234 could be either.")
    ] = None
    xlsx: Annotated[bool, _files("Also write the tables for Excel.", "--xlsx")] = False


_GROUP = OptionGroup(TableOptions)
given = _GROUP.given


def table_file(path: str | Path) -> wl.data.File:
    """The command's main table, to be read as the options say."""
    options = given()
    columns = {}
    for mapping in options.column or ():
        ours, _, theirs = (part.strip() for part in mapping.partition("="))
        if not ours or not theirs:
            raise wl.InputError(f"--column {mapping}: write NAME=YOURS, as in lexeme=verb.")
        columns[ours] = theirs
    return wl.data.File(path, options.encoding, options.sheet, columns, options.decimal)


def side_file(path: str | Path) -> wl.data.File:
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
    def run(**arguments: object) -> None:
        log = logging.getLogger("wugless.reading")
        echo = _Echo()
        log.setLevel(logging.WARNING if arguments.get("quiet") else logging.INFO)
        log.addHandler(echo)
        try:
            command(**arguments)
        finally:
            log.removeHandler(echo)
            log.setLevel(logging.NOTSET)

    out = inspect.signature(command).parameters.get("out")
    return _GROUP.add_to(run, without=() if out and out.default is None else ("xlsx",))
