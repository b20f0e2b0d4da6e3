"""Finding the tables of a Paralex data set."""

import json
import re
from dataclasses import replace
from pathlib import Path

from wugless.data.sources.selection import HEADER_LINES, headers_in
from wugless.data.tables.plain_text import read_text
from wugless.data.tables.table import Table, read_table
from wugless.data.tables.text_file import File, first_lines
from wugless.errors import InputError

FORM_COLUMNS = {"form_id", "lexeme", "cell"}
_COLUMNS = {"forms": FORM_COLUMNS, "frequencies": {"freq_id"}, "lexemes": {"lexeme_id"}}
_DELIMITED = (".csv", ".tsv")

type Tables = dict[str, list[Table]]  # forms, frequencies and lexemes, each in its parts


def read_tables(file: File) -> Tables:
    """From a folder, a package.json or a table of forms.

    A table is known by its name in the standard, or else by its columns.
    """
    path = Path(file)
    if path.is_dir():
        path = _main_file(file)
    paths = _in_package(file, path) if path.suffix.lower() == ".json" else _beside(path)
    tables = {"forms": [read_table(replace(file, path=part)) for part in paths.pop("forms")]}
    for name, parts in paths.items():
        tables[name] = [read_table(file.beside(part)) for part in parts]
    return tables


def _main_file(folder: File) -> Path:
    inside = sorted(Path(folder).iterdir())
    found = (
        [path for path in inside if path.match("*package.json")]
        or [path for path in inside if path.match("*forms.csv*")]
        or [path for path in inside if _has(folder.beside(path), FORM_COLUMNS)]
    )
    if len(found) != 1:
        raise InputError(
            f"{folder} is a folder, but not of CoNLL-U files or of one Paralex data set."
        )
    return found[0]


def _beside(forms: Path) -> dict[str, list[Path]]:
    """x_frequencies.csv and x_lexemes.csv go with x_forms.csv, and with x_paradigms.csv."""
    own_name = "forms" if "forms" in forms.name else r"[^\W_]+(?=\.[ct]sv)"
    paths = {"forms": [forms]}
    for name in ("frequencies", "lexemes"):
        path = forms.with_name(re.sub(own_name, name, forms.name))
        if path != forms and path.exists():
            paths[name] = [path]
    return paths


def _in_package(file: File, package: Path) -> dict[str, list[Path]]:
    resources = _resources(package)
    paths = {}
    for name, columns in _COLUMNS.items():
        if name in resources:
            paths[name] = resources[name]
            continue
        alike = [own for own in resources.values() if _has(file.beside(own[0]), columns)]
        if alike:
            paths[name] = [part for own in alike for part in own]
    if "forms" not in paths:
        raise InputError(
            f"{package} has no table of forms: none is called so, and none has the columns "
            "form_id, lexeme and cell."
        )
    return paths


def _resources(package: Path) -> dict[str, list[Path]]:
    """The files of each resource that has any."""
    text = read_text(package)
    resources = {}
    try:
        for resource in json.loads(text)["resources"]:
            named = resource.get("path", [])
            parts = [named] if isinstance(named, str) else list(named)
            parts += resource.get("extrapaths", [])
            if parts:
                resources[resource["name"]] = [package.parent / part for part in parts]
    except ValueError, KeyError, TypeError, AttributeError, RecursionError:
        raise InputError(f"{package} is not a Paralex package with a table of forms.") from None
    return resources


def _has(file: File, columns: set[str]) -> bool:
    if file.suffix not in _DELIMITED or not Path(file).is_file():
        return False
    return any(columns <= names for names in headers_in(first_lines(file)[:HEADER_LINES]))
