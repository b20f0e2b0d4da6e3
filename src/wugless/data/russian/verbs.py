"""The non-past paradigms of second-conjugation verbs.

Every verb gets every cell by rule, whatever the dictionary omits or marks as hypothetical, so
that nothing here knows which verbs are said to be defective.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from wugless.data.counts.counts import STEM_FINAL
from wugless.data.counts.tally import Paradigm
from wugless.data.tables.text_file import fold

if TYPE_CHECKING:
    from pymorphy3 import MorphAnalyzer
    from pymorphy3.analyzer import Parse

CELLS = ("1sg", "2sg", "3sg", "1pl", "2pl", "3pl")

_NON_PAST = re.compile(r"[а-я-]+(?:(?:[ую]|ите)(?:сь)?|(?:ишь|ит|им|[ая]т)(?:ся)?)")
_HUSHING = tuple("жшчщ")
# What the stem's end becomes in the 1sg: the standard outcome, then the Church Slavonic one.
_MUTATIONS = {
    "ст": ("щ",), "д": ("ж", "жд"), "т": ("ч", "щ"), "з": ("ж",), "с": ("ш",),
    "б": ("бл",), "п": ("пл",), "в": ("вл",), "ф": ("фл",), "м": ("мл",),
}  # fmt: skip
_CONSONANTS = {
    "ст": "stʲ", "д": "dʲ", "т": "tʲ", "з": "zʲ", "с": "sʲ", "б": "bʲ", "п": "pʲ", "в": "vʲ",
    "ф": "fʲ", "м": "mʲ", "н": "nʲ", "л": "lʲ", "р": "rʲ", "ж": "ʒ", "ш": "ʃ", "ч": "tʃ",
    "щ": "ʃʲ", "к": "kʲ", "г": "gʲ", "х": "xʲ", "ц": "ts",
}  # fmt: skip


def candidates(analyzer: MorphAnalyzer) -> Callable[[str], object]:
    """A test that every form of these paradigms passes, and few others."""
    return re.compile(r"[а-я-]+(?:[уютм]|шь|те)(?:сь|ся)?").fullmatch


def paradigms(analyzer: MorphAnalyzer, words: Iterable[str]) -> Iterator[Paradigm]:
    """The verbs of which `words` hold a non-past form. Entries with one infinitive are merged."""
    infinitives = {
        fold(reading.normal_form)
        for word in filter(_NON_PAST.fullmatch, words)
        for reading in analyzer.parse(word)
        if _cell(reading)
    }
    for infinitive in infinitives:
        entries = [e for e in analyzer.parse(infinitive) if e.tag.POS == "INFN"]
        paradigm = _paradigm(analyzer, infinitive, entries)
        if paradigm:
            yield paradigm


def regular_forms(stem: str, reflexive: bool) -> dict[str, set[str]]:
    """Each cell by rule. The 1sg has its rivals too: побежу, побежду, победю."""
    end = _end(stem)
    stems = [stem, *(stem.removesuffix(end) + new for new in _MUTATIONS.get(end, ()))]
    forms = {
        "1sg": {s + ("у" if s.endswith((*_HUSHING, "жд")) else "ю") for s in stems},
        "2sg": {stem + "ишь"},
        "3sg": {stem + "ит"},
        "1pl": {stem + "им"},
        "2pl": {stem + "ите"},
        "3pl": {stem + ("ат" if stem.endswith(_HUSHING) else "ят")},
    }
    if reflexive:
        return {c: {f + ("сь" if f[-1] in "уюе" else "ся") for f in forms[c]} for c in CELLS}
    return forms


def _paradigm(analyzer: MorphAnalyzer, infinitive: str, entries: list[Parse]) -> Paradigm | None:
    reflexive = infinitive.endswith("ся")
    forms: dict[str, set[str]] = defaultdict(set)
    stems = set()
    aspects = set()
    for entry in entries:
        listed = defaultdict(set)
        for reading in entry.lexeme:
            cell = _cell(reading)
            if cell:
                listed[cell].add(fold(reading.word))
        own = _stems(listed)
        if own:
            stems |= own
            aspects.add("perfective" if entry.tag.aspect == "perf" else "imperfective")
            for source in (listed, *(regular_forms(stem, reflexive) for stem in own)):
                for cell in CELLS:
                    forms[cell] |= source[cell]
    if not stems:
        return None
    homographs = {
        form
        for cell in CELLS
        for form in forms[cell]
        if not all(_is_own(reading, infinitive, forms) for reading in analyzer.parse(form))
    }
    attributes = {
        STEM_FINAL: _CONSONANTS.get(_end(min(stems)), "j"),  # a written vowel hides /j/: стро-ит
        "aspect": aspects.pop() if len(aspects) == 1 else "both",
        "reflexive": "yes" if reflexive else "no",
    }
    return Paradigm(infinitive, attributes, forms, homographs)


def _stems(listed: dict[str, set[str]]) -> set[str]:
    """The stems of the 3sg in -ит; none if the 3pl shows a mixed conjugation (бежит, бегут)."""
    third = {form.removesuffix("ся") for form in listed["3sg"]}
    plural = {form.removesuffix("ся") for form in listed["3pl"]}
    if plural and not any(form.endswith(("ат", "ят")) for form in plural):
        return set()
    return {form.removesuffix("ит") for form in third if form.endswith("ит")}


def _end(stem: str) -> str:
    return "ст" if stem.endswith("ст") else stem[-1]


def _cell(reading: Parse) -> str | None:
    tag = reading.tag
    if tag.POS != "VERB" or tag.tense not in ("pres", "futr"):
        return None
    person = tag.person[0] if tag.person else "3"  # impersonal entries have no person
    return person + ("sg" if tag.number == "sing" else "pl")


def _is_own(reading: Parse, infinitive: str, forms: dict[str, set[str]]) -> bool:
    """Whether a reading is this verb in a cell that counts it. 'Let's …' is a use of the 1pl."""
    cell = "1pl" if "incl" in reading.tag else _cell(reading)
    if cell is None or fold(reading.normal_form) != infinitive:
        return False
    return fold(reading.word) in forms[cell]
