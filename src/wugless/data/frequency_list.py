"""Word frequency lists: a form and its count on each line, in either order."""

import unicodedata
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from wugless.data.limits import MAX_COUNT
from wugless.data.text_file import lines
from wugless.errors import InputError


@dataclass(frozen=True)
class FrequencyList:
    """Tokens by folded form, and the least count on any line."""

    tokens: Counter[str]
    floor: int


def read_frequency_list(path: str | Path, fold: Callable[[str], str]) -> FrequencyList:
    """Add up the lines whose forms are the same after `fold`."""
    tokens: Counter[str] = Counter()
    floor = MAX_COUNT
    at = _count_position(path)
    with closing(lines(path)) as file:
        for row, line in enumerate(file, 1):
            if not (fields := line.split()):
                continue
            text = fields.pop(at)
            if not text.isdecimal() or len(text) > 12:
                raise InputError(f"{path}, row {row}: '{text}' is not a whole number of tokens.")
            tokens[fold(unicodedata.normalize("NFC", " ".join(fields)))] += (count := int(text))
            floor = min(floor, count)
    return FrequencyList(tokens, max(floor, 1))


def _count_position(path: str | Path) -> int:
    """0 or −1, from the first line that has a number at one end only (a form may be a numeral)."""
    with closing(lines(path)) as file:
        for fields in map(str.split, file):
            if len(fields) > 1 and fields[0].isdecimal() != fields[-1].isdecimal():
                return 0 if fields[0].isdecimal() else -1
    raise InputError(f"{path}: no line holds a word and its count, apart by a space or a tab.")
