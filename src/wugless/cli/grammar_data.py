"""The pairs, tableaux and features that a command's arguments name."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Option

import wugless as wl
from wugless.cli import options
from wugless.files import refuse_to_replace, whole_file

if TYPE_CHECKING:
    import pandas as pd

    from wugless.data import Constraint, Pairs, Tableaux

Features = Annotated[
    str | None,
    Option(help="A .fea or CSV feature table, or an embedded one. Default: IPA, or Russian."),
]
Encoding = Annotated[
    str, Option(help="Of .in, .fea, OTSoft and Praat files, as mac_roman or utf-16. CSV is UTF-8.")
]
KeepUntrained = Annotated[
    bool, Option("--keep-untrained", help="Keep tableaux with no winner, as test items.")
]
Kind = Annotated[
    Literal["counts", "pairs", "tableaux", "features"] | None,
    Option(help="What a file holds. Default: by its ending, or else counts."),
]
_BY_ENDING = {".in": "pairs", ".fea": "features", ".otgrammar": "tableaux"}


def pairs_from(
    source: str, features: str | None, test: Path | None, phonetic: bool, encoding: str
) -> "Pairs":
    if options.is_embedded(source, "pairs"):
        pairs = wl.data.load(source)
        if features:
            again = wl.data.read_pairs(pairs.frame(), features=features, encoding=encoding)
            pairs = replace(again, tests=pairs.tests, source=source)
    else:
        pairs = wl.data.read_pairs(source, features=features, encoding=encoding)
    if test:
        pairs = replace(pairs, tests=wl.data.read_words(test, pairs.spelling, encoding=encoding))
    return pairs.phonetic() if phonetic else pairs


def tableaux_from(
    source: str, distribution: Path | None, keep_untrained: bool, encoding: str
) -> "Tableaux":
    if options.is_embedded(source, "tableaux"):
        if distribution:
            raise wl.InputError(f"{source} has its own frequencies; --distribution is for files.")
        return wl.data.load(source)
    return wl.data.read_tableaux(
        source, distribution=distribution, keep_untrained=keep_untrained, encoding=encoding
    )


def constraints_from(source: str | None) -> "tuple[Constraint, ...] | str | None":
    if source is None or source == "auto":
        return None
    return wl.data.read_constraints(source) if Path(source).is_file() else source


def exported(source: str, kind: str | None) -> "pd.DataFrame | None":
    """The table for `data export`, if the source is of a kind that grammar learners read."""
    sets = wl.data.datasets().set_index("name")["kind"]
    kind = sets.get(source) or kind or _BY_ENDING.get(Path(source).suffix.lower())
    if kind == "pairs":
        return pairs_from(source, None, None, False, "utf-8").frame()
    if kind == "tableaux":
        return tableaux_from(source, None, True, "utf-8").frame()
    if kind == "features":
        return wl.data.features_frame(wl.data.read_features(source))
    return wl.data.load(source) if kind == "stems" else None


def write(table: "pd.DataFrame", file: Path, overwrite: bool, quiet: bool) -> None:
    with whole_file(file, overwrite=overwrite) as scratch:
        table.to_csv(scratch, index=False)
    if not quiet:
        typer.echo(f"Wrote {len(table):,} rows to {file}")


def lexicons(
    folder: Annotated[Path, typer.Argument(help="Where to write the two CSV files.")],
    overwrite: options.Overwrite = False,
    quiet: options.Quiet = False,
) -> None:
    """Rebuild the Russian denominal verbs and diminutives from the dictionary, in a minute."""
    for name in ("russian-denominal-verbs", "russian-diminutives"):
        refuse_to_replace(folder / f"{name}.csv", overwrite)
    for name, table in wl.data.russian_lexicons().items():
        write(table, folder / f"{name}.csv", overwrite, quiet)
