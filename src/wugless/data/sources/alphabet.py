"""The characters that a list writes, and how often."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from unicodedata import category, name

import numpy as np
from numpy.typing import NDArray

from wugless.data.sources.diacritics import Mark, decomposed, is_sign

_LONG = 10_000  # words; a shorter list may lack an ordinary letter by chance
STRAY = 1e-4  # of the words: as many may have any character, from foreign names and typing errors
_MINOR_SCRIPT = 0.05  # of the letters
_ALPHABETS = ("LATIN", "GREEK", "CYRILLIC")  # other scripts have rare characters of their own
_PHONETIC = {*map(chr, range(0x250, 0x2B0)), *"ŋð"}  # Unicode's IPA Extensions, and two more


@dataclass
class Alphabet:
    """Counts of the characters in a list's `words`, and of the `final` ones among them."""

    words: int = 0
    characters: Counter[str] = field(default_factory=Counter)
    final: Counter[str] = field(default_factory=Counter)

    def add(self, text: str) -> None:
        """Count words that have line ends between them."""
        codes = np.frombuffer(f"{text}\n".encode("utf-32-le", "replace"), np.uint32)
        ends = np.flatnonzero(codes == ord("\n"))
        self.words += len(ends)
        self.characters += _counted(codes)
        self.final += _counted(codes[ends - 1])

    def rate(self, mark: Mark) -> float:
        """How often a word has this mark."""
        return self._marks[mark] / max(self.words, 1)

    def sign_rate(self, sign: str, final: tuple[bool, ...] = (False, True)) -> float:
        """How often a word has this sign, on any letter that is or is not its `final` one."""
        return sum(self.rate(m) for m in self._marks if m.sign == sign and m.final in final)

    def lacks(self, character: str) -> bool:
        """Whether the list's spelling has no such character, apart from marks.

        That is so of a letter of another script, of a phonetic symbol or punctuation that is all
        but absent, and of an ordinary letter that a long list all but lacks.
        """
        letter = decomposed(character)[0]
        if is_sign(letter):
            return False
        stray = self._bare[letter] <= STRAY * self.words
        if _script(letter) not in self._scripts:
            return stray or category(letter) in ("Ll", "Lo")
        if letter in _PHONETIC:
            return stray
        return stray and self.words >= _LONG and _script(letter) in _ALPHABETS

    @cached_property
    def _marks(self) -> Counter[Mark]:
        marks: Counter[Mark] = Counter()
        for character, count in self.characters.items():
            letters = decomposed(character)
            for sign in filter(is_sign, letters):
                marks[Mark(letters[0], sign, final=True)] += self.final[character]
                marks[Mark(letters[0], sign, final=False)] += count - self.final[character]
        return marks

    @cached_property
    def _bare(self) -> Counter[str]:
        letters: Counter[str] = Counter()
        for character, count in self.characters.items():
            for letter in decomposed(character):
                letters[letter] += count
        return letters

    @cached_property
    def _scripts(self) -> set[str]:
        letters: Counter[str] = Counter()
        for character, count in self.characters.items():
            if character.isalpha():
                letters[_script(character)] += count
        return {script for script in letters if letters[script] > _MINOR_SCRIPT * letters.total()}


def _counted(codes: NDArray[np.uint32]) -> Counter[str]:
    counts = np.bincount(codes)
    return Counter({chr(code): int(counts[code]) for code in np.flatnonzero(counts)})


def _script(character: str) -> str:
    """The first word of its name in Unicode: LATIN, CYRILLIC, …"""
    return name(character, "").partition(" ")[0]
