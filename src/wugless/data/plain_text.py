"""The text of other programs' files: the Minimal Generalization Learner's, OTSoft's, Praat's."""

import unicodedata
from pathlib import Path

from wugless.errors import InputError


def read_text(path: str | Path, encoding: str = "utf-8") -> str:
    """The file in NFC, with plain line ends and without a byte-order mark."""
    try:
        text = Path(path).read_text(encoding=encoding)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    except LookupError:
        raise InputError(f"Unknown encoding '{encoding}'.") from None
    except UnicodeError:
        raise InputError(
            f"{path} is not {encoding} text. Name its encoding with --encoding: mac_roman for "
            "the original learner's files, utf-16 for Praat's, cp1252 for OTSoft's."
        ) from None
    return unicodedata.normalize("NFC", text.removeprefix("\ufeff"))


def read_rows(path: str | Path, encoding: str = "utf-8") -> dict[int, list[str]]:
    """The stripped, tab-separated fields of each line that has any, by line number."""
    lines = enumerate(read_text(path, encoding).split("\n"), 1)
    return {n: [field.strip() for field in line.split("\t")] for n, line in lines if line.strip()}


def trimmed(fields: list[str]) -> list[str]:
    """A row without the empty fields that spreadsheets add at its end."""
    return fields[: max((i + 1 for i, field in enumerate(fields) if field), default=0)]
