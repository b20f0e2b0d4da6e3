"""Coding a produced form: its suffix, and whether the stem's last consonant was palatalized."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Self

from wugless.data.experiments.alignment import Division, best_division, final_of, plain_division
from wugless.data.pairs.pairs import Pairs
from wugless.data.phonology.segments import Word
from wugless.data.phonology.sound_classes import is_velar

NO_SUFFIX = "∅"
OTHER_SUFFIX = "other"

_RUSSIAN_TRIGGERS = ("i", "ik", "ek", "ok")
_RARE = 0.05  # a suffix with a smaller share of the commonest one's uses may be a slip


class Response(NamedTuple):
    suffix: str
    palatalized: bool

    @classmethod
    def of(cls, final: str, division: Division | None) -> Self:
        """The coding of a form whose item ends in `final`."""
        if division is None:
            return cls(OTHER_SUFFIX, False)
        return cls("".join(division.suffix) or NO_SUFFIX, division.palatalizes(final))

    def __str__(self) -> str:
        return f"{'palatalized' if self.palatalized else 'unchanged'} + {self.suffix}"


def divide_responses(items: Sequence[Word], responses: Sequence[Word]) -> list[Division | None]:
    """Align each response with its item. One that cannot be aligned gives None.

    The plain responses show which suffixes are in use, and those settle the doubtful ones: latsi
    is lat + si where other stems take -si, and has t → ts where they take only -i.
    """
    pairs = Counter(zip(items, responses, strict=True))
    divisions = {pair: plain_division(*pair) for pair in pairs}
    uses: Counter[Word] = Counter()
    for pair, division in divisions.items():
        if division:
            uses[division.suffix] += pairs[pair]
    least = _RARE * max(uses.values(), default=0)
    known = {suffix for suffix, count in uses.items() if count >= least}
    for pair, division in divisions.items():
        divisions[pair] = division or best_division(*pair, known)
    return [divisions[pair] for pair in zip(items, responses, strict=True)]


def code_responses(items: Sequence[Word], responses: Sequence[Word]) -> list[Response]:
    """The coding of a lexicon's or a learner's forms. One that cannot be aligned is 'other'."""
    finals = map(final_of, items)
    return list(map(Response.of, finals, divide_responses(items, responses), strict=True))


def palatalizing_suffixes(pairs: Pairs) -> tuple[str, ...]:
    """Those before which most velars of a lexicon change.

    In Russian they are those that Kapatsinski (2010) studies, since no native velar takes -ik.
    """
    coded = code_responses(pairs.inputs, pairs.outputs)
    if pairs.spelling.russian:
        used = {response.suffix for response in coded}
        return tuple(suffix for suffix in _RUSSIAN_TRIGGERS if suffix in used)
    velars = Counter(r for w, r in zip(pairs.inputs, coded, strict=True) if is_velar(w[-1]))
    changing = (r for r in velars if velars[r] > velars[r._replace(palatalized=False)])
    return tuple(response.suffix for response in changing)
