"""CoNLL-U and CoNLL-U Plus: universaldependencies.org/format.html and /ext-format.html."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from operator import itemgetter

from wugless.data.tables.text_file import COMMENTS, File, blocks, first_lines
from wugless.errors import InputError

SUFFIXES = (".conllu", ".conll", ".conllup", ".cupt")
FIELD = r"[^\t\n]*+"
_STANDARD = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_DECLARATION = re.compile(r"#\s*global\.columns\s*=(.*)")
_ANY_ID = "[0-9][0-9.-]*+"
_NO_TOKEN = r"#|```|[ \t]*+\n|\Z"
_WORD_ID = "[0-9]++"  # 1-2 is a multiword token, and 1.1 an empty node


def is_treebank(head: list[str]) -> bool:
    """Whether a file with these first lines declares its columns, or starts with a token."""
    first = next((line for line in head if not line.startswith(COMMENTS)), "")
    token = re.fullmatch(_line(_STANDARD, {"ID": _ANY_ID}), first)
    if token and first.startswith("1") and not first[-1].isdigit():
        return True
    return _columns(head) is not _STANDARD


def words(file: File, fields: Mapping[str, str]) -> Iterator[Counter[tuple[str, ...]]]:
    """Count words by some of their fields, a part of the file at a time.

    Parameters
    ----------
    file
        The treebank.
    fields
        The names of the columns, each with a pattern that a word must match there to be counted.
    """
    columns = _columns(first_lines(file))
    for name in fields:
        if name not in columns:
            raise InputError(f"{file.name} has no column {name}, only {', '.join(columns)}.")
    last = max(columns.index(name) for name in ("ID", *fields) if name in columns)
    patterns = {"ID": _WORD_ID} | {name: f"({pattern})" for name, pattern in fields.items()}
    start = r"\n" if columns[0] == "ID" else rf"\n(?!{_NO_TOKEN})"
    word = re.compile(rf"{start}{_line(columns[: last + 1], patterns)}(?=[\t\n])")
    in_file = [name for name in columns if name in fields]
    order = [in_file.index(name) for name in fields]
    for block in _checked(file, columns):
        found = word.findall(block)
        if len(fields) == 1:
            yield Counter(zip(found))
        else:
            yield Counter(map(itemgetter(*order), found))


def _columns(head: list[str]) -> tuple[str, ...]:
    for line in head:
        declaration = _DECLARATION.match(line)
        if declaration:
            return tuple(dict.fromkeys(declaration[1].upper().split()))
    return _STANDARD


def _line(columns: tuple[str, ...], patterns: Mapping[str, str]) -> str:
    return r"\t".join(patterns.get(name, FIELD) for name in columns)


def _checked(file: File, columns: tuple[str, ...]) -> Iterator[str]:
    """Blocks that start with a line end, and have only comments, blank lines and whole tokens."""
    malformed = re.compile(rf"\n(?!{_line(columns, {'ID': _ANY_ID})}\s*?\n|{_NO_TOKEN})")
    row = 0
    for text in blocks(file):
        block = "\n" + text
        bad = malformed.search(block)
        if bad:
            row += block.count("\n", 0, bad.end())
            raise InputError(
                f"{file.name}, row {row}: a line of CoNLL-U has {len(columns)} fields, with tabs "
                f"between: {', '.join(columns)}."
            )
        row += text.count("\n")
        yield block
