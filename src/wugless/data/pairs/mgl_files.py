"""The files of the original Minimal Generalization Learner: ``.in``, and ``.ill`` beside it."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from wugless.data.tables.plain_text import read_rows, trimmed, unicode_first
from wugless.data.tables.table import Table
from wugless.data.tables.text_file import File
from wugless.errors import InputError

_CATEGORIES = "morphological categories:"
_INPUTS = "input forms:"
_TESTS = "test forms:"
_ILLICIT = "illicit sequences:"
_SAVED_AS_CSV = re.compile(f"{_INPUTS}([,;])+", re.IGNORECASE)

type Section = dict[int, list[str]]


class LearnerFile(NamedTuple):
    """The pairs, the test forms, and the sequences that the language does not allow."""

    table: Table
    tests: list[str]
    illicit: list[str]


def read_learner_file(file: File) -> LearnerFile:
    """A ``.in`` file, with any further illicit sequences from the ``.ill`` file of its name."""
    sections = _sections(file)
    for n, row in sections.get(_CATEGORIES, {}).items():
        names = [name for name in row if name]
        if len(names) > 2:
            raise InputError(f"{file.name}, row {n}: {len(names)} categories, but a pair has two.")
    table = _input_forms(sections.get(_INPUTS, {}), file.name)
    illicit = _entries(sections, _ILLICIT)
    beside = Path(file).with_suffix(".ill")
    if beside.exists():
        illicit += _entries(_sections(file.beside(beside)), _ILLICIT)
    return LearnerFile(table, _entries(sections, _TESTS), illicit)


def _rows(file: File) -> Section:
    """The fields between tabs, or between commas if a spreadsheet has saved the file so."""
    rows = read_rows(unicode_first(file))
    for row in rows.values():
        heading = _SAVED_AS_CSV.fullmatch(row[0])
        if heading:
            lines = {n: next(csv.reader(row[:1], delimiter=heading[1])) for n, row in rows.items()}
            return {n: trimmed(fields) for n, fields in lines.items() if any(fields)}
    return rows


def _sections(file: File) -> dict[str, Section]:
    sections: dict[str, Section] = {}
    current: Section = {}
    rows = _rows(file)
    # 'end' closes the file, but is also a word that a list may hold.
    ends = [n for n, row in rows.items() if [field.lower() for field in row] == ["end"]]
    for n, row in rows.items():
        if ends and n >= ends[-1]:
            break
        if row[0].lower() in (_CATEGORIES, _INPUTS, _TESTS, _ILLICIT):
            current = sections.setdefault(row[0].lower(), {})
        else:
            current[n] = row
    return sections


def _input_forms(section: Section, source: str) -> Table:
    if not section:
        raise InputError(f"{source} has no pairs under a line 'Input forms:'.")
    rows = []
    for n, row in section.items():
        if len(row) < 2:
            raise InputError(f"{source}, row {n}: '{row[0]}' needs a tab and then its output.")
        rows.append([*row[:2], "".join(row[2:3]), " ".join(row[3:])])
    names = ["input", "output", "frequency", "notes"]
    return Table(pd.DataFrame(rows, list(section), names, dtype=str), source)


def _entries(sections: dict[str, Section], heading: str) -> list[str]:
    return [next(filter(None, row)) for row in sections.get(heading, {}).values()]
