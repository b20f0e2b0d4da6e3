"""``wugless data …``"""

from pathlib import Path
from typing import Annotated

import typer

import wugless as wl
from wugless.cli import grammar_data, options
from wugless.cli.results import write_file
from wugless.cli.table_options import with_table_options
from wugless.files import refuse_to_replace

app = typer.Typer(help="List, export and build tables.", no_args_is_help=True)
app.command()(grammar_data.lexicons)


@app.command("list")
def list_datasets() -> None:
    """List the embedded data sets, with their credits."""
    for row in wl.data.datasets().itertuples():
        typer.echo(f"{row.name} ({row.kind})\n  {row.description}.\n  Source: {row.credit}.")


@app.command()
@with_table_options
def export(
    source: Annotated[str, typer.Argument(help="A file, or an embedded data set.")],
    file: Annotated[Path, typer.Argument(help="The .csv, .tsv or .xlsx file to write.")],
    floor: options.Floor = 1,
    cells: options.Cells = None,
    kind: grammar_data.Kind = None,
    overwrite: options.Overwrite = False,
    quiet: options.Quiet = False,
) -> None:
    """Write a table as wugless understood it."""
    if (table := grammar_data.exported(source, kind)) is None:
        counts = options.counts_from(source, floor=floor, cells=cells)
        table = wl.data.counts_frame(counts)
        if not quiet:
            typer.echo(f"Read {counts}")
    write_file(table, file, overwrite, quiet)


@app.command()
def count(
    frequency_list: Annotated[
        Path, typer.Argument(metavar="LIST", help="A form and its count on each line.")
    ],
    paradigms: Annotated[str, typer.Option(help="Whose cells to count: russian-verbs.")],
    out: Annotated[
        Path, typer.Option(help="The CSV file to write, or a folder for counts.csv.")
    ] = Path("counts.csv"),
    floor: Annotated[
        int | None, typer.Option(min=1, help="The list's floor. Default: its least count.")
    ] = None,
    overwrite: options.Overwrite = False,
    quiet: options.Quiet = False,
) -> None:
    """Count paradigm cells in a word frequency list."""
    file = out if out.suffix and not out.is_dir() else out / "counts.csv"
    refuse_to_replace(file, overwrite)
    counts = wl.data.count_list(frequency_list, paradigms=paradigms, floor=floor)
    wl.data.write_counts(counts, file, overwrite=overwrite)
    if not quiet:
        typer.echo(f"Counted {counts}\nWrote {file}")
