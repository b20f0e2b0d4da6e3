"""Telling what a file holds."""

import re
from pathlib import Path

from wugless.data.sources import conllu, frequency_list, ngrams, paralex_package
from wugless.data.sources.selection import Files, files_of, headers_in
from wugless.data.tables.rows import WORKBOOKS
from wugless.data.tables.text_file import File, first_lines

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


def kind_of(file: File) -> str:
    """What a file holds, by its ending or else its first lines."""
    if Path(file).is_dir() or file.suffix == ".json":
        return PARALEX
    if file.suffix in WORKBOOKS:
        return TABLE
    head = first_lines(file)
    if file.suffix in conllu.SUFFIXES or conllu.is_treebank(head):
        return TREEBANK
    if head and all(re.fullmatch(ngrams.LINE, line.rstrip()) for line in head[:3]):
        return NGRAMS
    headers = headers_in(head)
    if any(names >= paralex_package.FORM_COLUMNS for names in headers):
        return PARALEX
    if "lexeme" in file.columns or re.search(r"\blexeme\b", "\n".join(head[:5]), re.IGNORECASE):
        return TABLE
    if frequency_list.Layout.of(head) or (head and "ngram" in headers[0]):
        return LIST
    return TABLE
