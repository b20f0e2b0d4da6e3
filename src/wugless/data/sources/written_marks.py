"""Which of a lexicon's marks a list writes.

Dictionaries mark length, stress or tone where texts do not. One sign may be written in some places
only: Italian texts have the grave of *cantò* but not of *càntano*, and Croatian ones the acute of
*ć* but not of *rúka*. So each letter is judged apart, and so is the end of the word.
"""

from collections import defaultdict
from collections.abc import Mapping
from statistics import mean, median

from wugless.data.sources.alphabet import STRAY, Alphabet
from wugless.data.sources.diacritics import VARIANT_SIGNS, Mark, marks_of

_SHORT = 1_000  # words; a shorter list shows which signs it writes, but not on which letters
_COMMON = 0.005  # of the list's words
_ENOUGH = 10  # forms, to tell that a list writes something only some of the time
_USUALLY = 0.8
_MOSTLY = 0.5
_SELDOM = 0.1


class WrittenMarks:
    """The evidence of a whole list, and of the words that differ from a form only in marks.

    Parameters
    ----------
    forms
        The lexicon's forms, by their bare spelling.
    words
        The tokens of the list's words, by their bare spelling.
    alphabet
        The characters of the whole list.
    signs
        The signs that occur anywhere in the lexicon.
    """

    def __init__(
        self,
        forms: Mapping[str, set[str]],
        words: Mapping[str, Mapping[str, int]],
        alphabet: Alphabet,
        signs: set[str],
    ) -> None:
        self.alphabet = alphabet
        self.signs = signs
        # For each mark, and each form that needs it, the share of the form's tokens that have it.
        self.shares: dict[Mark, dict[str, float]] = defaultdict(dict)
        for spelling, listed in words.items():
            if spelling not in forms[spelling]:
                for mark, share in _shares(forms[spelling], listed).items():
                    self.shares[mark][min(forms[spelling])] = share

    def ignored(self, mark: Mark) -> bool:
        """Whether spellings that differ in this mark are to be taken as one."""
        if mark.sign in VARIANT_SIGNS:
            return self._interchanged(mark.sign)
        return mark.sign in self.signs and not self._written(mark)

    def sometimes_written(self) -> dict[str, list[str]]:
        """The signs that the list often leaves out, with the forms in which it does so.

        The end of a word is no evidence: *canto* is no careless spelling of *cantó*.
        """
        kept = {mark.sign for mark in self.shares if not self.ignored(mark)}
        found = {}
        for sign in sorted(kept.difference(VARIANT_SIGNS)):
            shares: dict[str, float] = {}
            for mark, own in self.shares.items():
                if mark.sign == sign and not mark.final and not self.ignored(mark):
                    shares |= own
            if len(shares) >= _ENOUGH and median(shares.values()) < _USUALLY:
                found[sign] = [form for form in shares if shares[form] < _USUALLY]
        return found

    def _written(self, mark: Mark) -> bool:
        if self.alphabet.words < _SHORT:
            return self.alphabet.sign_rate(mark.sign) > 0
        if self.alphabet.rate(mark) >= _COMMON:
            return True
        if mark.final and self._written_finally(mark):
            return True
        shares = list(self.shares.get(mark, {}).values())
        shares = shares or self._shares_of(mark.sign, (mark.final,))
        if len(shares) >= _ENOUGH:
            return mean(shares) >= _SELDOM
        if shares:
            return mean(shares) >= _MOSTLY
        return self.alphabet.sign_rate(mark.sign, (mark.final,)) >= _COMMON

    def _written_finally(self, mark: Mark) -> bool:
        """Without its last mark a word is often another, and a commoner one: fluí and flui."""
        if self.alphabet.rate(mark._replace(final=False)) >= _COMMON:
            return True
        return self.alphabet.sign_rate(mark.sign) >= _COMMON and self.alphabet.rate(mark) > STRAY

    def _interchanged(self, sign: str) -> bool:
        """Whether one side never writes this letter, or the list mixes it with its variant."""
        if sign not in self.signs or self.alphabet.sign_rate(sign) == 0:
            return True
        shares = self._shares_of(sign, (False, True))
        if self.alphabet.sign_rate(sign) < _COMMON and shares and mean(shares) < _MOSTLY:
            return True
        mixed = [share for share in shares if share < _USUALLY]
        return len(mixed) >= max(_ENOUGH, _SELDOM * len(shares))

    def _shares_of(self, sign: str, final: tuple[bool, ...]) -> list[float]:
        marks = [mark for mark in self.shares if mark.sign == sign and mark.final in final]
        return [share for mark in marks for share in self.shares[mark].values()]


def _shares(forms: set[str], listed: Mapping[str, int]) -> dict[Mark, float]:
    """For each mark that all these forms need, the share of their tokens that have it.

    A listed word with an accent that none of them has is another word: suggéré is not suggère.
    """
    marks = {word: marks_of(word) for word in forms.union(listed)}
    needed = set.intersection(*(marks[form] for form in forms))
    possible = set.union(*(marks[form] for form in forms))
    own = [w for w in listed if all(m.sign in VARIANT_SIGNS for _, m in marks[w] - possible)]
    total = sum(listed[word] for word in own)
    if total == 0:
        return {}
    return {
        mark: sum(listed[word] for word in own if (position, mark) in marks[word]) / total
        for position, mark in needed
    }
