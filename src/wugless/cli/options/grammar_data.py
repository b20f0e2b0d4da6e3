"""The pairs, tableaux and features that a command's arguments name."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Option

import wugless as wl
from wugless.cli.options import shared as options
from wugless.cli.options.run import Overwrite, Quiet
from wugless.cli.options.tables import side_file, table_file
from wugless.cli.results import write_file
from wugless.files import refuse_to_replace

if TYPE_CHECKING:
    import pandas as pd

Features = Annotated[
    str | None,
    Option(help="A .fea or CSV feature table, or an embedded one. Default: IPA, or Russian."),
]
KeepUntrained = Annotated[
    bool, Option("--keep-untrained", help="Keep tableaux with no winner, as test items.")
]
Kind = Annotated[
    Literal["counts", "pairs", "tableaux", "features", "trials", "loans"] | None,
    Option(help="What a file holds. Default: by its ending, or else counts."),
]
_BY_ENDING = {".in": "pairs", ".fea": "features", ".otgrammar": "tableaux"}


def pairs_from(
    source: str, features: str | None = None, test: Path | None = None, *, phonetic: bool = False
) -> wl.data.Pairs:
    from wugless.data.pairs.reading import with_test_words

    table = side_file(features) if features else None
    if options.is_embedded(source, "pairs"):
        pairs = wl.data.load(source)
        if features:
            again = wl.data.read_pairs(pairs.frame(), features=table)
            pairs = replace(again, tests=pairs.tests, source=source)
    else:
        pairs = wl.data.read_pairs(table_file(source), features=table)
    if test:
        pairs = with_test_words(pairs, side_file(test))
    return pairs.phonetic() if phonetic else pairs


def tableaux_from(source: str, distribution: Path | None, keep_untrained: bool) -> wl.data.Tableaux:
    if options.is_embedded(source, "tableaux"):
        if distribution:
            raise wl.InputError(f"{source} has its own frequencies; --distribution is for files.")
        return wl.data.load(source)
    return wl.data.read_tableaux(
        table_file(source),
        distribution=side_file(distribution) if distribution else None,
        keep_untrained=keep_untrained,
    )


def constraints_from(source: str | None) -> tuple[wl.data.Constraint, ...] | str | None:
    if source is None or source == "auto":
        return None
    return wl.data.read_constraints(side_file(source)) if Path(source).is_file() else source


def exported(source: str, kind: str | None) -> pd.DataFrame | None:
    """The table for `data export`, unless the source holds counts of paradigms."""
    sets = wl.data.datasets().set_index("name")["kind"]
    kind = sets.get(source) or kind or _BY_ENDING.get(Path(source).suffix.lower())
    if kind == "pairs":
        return pairs_from(source).frame()
    if kind == "tableaux":
        return tableaux_from(source, None, True).table()
    if kind == "features":
        return wl.data.features_frame(wl.data.read_features(table_file(source)))
    if kind == "trials":
        return options.trials_from(source).table()
    if kind == "loans":
        loans = wl.data.load(source) if source in sets else wl.data.read_loans(table_file(source))
        return loans.table()
    return wl.data.load(source) if kind == "stems" else None


def lexicons(
    folder: Annotated[Path, typer.Argument(help="Where to write the two CSV files.")],
    overwrite: Overwrite = False,
    quiet: Quiet = False,
) -> None:
    """Rebuild the Russian denominal verbs and diminutives from the dictionary."""
    for name in ("russian-denominal-verbs", "russian-diminutives"):
        refuse_to_replace(folder / f"{name}.csv", overwrite)
    for name, table in wl.data.russian_lexicons().items():
        write_file(table, folder / f"{name}.csv", overwrite, quiet)
