"""Options that several commands share."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wugless as wl
from wugless.cli.options import sources as source_options
from wugless.cli.options.groups import panel
from wugless.cli.options.tables import table_file

rule_option = panel("The paper's rule")

CountsSources = Annotated[
    list[str] | None,
    Argument(
        metavar="[COUNTS]...",
        help="A table of counts, CoNLL-U files, a Paralex data set, or lists to count with "
        "--paradigms. Default: the embedded rnc-verbs.",
    ),
]
Cell = Annotated[str, Option(help="The cell that may be a gap.")]
Cells = Annotated[
    str | None,
    Option(
        help="The cells to use, with commas between; in a treebank, their features: Case,Number."
    ),
]
Floor = Annotated[
    int, Option(min=1, help="The least count that the source lists; smaller ones become ranges.")
]
SourceFloor = Annotated[
    int | None,
    Option(
        min=1,
        help="The least count that the source lists; smaller ones become ranges. Default: a "
        "frequency list's least count, 40 for Google's, and else 1.",
    ),
]
MinTokens = Annotated[float, rule_option("A lexeme needs more tokens than this.")]
MaxThird = Annotated[float, rule_option("3sg and 3pl must have a smaller share than this.")]
MaxShare = Annotated[float, rule_option("A gap has a smaller share than this.")]


def counts_from(
    sources: Sequence[str] | None,
    *,
    floor: int | None = None,
    cells: str | None = None,
    attributes: Sequence[str] = (),
) -> wl.data.Counts:
    """The counts that a data argument names: an embedded set, files of any kind, or the RNC."""
    sources = sources or ["rnc-verbs"]
    given = source_options.given()
    built_in = [is_embedded(name, "counts") for name in sources]  # which refuses any unknown name
    if any(built_in):
        if given or len(sources) > 1:
            raise wl.InputError("An embedded set is counted already, and is read by itself.")
        counts = wl.data.load(sources[0])
        names = counts.cells if cells is None else [name.strip() for name in cells.split(",")]
        return counts.select(names).floored(floor or 1)
    files = [table_file(name) for name in sources]
    if "paradigms" in given:
        given["paradigms"], files = split_columns(table_file(given["paradigms"]), sources)
    return wl.data.count(files, floor=floor, cells=cells, attributes=attributes, **given)


def trials_from(source: str) -> wl.data.Trials:
    if is_embedded(source, "trials"):
        return wl.data.load(source)
    return wl.data.read_trials(table_file(source))


def split_columns(
    forms: wl.data.File, corpus: Sequence[str]
) -> tuple[wl.data.File, list[wl.data.File]]:
    """A table of forms, and the lists to count them in, whose columns are `word` and `count`."""
    theirs = {k: v for k, v in forms.columns.items() if k.casefold() in ("word", "count")}
    ours = {k: v for k, v in forms.columns.items() if k not in theirs}
    files = [replace(forms.beside(name), columns=theirs) for name in corpus]
    return replace(forms, columns=ours), files


def embedded(kind: str) -> list[str]:
    sets = wl.data.datasets()
    return sets.loc[sets["kind"] == kind, "name"].tolist()


def is_embedded(source: str, kind: str) -> bool:
    """Whether a data argument names an embedded set. If not, it must be a file."""
    names = embedded(kind)
    if source not in names and not Path(source).exists():
        raise wl.InputError(f"{source} is neither a file nor one of {', '.join(names)}.")
    return source in names
