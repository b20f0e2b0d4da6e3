"""A user's file, plain or gzipped, read a block at a time."""

import codecs
import gzip
import io
import logging
import re
import unicodedata
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Literal, Self

import chardet

from wugless.data import limits
from wugless.errors import InputError

log = logging.getLogger("wugless.reading")  # what was skipped or assumed; commands print it
COMMENTS = ("#", "```")
_STRESS = re.compile("(?<=[а-яіїєґ])[\u0300\u0301]")
_FIRST_LINES = 50  # to tell a format by
_GZIP_START = b"\x1f\x8b"
_HEAD = 200_000  # bytes to tell an encoding by
_CYRILLIC = {"cp1251": "Windows-1251", "mac-cyrillic": "Mac Cyrillic"}
_PROMISED = {"utf-16", "utf-16-le", "utf-16-be", *_CYRILLIC}  # besides UTF-8
_ASCII = bytes(range(128))
_FEWEST_LETTERS = 20  # a word or two of Hebrew can pass for Russian
_LIKE_1251 = ("kz1048", "ptcp154")  # Kazakh code pages, which have Russian at the same bytes
_UTF8_LETTERS = re.compile(rb"(?:[\xc2-\xdf][\x80-\xbf]){2}")  # in Windows-1251, junk like РїРё


@dataclass(frozen=True)
class File:
    """A path with the way to read it. Every reader takes one in place of a path.

    Parameters
    ----------
    path
        The file.
    encoding
        Needed for anything but Unicode, Windows-1251 and Mac Cyrillic.
    sheet
        The sheet of a workbook. By default, the first visible one that looks like a table.
    columns
        Maps wugless's names to the file's, as in {"lexeme": "verb"}.
    decimal
        The decimal mark, which settles whether 1,234 and 1.234 are thousands or fractions.
    """

    path: str | Path
    encoding: str | None = None
    sheet: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    decimal: Literal["point", "comma"] | None = None

    @classmethod
    def of(cls, source: str | Path | Self) -> Self:
        """A `File` for any way of naming one.

        Parameters
        ----------
        source
            A path, or a `File`, which is returned as it is.
        """
        return source if isinstance(source, cls) else cls(str(source))

    def __fspath__(self) -> str:
        return str(self.path)

    __str__ = __fspath__

    @property
    def name(self) -> str:
        return Path(self).name

    @property
    def suffix(self) -> str:
        """The ending in lower case, less any .gz."""
        return Path(self.name.lower().removesuffix(".gz")).suffix

    def beside(self, path: str | Path) -> Self:
        """A file that goes with this one, and has its encoding and decimal mark.

        Parameters
        ----------
        path
            The other file.
        """
        return type(self)(path, self.encoding, decimal=self.decimal)


type FileSource = str | Path | File


@contextmanager
def opened(source: FileSource) -> Iterator[io.BufferedReader | gzip.GzipFile]:
    """The file's bytes, unpacked. What goes wrong in reading them becomes an `InputError`."""
    try:
        if Path(source).exists() and not Path(source).is_file():
            raise InputError(f"{source} is a folder or a pipe, not a file.")
        with Path(source).open("rb") as file:
            is_packed = file.peek().startswith(_GZIP_START)
            yield gzip.GzipFile(fileobj=file) if is_packed else file
    except EOFError, gzip.BadGzipFile, zlib.error:
        raise InputError(f"{source} is not a whole gzip file; it may have been cut off.") from None
    except OSError as error:
        raise InputError(f"{source}: {error.strerror}.") from None
    except UnicodeError:
        raise InputError(
            f"{source} is not {File.of(source).encoding or 'Unicode'} text. Name its encoding: "
            "--encoding cp1251 for Russian Windows and Excel, cp1252 for Western, cp1250 for "
            "Central European, cp1253 for Greek, mac_roman for old Macs. In Python, pass "
            "wl.data.File(path, encoding=…)."
        ) from None


def blocks(source: FileSource, limit: int | None = None) -> Iterator[str]:
    """The text in blocks of whole lines, each line ending in \\n, up to `limit` bytes in all."""
    file = File.of(source)
    with opened(file) as stream:
        found = "" if file.encoding else _encoding(stream.read(_HEAD))
        stream.seek(0)
        try:
            encoding = codecs.lookup(file.encoding or found).name
            text = io.TextIOWrapper(stream, "utf-8-sig" if encoding == "utf-8" else encoding)
        except LookupError:
            raise InputError(f"Unknown encoding '{file.encoding}'.") from None
        packed = Path(file).stat().st_size
        while block := text.read(limits.MAX_LINE):
            start = block.rfind("\n") + 1
            block += text.readline(limits.MAX_LINE + 1)
            if not block.endswith("\n"):
                block += "\n"
            limits.within(limits.MAX_LINE, len(block) - start - 1, "characters in a line", file)
            size = stream.tell()
            limits.within(limit or size, size, "bytes", file)
            if isinstance(stream, gzip.GzipFile) and size > limits.FREELY_UNPACKED:
                limits.within(limits.MAX_PACKING, size // packed, "times its packed size", file)
            if found in _CYRILLIC and _UTF8_LETTERS.search(block.encode(found)):
                raise InputError(
                    f"{file} seems to mix UTF-8 with {_CYRILLIC[found]}. Save it all in one "
                    "encoding, or name that with --encoding."
                )
            yield block
    if found in _CYRILLIC:
        log.info(f"Read {file.name} as {_CYRILLIC[found]}. If it is not, give --encoding.")


def _encoding(head: bytes) -> str:
    """chardet's answer if the manual promises it, and else UTF-8, which refuses the others.

    chardet must be free to name the others. Offered only the promised ones, it takes Greek,
    Spanish and KOI8-R alike for Windows-1251.
    """
    found = chardet.detect(head, compat_names=False, exclude_encodings=_LIKE_1251)["encoding"]
    too_short = found in _CYRILLIC and len(head.translate(None, _ASCII)) < _FEWEST_LETTERS
    if too_short or found not in _PROMISED:
        return "utf-8"
    return found


def lines(source: FileSource, limit: int | None = None) -> Iterator[str]:
    """Each line in NFC, without its end."""
    for block in blocks(source, limit):
        yield from map(nfc, block[:-1].split("\n"))


def first_lines(source: FileSource) -> list[str]:
    """Enough of them to tell a format by, less blank ones."""
    head = next(blocks(source), "").split("\n")
    return list(map(nfc, islice(filter(str.strip, head), _FIRST_LINES)))


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def fold(form: str) -> str:
    """Lower case, in NFC. Cyrillic loses its stress marks and has ё as е, as in most texts."""
    form = nfc(form).lower().replace("ё", "е")
    return _STRESS.sub("", form) if "\u0301" in form or "\u0300" in form else form
