"""``wugless data …``"""

from pathlib import Path
from typing import Annotated

import typer

import wugless as wl
from wugless.cli.commands import loans
from wugless.cli.options import grammar_data
from wugless.cli.options import shared as options
from wugless.cli.options import sources as source_options
from wugless.cli.options.run import Overwrite, Quiet
from wugless.cli.options.sources import with_corpus_options, with_source_options
from wugless.cli.options.tables import table_file
from wugless.cli.results import write_file
from wugless.files import refuse_to_replace

app = typer.Typer(help="List, export and build tables.", no_args_is_help=True)
app.command()(grammar_data.lexicons)
app.command()(loans.forms)

Corpus = Annotated[
    list[str],
    typer.Argument(
        metavar="SOURCE...",
        help="CoNLL-U, frequency lists, RNC concordances, Google Ngram files, or a Paralex set.",
    ),
]
OutFile = Annotated[Path, typer.Option(help="The .csv or .xlsx file to write, or its folder.")]
_COUNTS = Path("counts.csv")


@app.command("list")
def list_datasets() -> None:
    """List the embedded data sets, with their credits."""
    for row in wl.data.datasets().itertuples():
        typer.echo(f"{row.name} ({row.kind})\n  {row.description}.\n  Source: {row.credit}.")


@app.command()
@with_source_options
def export(
    source: Annotated[str, typer.Argument(help="A file, or an embedded data set.")],
    file: Annotated[Path, typer.Argument(help="The .csv, .tsv or .xlsx file to write.")],
    floor: options.SourceFloor = None,
    cells: options.Cells = None,
    kind: grammar_data.Kind = None,
    overwrite: Overwrite = False,
    quiet: Quiet = False,
) -> None:
    """Write a table as wugless understood it."""
    table = grammar_data.exported(source, kind)
    if table is None:
        count([source], file, floor, cells, None, overwrite, quiet)
    else:
        write_file(table, file, overwrite, quiet)


def count(
    sources: Corpus,
    out: OutFile = _COUNTS,
    floor: options.SourceFloor = None,
    cells: options.Cells = None,
    attribute: Annotated[
        list[str] | None,
        typer.Option("--attribute", "--by", help="A feature or column to keep. May be repeated."),
    ] = None,
    overwrite: Overwrite = False,
    quiet: Quiet = False,
) -> None:
    """Make a table of counts by lexeme and cell from a corpus."""
    file = _file(out, overwrite)
    counts = options.counts_from(sources, floor=floor, cells=cells, attributes=attribute or ())
    if not quiet:
        typer.echo(f"Read {counts}")
    write_file(wl.data.counts_frame(counts), file, overwrite, quiet)


app.command()(with_source_options(count))


@app.command()
@with_corpus_options
def fill(
    forms: Annotated[Path, typer.Argument(metavar="SHEET", help="A table with a column `form`.")],
    sources: Corpus,
    out: OutFile = _COUNTS,
    floor: options.SourceFloor = None,
    overwrite: Overwrite = False,
    quiet: Quiet = False,
) -> None:
    """Fill in the `count` of each form in a sheet, and the corpus's `floor`."""
    file = _file(out, overwrite)
    main, corpus = options.split_columns(table_file(forms), sources)
    table = wl.data.fill_counts(main, corpus, floor=floor, **source_options.given())
    write_file(table, file, overwrite, quiet)


def _file(out: Path, overwrite: bool) -> Path:
    file = out if out.suffix and not out.is_dir() else out / _COUNTS
    refuse_to_replace(file, overwrite)
    return file
