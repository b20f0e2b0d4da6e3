"""Reading pairs and test words: CSV, and the original learner's ``.in``."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from wugless.data.feature_table import FeatureSource, read_features
from wugless.data.pairs import MAX_PAIRS, Pairs
from wugless.data.plain_text import read_rows
from wugless.data.segments import Features, Word
from wugless.data.spelling import Spelling
from wugless.data.tables import Table, TableSource, read_table
from wugless.data.text_file import File, FileSource
from wugless.data.word_list import word_list
from wugless.errors import InputError

_SECTIONS = ("morphological categories:", "input forms:", "test forms:", "illicit sequences:")


def read_pairs(source: TableSource, *, features: FeatureSource | None = None) -> Pairs:
    """Pairs from a table with the columns `input` and `output`, or from a ``.in`` file.

    Words are IPA, Russian Cyrillic, or the segments of `features`; spaced or not. A ``.in`` file
    takes the ``.fea`` file of the same name if there is one. A + in an output marks its affix.
    """
    table_of = None if features is None else read_features(features)
    if isinstance(source, pd.DataFrame) or File.of(source).suffix != ".in":
        return _pairs(read_table(source), table_of)
    path = File.of(source)
    sections = _sections(path)
    if table_of is None and (fea := Path(path).with_suffix(".fea")).exists():
        table_of = read_features(path.beside(fea))
    pairs = _pairs(_input_forms(sections, path.name), table_of)
    tests = _checked(_test_forms(sections), pairs.spelling, path.name)
    unused = ("The file's illicit sequences are not used.",) * bool(sections.get(_SECTIONS[-1]))
    return replace(pairs, tests=tests, notes=pairs.notes + unused)


def read_words(source: FileSource, spelling: Spelling) -> tuple[str, ...]:
    """Test words: one a line, a table's `input` column, or the test forms of a ``.in`` file."""
    path = File.of(source)
    words = _test_forms(_sections(path)) if path.suffix == ".in" else word_list(path, "input")
    if not words:
        raise InputError(f"{path.name} has no test words.")
    return _checked(words, spelling, path.name)


def _checked(words: dict[int, str], spelling: Spelling, source: str) -> tuple[str, ...]:
    for row, text in words.items():
        try:
            spelling.read(text)
        except InputError as error:
            raise InputError(f"{source}, row {row}: {error}") from None
    return tuple(dict.fromkeys(words.values()))


def _pairs(table: Table, features: Features | None) -> Pairs:
    if len(table.frame) > MAX_PAIRS:
        raise InputError(f"{table.source} is over the limit of {MAX_PAIRS:,} pairs.")
    bases, derived = table.labels("input").tolist(), table.labels("output").tolist()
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
    reading = "Cyrillic is read as Russian. " * (spelling.style == "russian")
    notes = (f"{reading}Features are from {spelling.features.source}.",)
    return Pairs(inputs, outputs, spelling, columns, boundaries, (), table.source, generated, notes)


def _pair(base: str, derived: str, spelling: Spelling) -> tuple[Word, Word, int | None]:
    boundary = None
    if "+" in derived and "+" not in spelling.features.values:
        if derived.count("+") > 1:
            raise InputError(f"'{derived}' has more than one +; mark one affix only.")
        boundary = len(spelling.read(derived.partition("+")[0]))
        derived = derived.replace("+", " " if " " in derived else "")
    source = spelling.read(base)
    return source, spelling.read_output(source, derived), boundary


def _sections(path: File) -> dict[str, dict[int, list[str]]]:
    sections: dict[str, dict[int, list[str]]] = {}
    current: dict[int, list[str]] = {}
    rows = read_rows(path)
    # 'end' closes the file, but is also a word that a list may hold.
    ends = [n for n, row in rows.items() if [field.lower() for field in row] == ["end"]]
    for n, row in rows.items():
        if ends and n >= ends[-1]:
            break
        if row[0].lower() in _SECTIONS:
            current = sections.setdefault(row[0].lower(), {})
        else:
            current[n] = row
    if not sections.get("input forms:"):
        raise InputError(f"{path.name} has no pairs under a line 'Input forms:'.")
    return sections


def _input_forms(sections: dict[str, dict[int, list[str]]], source: str) -> Table:
    for n, row in sections.get("morphological categories:", {}).items():
        if len(names := [name for name in row if name]) > 2:
            raise InputError(f"{source}, row {n}: {len(names)} categories, but a pair has two.")
    rows = {}
    for n, row in sections["input forms:"].items():
        if len(row) < 2:
            raise InputError(f"{source}, row {n}: '{row[0]}' needs a tab and then its output.")
        rows[n] = [*row[:2], "".join(row[2:3]), " ".join(row[3:])]
    names = ["input", "output", "frequency", "notes"]
    return Table(pd.DataFrame(list(rows.values()), list(rows), names, dtype=str), source)


def _test_forms(sections: dict[str, dict[int, list[str]]]) -> dict[int, str]:
    return {n: next(filter(None, row)) for n, row in sections.get("test forms:", {}).items()}
