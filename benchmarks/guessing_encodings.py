"""How often a table is read rightly, refused or misread when its encoding is not named.

The words are those of the translated messages in /usr/share/locale, so this needs Linux.
"""

import gettext
import random
import re
import tempfile
from collections import Counter
from pathlib import Path

import pandas as pd

import wugless as wl
from wugless.data.tables.plain_text import read_text

ENCODINGS = {
    "ru": [
        "utf-8",
        "utf-16",
        "utf-16-le",
        "cp1251",
        "koi8-r",
        "cp866",
        "mac_cyrillic",
        "iso8859-5",
    ],
    "uk": ["cp1251", "koi8-u"],
    "bg": ["cp1251"],
    "el": ["cp1253"],
    "he": ["cp1255"],
    "es": ["utf-8", "utf-16-be", "cp1252"],
    "fr": ["cp1252", "mac_roman"],
    "pl": ["cp1250"],
    "cs": ["cp1250"],
    "tr": ["cp1254"],
    "ja": ["shift_jis"],
    "zh_CN": ["gbk"],
}
PROMISED = ("utf-", "cp1251", "mac_cyrillic")
SIZES = (1, 3, 10, 30, 300)  # words in a table
TABLES = 40  # of each size


def words_of(language: str, encoding: str) -> list[str]:
    """Those that the encoding can hold, and that ASCII cannot."""
    words = set()
    for path in Path("/usr/share/locale", language).glob("LC_MESSAGES/*.mo"):
        with path.open("rb") as file:
            charset = gettext.GNUTranslations(file).charset() or "utf-8"
        words |= set(re.findall(r"[^\W\d_]{3,}", path.read_text(charset, "replace").lower()))
    held = (word for word in words if word.encode(encoding, "ignore").decode(encoding) == word)
    return sorted(word for word in held if not word.isascii())


def outcome(text: str, encoding: str, path: Path) -> str:
    path.write_text(text, encoding)
    try:
        found = read_text(path)
    except wl.InputError:
        return "refused"
    return "right" if found == text else "misread"


def main() -> None:
    rng = random.Random(1)
    tally: Counter[tuple[str, int, str]] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for language, encodings in ENCODINGS.items():
            for encoding in encodings:
                words = words_of(language, encoding)
                kind = encoding if encoding.startswith(PROMISED) else "any other"
                for size in SIZES * TABLES:
                    rows = (f"{word};{rng.randrange(999)}\n" for word in rng.sample(words, size))
                    text = "lexeme;count\n" + "".join(rows)
                    tally[kind, size, outcome(text, encoding, Path(folder, "t.csv"))] += 1
    print(pd.Series(tally).unstack(fill_value=0).rename_axis(["encoding", "words"]))


if __name__ == "__main__":
    main()
