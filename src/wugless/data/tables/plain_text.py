"""The text of other programs' files: the Minimal Generalization Learner's, OTSoft's, Praat's."""

from dataclasses import replace

from wugless.data.tables.text_file import File, FileSource, blocks, nfc
from wugless.errors import InputError

MAX_BYTES = 50_000_000


def read_text(source: FileSource) -> str:
    """The file in NFC, with plain line ends and without a byte-order mark."""
    return nfc("".join(blocks(source, MAX_BYTES)))


def is_readable(file: File) -> bool:
    """Whether it is text in its encoding."""
    try:
        read_text(file)
    except InputError:
        return False
    return True


def unicode_first(file: File) -> File:
    """The file as UTF-8 if it is that: of files that go together, only some may need --encoding."""
    as_unicode = replace(file, encoding="utf-8")
    if file.encoding and not file.encoding.lower().startswith("utf") and is_readable(as_unicode):
        return as_unicode
    return file


def read_rows(source: FileSource) -> dict[int, list[str]]:
    """The stripped, tab-separated fields of each line that has any, by line number."""
    lines = enumerate(read_text(source).split("\n"), 1)
    return {n: trimmed([f.strip() for f in line.split("\t")]) for n, line in lines if line.strip()}


def trimmed(fields: list[str]) -> list[str]:
    """A row without the empty fields that spreadsheets add at its end."""
    end = len(fields)
    while end and not fields[end - 1]:
        end -= 1
    return fields[:end]
