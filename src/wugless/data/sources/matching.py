"""Finding forms in a list that may spell them differently.

A difference of spelling must never look like a form that is not used. Where the two spellings can
be brought together, they are. A form that the list could not hold has an unknown count, and where
there is doubt, the files are refused.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cache
from typing import Literal

from wugless.data.counts.frequencies import UNKNOWN
from wugless.data.russian import old_spelling
from wugless.data.sources import diacritics
from wugless.data.sources.diacritics import Mark, bare, marks_of, sign_name
from wugless.data.sources.notes import examples, number_of
from wugless.data.sources.word_counts import Chooser, Corpus, WordCounts, add_tokens
from wugless.data.sources.written_marks import WrittenMarks
from wugless.data.tables.text_file import log
from wugless.errors import InputError, unknown

type Spelling = Literal["exact", "loose"]

_MOST_FOREIGN = 0.1  # of the forms
_MOST_NEAR = 0.2  # of the forms that are listed in some spelling
_MOST_NEW = 0.02  # of the same, if the lexicon has that diacritic nowhere
_FEW = 3  # forms
_MANY = 50  # forms
_CHOICE = (
    "Give --spelling loose to ignore all diacritics, or --spelling exact if they make other words."
)


def check_spelling(spelling: Spelling | None) -> None:
    if spelling not in (None, "exact", "loose"):
        raise unknown("spelling", spelling, ["exact", "loose"])


def match(
    forms: Collection[str], lexicon: Collection[str], corpus: Corpus, spelling: Spelling | None
) -> tuple[dict[str, str], WordCounts]:
    """Count forms in a corpus.

    Parameters
    ----------
    forms
        The forms to count, as they are written.
    lexicon
        All the forms that are known, which include those.
    corpus
        The files to count them in.
    spelling
        'exact' heeds all diacritics, and 'loose' none. By default, those are heeded that the list
        writes.

    Returns
    -------
    spellings : dict
        The spelling under which each form is counted. Forms that share one share their tokens.
    words : WordCounts
        The tokens of those spellings.
    """
    folded = diacritics.standard(list(lexicon))
    russian = spelling != "exact" and old_spelling.is_russian(folded)
    if russian:
        folded = old_spelling.modern(folded)
    plain = dict(zip(lexicon, folded.split("\n"), strict=True))
    wanted = list(dict.fromkeys(plain[form] for form in forms))
    rivals = _rivals(wanted, plain.values())

    def choose(words: list[str]) -> list[str]:
        pairs = zip(words, bare(words), strict=True)
        return [word if letters in rivals else "" for word, letters in pairs]

    words = count_russian(corpus, choose) if russian else corpus.count(choose)

    listed: dict[str, dict[str, int]] = defaultdict(dict)
    for letters, word in zip(bare(list(words.tokens)), words.tokens, strict=True):
        listed[letters][word] = max(words.tokens[word], 0)
    signs = set(filter(diacritics.is_sign, set(diacritics.decomposed(folded))))
    marks = WrittenMarks(rivals, listed, words.alphabet, signs)

    @cache
    def ignored(mark: Mark) -> bool:
        return spelling == "loose" or (spelling is None and marks.ignored(mark))

    relevant = [form for own in rivals.values() for form in own]
    every = list(dict.fromkeys([*relevant, *words.tokens]))
    common = dict(zip(every, diacritics.without(every, ignored), strict=True))
    tokens: Counter[str] = Counter()
    add_tokens(tokens, ((common[word], count) for word, count in words.tokens.items()))
    unlisted = [form for form in wanted if common[form] not in tokens]
    foreign = _foreign(unlisted, words)
    near = _near_misses(unlisted, listed, rivals, common)
    if spelling is None:
        _refuse_other_letters(foreign, len(wanted), words.source)
        _refuse_careless_marks(marks, words.source)
        _refuse_near_misses(near, len(wanted) - len(unlisted), signs, words.source)
    _note_ignored(wanted, listed, common, words.source)
    _note_unmatched(foreign, near, words.source)
    for form in foreign:
        tokens[common[form]] = UNKNOWN
    spellings = {form: common.get(own, own) for form, own in plain.items()}
    return spellings, replace(words, tokens=tokens)


def count_russian(corpus: Corpus, choose: Chooser) -> WordCounts:
    """Count the chosen words, each together with its spellings from before 1918."""
    modernizer = old_spelling.Modernizer(choose)
    words = corpus.count(modernizer)
    if modernizer.respelt:
        pairs = [f"{old} as {new}" for old, new in modernizer.respelt.items()]
        log.info(
            f"{words.source}: counted {number_of(len(pairs), 'word')} in the spelling of before "
            f"1918: {examples(pairs)}."
        )
    return words


def _rivals(wanted: list[str], lexicon: Iterable[str]) -> dict[str, set[str]]:
    """For the bare spelling of each wanted form, all the forms that have it."""
    rivals: dict[str, set[str]] = {letters: set() for letters in bare(wanted)}
    known = list(lexicon)
    for letters, form in zip(bare(known), known, strict=True):
        if letters in rivals:
            rivals[letters].add(form)
    return rivals


def _foreign(unlisted: list[str], words: WordCounts) -> dict[str, set[str]]:
    """The forms that have characters which the list does not use, with those characters."""
    lacking = set(filter(words.alphabet.lacks, set("".join(unlisted))))
    return {form: lacking & set(form) for form in unlisted if not lacking.isdisjoint(form)}


def _near_misses(
    unlisted: list[str],
    listed: dict[str, dict[str, int]],
    rivals: dict[str, set[str]],
    common: dict[str, str],
) -> dict[str, str]:
    """For unlisted forms, the commonest word that differs only in marks and is no known form."""
    near = {}
    for letters, form in zip(bare(unlisted), unlisted, strict=True):
        if letters in listed:
            known = {common[rival] for rival in rivals[letters]}
            others = [word for word in listed[letters] if common[word] not in known]
            if others:
                near[form] = max(others, key=listed[letters].__getitem__)
    return near


def _refuse_other_letters(foreign: dict[str, set[str]], forms: int, source: str) -> None:
    letters = Counter(letter for own in foreign.values() for letter in own if letter.isalpha())
    misspelt = [form for form, own in foreign.items() if not own.isdisjoint(letters)]
    if len(misspelt) > _MOST_FOREIGN * forms:
        commonest = sorted(letters, key=lambda letter: (-letters[letter], letter))
        raise InputError(
            f"{source} does not use letters that are in {len(misspelt):,} of the {forms:,} forms "
            f"({examples(commonest)}), as in {examples(misspelt)}. Are the forms in IPA or "
            "another script? Write them as the list does. If they are so written, give "
            "--spelling exact."
        )


def _refuse_careless_marks(marks: WrittenMarks, source: str) -> None:
    for sign, forms in marks.sometimes_written().items():
        raise InputError(
            f"{source} writes {sign_name(sign)} only some of the time: "
            f"{number_of(len(forms), 'form')} that need it are often listed without it, such as "
            f"{examples(forms)}. {_CHOICE}"
        )


def _refuse_near_misses(near: dict[str, str], listed: int, signs: set[str], source: str) -> None:
    """A few are other words, as cantó is beside canto. Many show another way of spelling."""
    fewer_marks = []
    other_marks = []
    new_signs = []  # which the lexicon uses nowhere
    for form, word in near.items():
        pair = f"{form} as {word}"
        extra = {mark.sign for _, mark in marks_of(word) - marks_of(form)}
        if extra:
            other_marks.append(pair)
        else:
            fewer_marks.append(pair)
        if extra - signs:
            new_signs.append(pair)
    most = _MOST_NEAR * (listed + len(near))
    most_new = max(_FEW, _MOST_NEW * (listed + len(near)))
    limits = [
        (new_signs, min(most, most_new)),
        (fewer_marks, max(most, 1)),
        (other_marks, max(most, _MANY)),
    ]
    for pairs, limit in limits:
        if len(pairs) > limit:
            raise InputError(
                f"{source} has {number_of(len(pairs), 'form')} only with other diacritics: "
                f"{examples(pairs)}. {_CHOICE}"
            )


def _note_ignored(
    wanted: list[str], listed: dict[str, dict[str, int]], common: dict[str, str], source: str
) -> None:
    pairs = []
    signs = set()
    for letters, form in zip(bare(wanted), wanted, strict=True):
        others = [w for w in listed.get(letters, ()) if w != form and common[w] == common[form]]
        if others:
            pairs.append(f"{others[0]} as {form}")
            signs |= {mark.sign for _, mark in marks_of(form) ^ marks_of(others[0])}
    if pairs:
        log.info(
            f"{source}: ignored {', '.join(map(sign_name, sorted(signs)))}, to match "
            f"{number_of(len(pairs), 'form')}: {examples(pairs)}."
        )


def _note_unmatched(foreign: dict[str, set[str]], near: dict[str, str], source: str) -> None:
    if foreign:
        characters = [repr(character) for character in sorted(set().union(*foreign.values()))]
        log.info(
            f"{source} has no words with {examples(characters)}, so the counts of "
            f"{number_of(len(foreign), 'form')} are unknown: {examples(foreign)}."
        )
    if near:
        pairs = [f"{word} as {form}" for form, word in near.items()]
        log.info(
            f"{source}: heeded the diacritics that tell {number_of(len(near), 'unlisted form')} "
            f"from listed words, and did not count {examples(pairs)}."
        )
