"""Words as bare letters with marks on them.

Letters that editions interchange count as marked too: v is a kind of u, and ß a kind of ss.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple
from unicodedata import name, normalize

from wugless.data.tables.text_file import fold

# A sign from Unicode's private area stands for the difference.
_LETTER_VARIANTS = {
    "v": "u\ue000",
    "j": "i\ue001",
    "æ": "a\ue002e",
    "œ": "o\ue003e",
    "ß": "s\ue004s",
}
VARIANT_SIGNS = {spelt[1]: letter for letter, spelt in _LETTER_VARIANTS.items()}
_WHOLE_LETTERS = "йїў"  # Unicode takes them apart, but no spelling does
# Accents and the like, Hebrew points, Arabic vowel signs, and the signs above.
_SIGNS = "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u0655\u0670\ue000-\ue004]"
_SIGN = re.compile(_SIGNS)
_MARKED_LETTER = re.compile(f"(.)({_SIGNS}++)")
_SAME = {"ș": "ş", "ț": "ţ", "’": "'", "ʼ": "'", "i\u0307": "i"}  # the last is İ in lower case
_FINAL_SIGMA = re.compile(r"σ\b")


class Mark(NamedTuple):
    """A sign on a letter, which may be the `final` one of its word."""

    letter: str
    sign: str
    final: bool


def standard(words: list[str]) -> str:
    """The words, folded, on a line each, with one choice where only keyboards differ."""
    text = "\n".join(words)
    if text.split() != words:
        text = "\n".join([" ".join(word.split()) for word in words])
    text = fold(text)
    for character, same in _SAME.items():
        text = text.replace(character, same)
    return _FINAL_SIGMA.sub("ς", text)


def decomposed(text: str) -> str:
    """Each letter followed by its signs."""
    text = normalize("NFD", text)
    for letter in _WHOLE_LETTERS:
        text = text.replace(normalize("NFD", letter), letter)
    for letter, spelt in _LETTER_VARIANTS.items():
        text = text.replace(letter, spelt)
    return text


def is_sign(character: str) -> bool:
    return _SIGN.match(character) is not None


def bare(words: list[str]) -> list[str]:
    """The words without any marks: uita for vītā."""
    if not words:
        return []
    return _SIGN.sub("", decomposed("\n".join(words))).split("\n")


def marks_of(word: str) -> set[tuple[int, Mark]]:
    """The word's marks, each with the position of its letter in the bare word."""
    text = decomposed(word)
    marks = set()
    signs_before = 0
    for found in _MARKED_LETTER.finditer(text):
        final = found.end() == len(text)
        for sign in found[2]:
            marks.add((found.start() - signs_before, Mark(found[1], sign, final)))
        signs_before += len(found[2])
    return marks


def without(words: list[str], ignored: Callable[[Mark], bool]) -> list[str]:
    """The words without the `ignored` marks."""
    if not words:
        return []
    text = decomposed("\n".join(words)) + "\n"

    @cache
    def kept(letter: str, signs: str, final: bool) -> str:
        return letter + "".join(sign for sign in signs if not ignored(Mark(letter, sign, final)))

    shorn = _MARKED_LETTER.sub(lambda at: kept(at[1], at[2], text[at.end()] == "\n"), text)
    for letter, spelt in _LETTER_VARIANTS.items():
        shorn = shorn.replace(spelt, letter)
    return normalize("NFC", shorn[:-1]).split("\n")


def sign_name(sign: str) -> str:
    """'the macron', or 'v against u'."""
    if sign in VARIANT_SIGNS:
        letter = VARIANT_SIGNS[sign]
        return f"{letter} against {bare([letter])[0]}"
    return "the " + name(sign, "mark").lower().removeprefix("combining ")
