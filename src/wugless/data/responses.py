"""Coding a produced form: its suffix, and whether the stem's last consonant was palatalized."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from wugless.data.pairs import Pairs
from wugless.data.segments import Word

NO_SUFFIX = "∅"
OTHER_SUFFIX = "other"

_RUSSIAN_TRIGGERS = ("i", "ik", "ek", "ok")
_VELARS = frozenset("kgxɣ")
_PALATALS = frozenset("ʃʒɕʑʂʐ")


class Response(NamedTuple):
    suffix: str
    palatalized: bool

    def __str__(self) -> str:
        return f"{'palatalized' if self.palatalized else 'unchanged'} + {self.suffix}"


def is_velar(segment: str) -> bool:
    return segment[0] in _VELARS


def is_palatal(segment: str) -> bool:
    """Whether it is a hushing fricative or affricate, such as ʃ, tʃ or dʑ."""
    return not _PALATALS.isdisjoint(segment)


def code_responses(items: Sequence[Word], responses: Sequence[Word]) -> list[Response]:
    """The suffix is what follows the item's last segment, or the segment that stands in its place.

    Where the rest of the item was not repeated faithfully, it is the one of the other
    responses' suffixes that the form ends in.
    """
    pairs = list(zip(items, responses, strict=True))
    aligned = [len(r) >= len(i) and r[: len(i) - 1] == i[:-1] for i, r in pairs]
    suffixes = {r[len(i) :] for (i, r), ok in zip(pairs, aligned, strict=True) if ok}
    # A suffix that holds another, as tʃi in blik-tʃi, would swallow the stem's last consonant.
    simple = [s for s in suffixes if s and not any(s[k:] in suffixes for k in range(1, len(s)))]
    coded = []
    for (item, form), ok in zip(pairs, aligned, strict=True):
        ends = [len(form) - len(s) for s in simple if len(form) > len(s) and form[-len(s) :] == s]
        if not ok and not ends:
            coded.append(Response(OTHER_SUFFIX, False))
            continue
        at = len(item) if ok else min(ends)
        changed = is_palatal(form[at - 1]) and not is_palatal(item[-1])
        coded.append(Response("".join(form[at:]) or NO_SUFFIX, changed))
    return coded


def palatalizing_suffixes(pairs: Pairs) -> tuple[str, ...]:
    """Those before which most velars of a lexicon change.

    In Russian they are those that Kapatsinski (2010) studies, since no native velar takes -ik.
    """
    coded = code_responses(pairs.inputs, pairs.outputs)
    if pairs.spelling.russian:
        return tuple(
            filter({response.suffix for response in coded}.__contains__, _RUSSIAN_TRIGGERS)
        )
    velars = Counter(r for w, r in zip(pairs.inputs, coded, strict=True) if is_velar(w[-1]))
    changing = (r for r in velars if velars[r] > velars[r._replace(palatalized=False)])
    return tuple(response.suffix for response in changing)
