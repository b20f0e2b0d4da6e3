"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import wugless as wl
from wugless.cli.table_options import table_file

if TYPE_CHECKING:
    from wugless.data import Counts

_RUN, RULE = "Run", "The paper's rule"

Out = Annotated[
    Path | None,
    Option(help="Folder for the results. Default: a new one in results/.", rich_help_panel=_RUN),
]
Overwrite = Annotated[
    bool, Option("--overwrite", help="Replace earlier results.", rich_help_panel=_RUN)
]
Seed = Annotated[
    int | None,
    Option(min=0, help="Random seed. Default: a new one, which is recorded.", rich_help_panel=_RUN),
]
Jobs = Annotated[
    int | None, Option(min=1, help="Cores to use. Default: all.", rich_help_panel=_RUN)
]
Scheduler = Annotated[
    str | None,
    Option(
        metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.", rich_help_panel=_RUN
    ),
]
Quiet = Annotated[
    bool, Option("--quiet", help="Print only warnings and errors.", rich_help_panel=_RUN)
]

CountsSource = Annotated[
    str, Argument(metavar="[COUNTS]", help="A table of counts, or an embedded data set.")
]
Cell = Annotated[str, Option(help="The cell that may be a gap.")]
Cells = Annotated[
    str | None,
    Option(help="The cells' columns, with commas between. Default: all that hold numbers."),
]
Floor = Annotated[
    int, Option(min=1, help="The least count that the source lists; smaller ones become ranges.")
]
MinTokens = Annotated[
    float, Option(help="A lexeme needs more tokens than this.", rich_help_panel=RULE)
]
MaxThird = Annotated[
    float, Option(help="3sg and 3pl must have a smaller share than this.", rich_help_panel=RULE)
]
MaxShare = Annotated[
    float, Option(help="A gap has a smaller share than this.", rich_help_panel=RULE)
]


def counts_from(
    source: str, *, floor: int = 1, cells: str | None = None, attributes: tuple[str, ...] = ()
) -> "Counts":
    """The counts that a data argument names: an embedded set, or else a file."""
    names = None if cells is None else [name.strip() for name in cells.split(",")]
    if is_embedded(source, "counts"):
        counts = wl.data.load(source)
        return counts.select(names or counts.cells).floored(floor)
    return wl.data.read_counts(table_file(source), floor=floor, cells=names, attributes=attributes)


def embedded(kind: str) -> list[str]:
    sets = wl.data.datasets()
    return sets.loc[sets["kind"] == kind, "name"].tolist()


def is_embedded(source: str, kind: str) -> bool:
    """Whether a data argument names an embedded set. If not, it must be a file."""
    names = embedded(kind)
    if source not in names and not Path(source).exists():
        raise wl.InputError(f"{source} is neither a file nor one of {', '.join(names)}.")
    return source in names
