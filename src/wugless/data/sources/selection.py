"""Choosing the files, tokens and rows to count, and naming cells."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from wugless.data.tables.table import loosely
from wugless.data.tables.text_file import File, FileSource, nfc
from wugless.errors import InputError

type Files = FileSource | Sequence[FileSource]
type Conditions = str | Sequence[str]

HEADER_LINES = 5  # the first lines of a file, among which a header is sought
_NUMBERS = {"sg": "sg", "du": "du", "pl": "pl", "sing": "sg", "dual": "du", "plur": "pl"}


def files_of(sources: Files) -> list[File]:
    many = [sources] if isinstance(sources, str | Path | File) else sources
    files = [File.of(source) for source in many]
    if not files:
        raise InputError("There is no file to count.")
    if len({Path(file).resolve() for file in files}) < len(files):
        raise InputError("A file is named twice, and would be counted twice.")
    return files


def name_of(files: Sequence[File]) -> str:
    if len(files) == 1:
        return files[0].name
    return f"{files[0].name} and {len(files) - 1} more"


def headers_in(lines: list[str]) -> list[set[str]]:
    """The loosely spelt names that each line would give, were it a table's header."""
    return [{loosely(name.strip(' "')) for name in re.split("[,;\t]", line)} for line in lines]


def listed(names: str | Sequence[str]) -> list[str]:
    """Names, which may come in one string with commas between."""
    many = names.split(",") if isinstance(names, str) else names
    return list(dict.fromkeys(nfc(name).strip() for name in many if name.strip()))


@dataclass(frozen=True)
class Where:
    """The `values` allowed for each feature or column, and `tags` that must all be present.

    'Mood=Ind,Tense=Pres,Fut' allows two tenses, and 'IND,PRS' demands two tags. All is casefolded.
    """

    values: dict[str, set[str]]
    tags: set[str]

    @classmethod
    def parse(cls, conditions: Conditions) -> Self:
        where = cls({}, set())
        for condition in [conditions] if isinstance(conditions, str) else conditions:
            allowed = where.tags
            for item in filter(str.strip, re.split("[,;|]", nfc(condition).casefold())):
                name, equals, value = (part.strip() for part in item.rpartition("="))
                if equals:
                    allowed = where.values.setdefault(name, set())
                allowed.add(value)
        return where


def cell_name(values: Iterable[str]) -> str:
    """gen.pl from Gen and Plur. Person and number are joined, in the place of the person: 1sg."""
    parts = [_NUMBERS.get(value.lower(), value.lower()) for value in values]
    person = next((part for part in parts if part in ("1", "2", "3")), None)
    number = next((part for part in parts if part in _NUMBERS), None)
    if person and number:
        parts[parts.index(person)] += number
        parts.remove(number)
    return ".".join(parts)


def layered_cell_name(features: Sequence[str], values: Sequence[str]) -> str:
    """The same with each layer apart: sg.psor:1pl from Number, Person[psor] and Number[psor]."""
    layers: dict[str, list[str]] = {}
    for feature, value in zip(features, values, strict=True):
        layer = feature.casefold().partition("[")[2].rstrip("]")
        layers.setdefault(layer, []).append(value)
    parts = []
    for layer, own in layers.items():
        prefix = f"{layer}:" if layer else ""
        parts += [prefix + part for part in cell_name(own).split(".")]
    return ".".join(parts)


def features_of(cell: str) -> frozenset[str]:
    """The values in a cell's name: prs, 1 and sg in prs.1sg; psor:1 and psor:pl in psor:1pl."""
    features = set()
    for part in cell.casefold().split("."):
        layer, colon, values = part.rpartition(":")
        features |= {layer + colon + value for value in re.findall(r"\d+|[^\W\d_]+", values)}
    return frozenset(features)


def in_order(cells: Iterable[str]) -> list[str]:
    """Alphabetical, but with singular, dual and plural apart: 1sg, 2sg, 3sg, 1pl, …"""

    def key(cell: str) -> tuple[int, str]:
        ranks = [k for k, number in enumerate(("sg", "du", "pl")) if number in features_of(cell)]
        return max(ranks, default=0), cell

    return sorted(cells, key=key)
