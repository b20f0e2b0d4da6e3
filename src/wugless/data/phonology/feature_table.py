"""Reading feature tables: CSV, the original learner's ``.fea``, and the embedded ones."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import pandas as pd

from wugless.data.phonology.ipa import SIGNS, ipa_features
from wugless.data.phonology.segments import UNSPECIFIED, Features
from wugless.data.tables.layout import NOTES
from wugless.data.tables.plain_text import is_readable, read_rows, read_text, unicode_first
from wugless.data.tables.table import TableSource, read_table
from wugless.data.tables.text_file import File, log
from wugless.errors import InputError

type FeatureSource = Features | TableSource

_OLD_ENCODINGS = ("mac_roman", "cp1252")  # those of the computers that the original learner ran on


def read_features(source: FeatureSource, *, letters: str = "") -> Features:
    """Read a table of segments and their features.

    A table has segments in its first column and a column for each feature. A feature holds
    +, - and 0 (unspecified), or else whole numbers from 0 up. An empty cell is unspecified.

    Parameters
    ----------
    source
        A file or DataFrame; a ``.fea`` file of the original Minimal Generalization Learner; or one
        of the names "ipa", "russian-features" and "artificial-features".
    letters
        Those of the words that the table is for. They show how an old ``.fea`` file is encoded.
    """
    named = {
        "ipa": ipa_features,
        "russian-features": russian_features,
        "artificial-features": artificial_features,
    }
    if isinstance(source, Features):
        return source
    if isinstance(source, pd.DataFrame):
        return _from_table(source)
    if not isinstance(source, Path) and str(source) in named:
        return named[str(source)]()
    if not Path(source).exists():
        raise InputError(f"{source} is neither a file nor one of {', '.join(named)}.")
    file = unicode_first(File.of(source))
    if file.suffix == ".fea":
        return _from_fea(_encoded_to_match(file, letters))
    return _from_table(file)


@cache
def russian_features() -> Features:
    """Russian phonemes and [ɨ]. Place is privative, so no class means just 'not velar'."""
    table = _from_table(Path(__file__).parents[1] / "embedded" / "russian-features.csv")
    return Features(table.names, table.values, "russian-features")


@cache
def artificial_features() -> Features:
    """The table for Languages I and II: the Russian one, and dʒ."""
    russian = russian_features()
    voiced = list(russian.values["tʃ"])
    voiced[russian.index("voice")] = 1
    return Features(russian.names, {**russian.values, "dʒ": tuple(voiced)}, "artificial-features")


def features_frame(features: Features) -> pd.DataFrame:
    """A feature table as a DataFrame that `read_features` reads.

    Parameters
    ----------
    features
        The table, such as ``pairs.features``.
    """
    frame = pd.DataFrame(list(features.values.values()), columns=list(features.names))
    for name, (_, highest) in zip(features.names, features.ranges, strict=True):
        labels = ["-", "+"] if highest <= 1 else [str(n) for n in range(highest + 1)]
        frame[name] = [labels[v] if v != UNSPECIFIED else "" for v in frame[name]]
    frame.insert(0, "segment", list(features.values))
    return frame


def _from_table(source: TableSource) -> Features:
    table = read_table(source)
    first = table.find("segment") or table.frame.columns[0]
    names = [name for name in table.frame.columns if name != first and name.casefold() not in NOTES]
    segments = table.labels(first)
    if not names or segments.isin(SIGNS).all():
        raise InputError(
            f"{table.source}: the first column must hold segments, under a header such as "
            "'segment', and the others features."
        )
    conflicts = segments.duplicated() & ~table.frame.duplicated([first, *names])
    table.refuse(conflicts, segments, "is listed twice, with other features.")
    columns = []
    for name in names:
        text = table.frame[name].replace(["−", "–"], "-")
        if text.isin(["+", "-"]).any():
            table.refuse(~text.isin([*SIGNS, ""]), text, "is not +, -, 0 or empty.")
            columns.append([SIGNS[sign or "0"] for sign in text])
        else:
            table.refuse(
                ~text.str.fullmatch(r"([0-9]{1,3}(\.0+)?)?"),
                text,
                "is not a feature value. Write + and -, or whole numbers from 0 up, and leave "
                "unspecified cells empty: -1 means minus in some tables and unspecified in others.",
            )
            columns.append([int(float(value or UNSPECIFIED)) for value in text])
    values = dict(zip(segments, zip(*columns, strict=True), strict=True))
    return Features(names, values, table.source)


def _encoded_to_match(file: File, letters: str) -> File:
    """A table that is not Unicode is read in the old encoding that gives it the words' letters."""
    if file.encoding or not letters or is_readable(file):
        return file
    readings = filter(is_readable, (replace(file, encoding=name) for name in _OLD_ENCODINGS))
    best = max(readings, key=lambda old: len(set(letters) & set(read_text(old))), default=file)
    if best.encoding:
        log.info(f"Read {file.name} as {best.encoding}. If it is not, give --encoding.")
    return best


def _from_fea(path: File) -> Features:
    rows = read_rows(path)
    if len(rows) < 3:
        raise InputError(f"{path.name}: it needs two header lines and a line for each segment.")
    (_, long), (_, short), *body = rows.items()
    names = [name for name in short if name][-(len(long) - 2) :]
    values: dict[str, tuple[int, ...]] = {}
    for n, row in body:
        where = f"{path.name}, row {n}"
        if len(row) != len(names) + 2:
            raise InputError(f"{where}: {len(row)} fields, but the header has {len(names) + 2}.")
        for value in row[2:]:
            if not re.fullmatch(r"-1|\d{1,3}", value):
                raise InputError(f"{where}: '{value}' is not a whole number from -1 to 999.")
        own = tuple(map(int, row[2:]))
        if values.setdefault(row[1], own) != own:
            raise InputError(f"{where}: '{row[1]}' is listed twice, with other features.")
    return Features(names, values, path.name, floor=None)
