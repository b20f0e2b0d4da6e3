"""Reading pairs and test words: CSV, and the original learner's ``.in``."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from wugless.data.pairs.mgl_files import read_learner_file
from wugless.data.pairs.pairs import MAX_PAIRS, Pairs
from wugless.data.phonology.feature_table import FeatureSource, read_features
from wugless.data.phonology.segments import Word
from wugless.data.phonology.spelling import Spelling
from wugless.data.tables.table import Table, TableSource, read_table
from wugless.data.tables.text_file import File, FileSource
from wugless.data.tables.word_list import word_list
from wugless.errors import InputError


def read_pairs(source: TableSource, *, features: FeatureSource | None = None) -> Pairs:
    """Read pairs of related words.

    Words are IPA, Russian Cyrillic, or the segments of `features`, with or without spaces between
    their segments. A + in an output marks where its affix joins.

    Parameters
    ----------
    source
        A file or DataFrame with the columns `input` and `output`. Or a ``.in`` file of the original
        Minimal Generalization Learner, which takes the ``.fea`` and ``.ill`` files of its name.
    features
        A feature table, or anything that `read_features` reads. Without one, Cyrillic is taken as
        Russian and anything else as IPA.
    """
    if isinstance(source, pd.DataFrame) or File.of(source).suffix != ".in":
        return _pairs(read_table(source), features)
    file = File.of(source)
    table, tests, illicit = read_learner_file(file)
    beside = Path(file).with_suffix(".fea")
    if features is None and beside.exists():
        features = file.beside(beside)
    pairs = _with_tests(_pairs(table, features), tests)
    sequences = pairs.spelling.read_each(illicit, "is not used as an illicit sequence")
    return replace(pairs, illicit=tuple(sequences.values()))


def as_pairs(source: Pairs | TableSource) -> Pairs:
    """The pairs themselves, or those in a file or a DataFrame."""
    return source if isinstance(source, Pairs) else read_pairs(source)


def read_words(source: FileSource, spelling: Spelling) -> tuple[str, ...]:
    """Read the words on which to test a grammar.

    Parameters
    ----------
    source
        A file with one word a line, a table with a column `input`, or a ``.in`` file.
    spelling
        That of the pairs which the grammar learns, as in ``pairs.spelling``.

    Returns
    -------
    tuple of str
        The distinct words as written. One that cannot be read is named in a warning and left out.
    """
    return tuple(spelling.read_tests(_test_words(source)))


def with_test_words(pairs: Pairs, source: FileSource) -> Pairs:
    """The pairs with the words that `read_words` reads, in place of their own test words."""
    return _with_tests(pairs, _test_words(source))


def _test_words(source: FileSource) -> list[str]:
    file = File.of(source)
    if file.suffix == ".in":
        words = read_learner_file(file).tests
    else:
        words = list(word_list(file, "input").values())
    if not words:
        raise InputError(f"{file.name} has no test words.")
    return words


def _with_tests(pairs: Pairs, words: list[str]) -> Pairs:
    readable = pairs.spelling.read_tests(words)
    unreadable = tuple(word for word in dict.fromkeys(words) if word not in readable)
    return replace(pairs, tests=tuple(readable), unreadable=unreadable)


def _pairs(table: Table, features: FeatureSource | None) -> Pairs:
    if len(table.frame) > MAX_PAIRS:
        raise InputError(f"{table.source} is over the limit of {MAX_PAIRS:,} pairs.")
    bases = table.labels("input").tolist()
    derived = table.labels("output").tolist()
    if features is not None:
        features = read_features(features, letters="".join(bases + derived))
    spelling = Spelling.of(bases + derived, features)
    rows = []
    for row, base, text in zip(table.frame.index, bases, derived, strict=True):
        try:
            rows.append(_pair(base, text, spelling))
        except InputError as error:
            raise table.error(row, str(error)) from None
    inputs, outputs, boundaries = zip(*rows, strict=True)
    columns = {str(name).casefold(): text.tolist() for name, text in table.frame.items()}
    generated = "yes" in columns.get("generated", ())
    note = f"Features are from {spelling.features.source}."
    if spelling.style == "russian":
        note = f"Cyrillic is read as Russian. {note}"
    pairs = Pairs(inputs, outputs, spelling, columns, boundaries, source=table.source)
    return replace(pairs, simulated=generated, notes=(note,))


def _pair(base: str, derived: str, spelling: Spelling) -> tuple[Word, Word, int | None]:
    boundary = None
    if "+" in derived and "+" not in spelling.features.values:
        if derived.count("+") > 1:
            raise InputError(f"'{derived}' has more than one +; mark one affix only.")
        boundary = len(spelling.read(derived.partition("+")[0]))
        derived = derived.replace("+", " " if " " in derived else "")
    source = spelling.read(base)
    return source, spelling.read_output(source, derived), boundary
