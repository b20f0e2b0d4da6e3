"""Denominal verbs and diminutives, paired with their bases by form alone.

These rebuild the two training lexicons of Kapatsinski (2010, §2.2.2) from the OpenCorpora
dictionary. It records no derivations, so some pairs are unrelated; docs/lexicons.md says how many.
Nothing here requires a velar to change: stems are matched with and without palatalization.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice, product
from typing import NamedTuple, Self

import pandas as pd

from wugless.data.russian.dictionary import analyzer
from wugless.data.tables.text_file import fold

_PALATALIZED = {"ч": "к", "ж": "г", "ш": "х"}
_PREFIXES = (
    "вз вс воз вос вы до за из ис на над о об обез обес от пере по под пре при про раз рас у"
)
_ALL_PREFIXES = (*_PREFIXES.split(), "в", "с", "со")
# The stem extensions, as spelled and as named.
_EXTENSIONS = {
    "изирова": "izirova", "ирова": "irova", "ова": "ova", "ева": "ova",
    "и": "i", "а": "a", "я": "a", "е": "e",
}  # fmt: skip
_DIMINUTIVES = {"ик": "ik", "ок": "ok", "ёк": "ok", "ек": "ek", "чик": "tʃik"}
# Recent loans, which would give away the test.
_LOANS = {"бложик", "танчик"}
_NOT_COMMON = {"Name", "Surn", "Patr", "Geox", "Orgn", "Trad", "Abbr", "Fixd", "Erro", "Dist"}
_SHORTEST = 3  # letters in a noun that is not matched by accident
_FEWEST_PREFIXES = 3  # that show a bound stem to be a verb's
_HUSHING = tuple("жшчщц")


class Noun(NamedTuple):
    word: str
    masculine: bool
    animate: bool
    fleeting: bool  # its last vowel drops in the genitive: кусок, куска


class Lexicon:
    """Common nouns that end in a consonant, by stem, and infinitives."""

    def __init__(self, nouns: Iterable[Noun], verbs: Iterable[str]) -> None:
        self.verbs = set(verbs)
        self.nouns: dict[str, list[Noun]] = defaultdict(list)
        for noun in sorted(nouns):
            self.nouns[fold(noun.word).rstrip("ьй")].append(noun)

    @classmethod
    def from_dictionary(cls) -> Self:
        """Walk the whole dictionary."""
        dictionary = analyzer().dictionary
        nouns = []
        verbs = []
        for word, (paradigm, form) in dictionary.words.iteritems():
            if form or not re.fullmatch(r"[а-яё]+([бвгджзйклмнпрстфхцчшщь]|ся)", word):
                continue
            tag = dictionary.build_tag_info(paradigm, form)
            if tag.grammemes & _NOT_COMMON:
                continue
            if tag.POS == "INFN":
                verbs.append(word)
            elif {"NOUN", "sing", "nomn"} in tag and not word.endswith("ся"):
                _, _, ending = dictionary.build_paradigm_info(paradigm)[0]
                nouns.append(Noun(word, "masc" in tag, "anim" in tag, ending in ("ок", "ек", "ёк")))
        return cls(nouns, verbs)

    def bases(self, root: str, palatalized: bool) -> list[Noun]:
        """The nouns that a root could come from, as it stands or with a velar restored."""
        root = fold(root).rstrip("ьй")
        if not palatalized:
            return self.nouns.get(root, [])
        velar = _PALATALIZED.get(root[-1:])
        return self.nouns.get(root[:-1] + velar, []) if velar else []


def russian_lexicons() -> dict[str, pd.DataFrame]:
    """Rebuild the two embedded Russian lexicons from the OpenCorpora dictionary.

    This needs the extra ``russian``. Words are paired by form alone, so some pairs are unrelated.

    Returns
    -------
    dict of DataFrame
        The pairs of "russian-denominal-verbs" and "russian-diminutives", by those names.

    References
    ----------
    Kapatsinski (2010), Laboratory Phonology 1, §2.2.2.
    """
    lexicon = Lexicon.from_dictionary()
    return {
        "russian-denominal-verbs": denominal_verbs(lexicon),
        "russian-diminutives": diminutives(lexicon),
    }


def denominal_verbs(lexicon: Lexicon) -> pd.DataFrame:
    """A noun and a verb's stem with its extension, less any prefix, -ть and -ся.

    A verb takes the reading with no prefix if there is one, then an unchanged stem, then the
    longest. A prefixed verb in -а or -я beside one in -и is its imperfective, and is left out.
    A velar is restored only before -и: -ничать is a suffix of its own.
    `backward` marks a noun that is itself a prefixed verb stem, as вывоз is of вывозить.
    """
    stems = {verb: re.sub("ть(ся)?$", "", fold(verb)) for verb in lexicon.verbs}
    stems = {verb: stem for verb, stem in stems.items() if stem != fold(verb)}
    known = set(stems.values())
    rows: dict[tuple[str, str], tuple[str, str, str]] = {}
    for verb in sorted(stems, key=lambda verb: (len(verb), verb)):
        stem = stems[verb]
        prefixes = [p for p in _PREFIXES.split() if stem.startswith(p)]
        if prefixes and stem[-1] in "ая" and stem[:-1] + "и" in known:
            continue
        readings = (
            reading
            for prefix in ("", *prefixes)
            for reading in _verb_readings(stem.removeprefix(prefix), lexicon)
            if not prefix or len(reading[0].rstrip("ь")) > _SHORTEST
        )
        for noun, output, suffix in islice(readings, 1):
            backward = any(
                noun.startswith(p)
                and len(noun) >= len(p) + _SHORTEST
                and _is_verb(output[len(p) :], known)
                for p in _ALL_PREFIXES
            )
            rows.setdefault((noun, output), (verb, suffix, "yes" if backward else "no"))
    columns = ["input", "output", "word", "suffix", "backward"]
    return pd.DataFrame([(*pair, *rows[pair]) for pair in sorted(rows)], columns=columns)


def diminutives(lexicon: Lexicon) -> pd.DataFrame:
    """Masculine nouns in -ик, -ок, -ек and -чик, with masculine bases of the same animacy.

    That excludes most agents in -чик and -ик. The vowel of -ок and -ек must be fleeting.
    """
    rows: set[tuple[str, ...]] = set()
    for noun in (noun for nouns in lexicon.nouns.values() for noun in nouns):
        if noun.masculine and noun.word not in _LOANS:
            rows.update(islice(_diminutive_readings(noun, lexicon), 1))
    return pd.DataFrame(sorted(rows), columns=["input", "output", "word", "suffix"])


def _verb_readings(stem: str, lexicon: Lexicon) -> Iterator[tuple[str, str, str]]:
    for palatalized, extension in product((False, True), sorted(_EXTENSIONS, key=len)):
        if stem.endswith(extension) and (extension == "и" or not palatalized):
            root = stem.removesuffix(extension)
            for noun in lexicon.bases(root, palatalized):
                if _fits(noun.word, root, extension):
                    yield fold(noun.word), _spelled(root, extension), _EXTENSIONS[extension]


def _diminutive_readings(noun: Noun, lexicon: Lexicon) -> Iterator[tuple[str, ...]]:
    for palatalized, (ending, suffix) in product((False, True), _DIMINUTIVES.items()):
        if noun.word.endswith(ending) and noun.fleeting == (suffix in ("ok", "ek")):
            root = noun.word.removesuffix(ending)
            for base in lexicon.bases(root, palatalized):
                alike = base.masculine and base.animate == noun.animate
                if alike and _fits(base.word, root, ending):
                    # ё is a stressed е, so the base is given the vowel of the diminutive.
                    written = root[:-1] + base.word[len(root) - 1 :]
                    yield written, noun.word, noun.word, suffix


def _fits(noun: str, root: str, ending: str) -> bool:
    """Whether the noun is long enough to be no accident, and is soft where the ending needs it."""
    if len(noun.rstrip("ь")) < _SHORTEST:
        return False
    if ending == "чик":
        return noun.endswith("й") == root.endswith("й")
    if root.endswith(("ь", "й")) or noun.endswith("й") != root.endswith((*"аеёиоуыэюя",)):
        return False
    if root.endswith(_HUSHING) or ending[0] == "и" or ending in ("е", "ек"):
        return True
    return noun.endswith(("ь", "й")) == (ending[0] in "яеё")


def _spelled(root: str, extension: str) -> str:
    """Unstressed -ова is written -ева after a soft or hushing consonant; ё undoes that."""
    if extension != "ева":
        return root + extension
    return root + ("ова" if root.endswith(_HUSHING) else "ёва")


def _is_verb(stem: str, known: set[str]) -> bool:
    """Whether a stem is a verb by itself, or with at least three prefixes."""
    return (
        stem in known or sum(prefix + stem in known for prefix in _ALL_PREFIXES) >= _FEWEST_PREFIXES
    )
