"""Telling what a file holds."""

import re
from enum import StrEnum
from pathlib import Path

from wugless.data.sources import conllu, frequency_list, ngrams, paralex_package
from wugless.data.sources.selection import HEADER_LINES, Files, files_of, headers_in
from wugless.data.tables.rows import WORKBOOKS
from wugless.data.tables.text_file import File, first_lines

_NGRAM_LINES = 3  # that must all look like Google's


class Kind(StrEnum):
    """What a file holds, as messages call it."""

    TREEBANK = "a treebank"
    NGRAMS = "Google Books Ngrams"
    LIST = "a frequency list"
    PARALEX = "a Paralex data set"
    TABLE = "a table"


def expanded(sources: Files) -> list[File]:
    """The files named, with the treebanks in a folder in place of it."""
    files = []
    for file in files_of(sources):
        inside = map(file.beside, sorted(Path(file).glob("*")))
        files += [f for f in inside if f.suffix in conllu.SUFFIXES] or [file]
    return files_of(files)


def kind_of(file: File) -> Kind:
    """What a file holds, by its ending or else its first lines."""
    if Path(file).is_dir() or file.suffix == ".json":
        return Kind.PARALEX
    if file.suffix in WORKBOOKS:
        return Kind.TABLE
    head = first_lines(file)
    if file.suffix in conllu.SUFFIXES or conllu.is_treebank(head):
        return Kind.TREEBANK
    if head and all(re.fullmatch(ngrams.LINE, line.rstrip()) for line in head[:_NGRAM_LINES]):
        return Kind.NGRAMS
    headers = headers_in(head)
    if any(names >= paralex_package.FORM_COLUMNS for names in headers):
        return Kind.PARALEX
    top = "\n".join(head[:HEADER_LINES])
    if "lexeme" in file.columns or re.search(r"\blexeme\b", top, re.IGNORECASE):
        return Kind.TABLE
    if frequency_list.Layout.of(head) or (head and "ngram" in headers[0]):
        return Kind.LIST
    return Kind.TABLE
