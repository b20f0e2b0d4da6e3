"""The paradigms of common nouns, in five cases and two numbers.

The accusative is no cell: where it is spelt as the nominative or the genitive, it counts as a use
of that form. A genitive plural that the dictionary omits is made by rule, so that nothing here
knows which nouns are said to be defective.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from wugless.data.counts.tally import Paradigm
from wugless.data.tables.text_file import fold

if TYPE_CHECKING:
    from pymorphy3 import MorphAnalyzer

_CASES = {
    "nomn": "nom", "gent": "gen", "gen2": "gen", "datv": "dat", "ablt": "ins", "loct": "loc",
    "loc2": "loc", "accs": "acc",
}  # fmt: skip
CELLS = tuple(f"{c}.{n}" for n in ("sg", "pl") for c in ("nom", "gen", "dat", "ins", "loc"))
_EXCLUDED = {"Name", "Surn", "Patr", "Geox", "Orgn", "Trad", "Abbr", "Fixd"}  # names, indeclinables
_NUMBERS = {"sing": "sg", "plur": "pl"}
_GENDERS = {"masc": "masculine", "femn": "feminine", "neut": "neuter"}
_WORD = re.compile(r"[а-я-]+")


class _Pattern(NamedTuple):
    """One of the dictionary's classes of common nouns, with an entry for each of its forms."""

    endings: list[str]
    cells: list[str | None]
    gender: str
    animacy: str


def candidates(analyzer: MorphAnalyzer) -> Callable[[str], object]:
    """A test that every form of these paradigms passes, and few others."""
    known = analyzer.dictionary.words

    def keep(word: str) -> bool:
        if not _WORD.fullmatch(word):
            return False
        if word in known:
            return True
        stems = {word, word[:-1], word[:-2], word[:-2] + word[-1]}  # of a genitive plural by rule
        if any(f"{stem}ами" in known or f"{stem}ями" in known for stem in stems):
            return True
        return bool(known.similar_keys(word, analyzer.char_substitutes))

    return keep


def genitive_plurals(dative: str) -> set[str]:
    """The rivals for a noun in -а or -я, from its dative plural: мечт, мечет, мечот, мечтей."""
    stem = dative[:-2]
    rivals = {stem, stem + "ей"}
    if stem[-2:-1] not in "аеиоуыэюя":
        rivals |= {stem[:-1] + vowel + stem[-1] for vowel in "ео"}
    if dative.endswith("ям"):
        rivals |= {stem + "ь", stem + "й"}
    return rivals


def paradigms(analyzer: MorphAnalyzer, words: Iterable[str]) -> Iterator[Paradigm]:
    """The nouns of which `words` hold a form. Entries with one lemma are merged."""
    pattern_of = cache(lambda number: _pattern(analyzer, number))

    def readings(word: str) -> Iterator[tuple[str, int, int]]:
        """The stem, class and place of each reading. Only a common noun is given a stem."""
        found = analyzer.dictionary.words.similar_item_values(word, analyzer.char_substitutes)
        for parses in found:
            for number, place in parses:
                pattern = pattern_of(number)
                stem = word[: len(word) - len(pattern.endings[place])] if pattern else ""
                yield stem, number, place

    def is_homograph(form: str, lemma: str, cells: set[str]) -> bool:
        """Whether it has a reading other than this noun in these cells."""
        for stem, number, place in readings(form):
            pattern = pattern_of(number)
            if pattern is None or stem + pattern.endings[0] != lemma:
                return True
            if pattern.cells[place] not in cells:
                return True
        return False

    entries: dict[str, dict[tuple[str, int], _Pattern]] = defaultdict(dict)
    for word in words:
        for stem, number, _ in readings(word):
            pattern = pattern_of(number)
            if pattern:
                entries[stem + pattern.endings[0]][stem, number] = pattern
    for lemma, own in entries.items():
        forms: dict[str, set[str]] = defaultdict(set)
        for (stem, _), entry in own.items():
            for ending, cell in zip(entry.endings, entry.cells, strict=True):
                if cell in CELLS:
                    forms[cell].add(stem + ending)
        if "dat.pl" in forms and "gen.pl" not in forms:
            forms["gen.pl"] = genitive_plurals(min(forms["dat.pl"]))
        uses = _uses(forms)
        homographs = {form for form in uses if is_homograph(form, lemma, uses[form])}
        gender = _agreed({entry.gender for entry in own.values()})
        animacy = _agreed({entry.animacy for entry in own.values()})
        yield Paradigm(lemma, {"gender": gender, "animacy": animacy}, forms, homographs)


def _agreed(values: set[str]) -> str:
    return values.pop() if len(values) == 1 else "both"


def _uses(forms: dict[str, set[str]]) -> dict[str, set[str]]:
    """The cells of each form, with the accusative that a nominative or a genitive stands for."""
    uses = defaultdict(set)
    for cell, spellings in forms.items():
        case, number = cell.split(".")
        for form in spellings:
            uses[form].add(cell)
            if case in ("nom", "gen"):
                uses[form].add(f"acc.{number}")
    return uses


def _pattern(analyzer: MorphAnalyzer, number: int) -> _Pattern | None:
    forms = analyzer.dictionary.build_paradigm_info(number)
    tag = forms[0][1]
    if tag.POS != "NOUN" or tag.grammemes & _EXCLUDED or any(prefix for prefix, _, _ in forms):
        return None
    cells = [
        f"{_CASES[t.case]}.{_NUMBERS.get(t.number, 'pl')}" if t.case in _CASES else None
        for _, t, _ in forms
    ]
    return _Pattern(
        [fold(ending) for _, _, ending in forms],
        cells,
        _GENDERS.get(tag.gender, "other"),
        "animate" if tag.animacy == "anim" else "inanimate",
    )
