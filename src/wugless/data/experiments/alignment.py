"""Aligning a derived form with its item: where the item's last sound went, and what follows it.

An item is a body and a final sound. A form is divided into the body as it was repeated, the
outcome of the final, and a suffix. The cost of a division is an edit distance in which a
substitution is cheaper the more features it keeps.
"""

from collections.abc import Collection, Iterator
from functools import lru_cache
from math import inf
from typing import NamedTuple

from wugless.data.phonology import sound_classes as sounds
from wugless.data.phonology.segments import Word

_GAP = 1.0  # the cost of a segment that is added or lost; any substitution costs less
_SUBSTITUTION = 0.5  # the least cost of one segment for another,
_DEAREST_SUBSTITUTION = 0.75  # and the most
_FEATURES_PER_GAP = 40  # in between, each feature that differs adds a 40th
_NEW_SUFFIX = 1.0  # of a suffix that the other forms do not show
_DIGRAPH = 0.2  # of reading the final and the next letter as one sound, as t and s in lat-si
_CLUSTER = 0.3  # of each further consonant in an outcome like ʃtʃ


class Division(NamedTuple):
    """What a form has in place of the item's final, and after it.

    `outcome` is as written, and is empty if the final was lost. `new_sound` is the sound that it
    spells, and is empty unless the final was replaced.
    """

    outcome: Word
    suffix: Word
    new_sound: str = ""

    def palatalizes(self, final: str) -> bool:
        return bool(self.new_sound) and sounds.is_palatalization(final, self.new_sound)


class _Option(NamedTuple):
    division: Division
    cost: float
    needs_known_suffix: bool


def split_final(item: Word) -> tuple[Word, Word]:
    """The body, and the letters of the last sound: b l i s h has the final s h."""
    starts = range(max(0, len(item) - sounds.LONGEST_DIGRAPH), len(item))
    start = next(at for at in starts if _final_sound(item[at:]))
    return item[:start], item[start:]


@lru_cache(maxsize=100_000)
def final_of(item: Word) -> str:
    """The last sound of an item."""
    return _final_sound(split_final(item)[1])


def _final_sound(letters: Word) -> str:
    if len(letters) > 1 and sounds.is_vowel(letters[-1]):
        return ""
    return sounds.as_one_sound(letters) or ""


@lru_cache(maxsize=100_000)
def plain_division(item: Word, form: Word) -> Division | None:
    """The division of a form that repeats the body and leaves no doubt where the suffix starts."""
    body, final = split_final(item)
    if form[: len(body)] != body or len(form) == len(body):
        return None
    if form[: len(item)] == item and not _splits_a_sound(form, len(body), len(item)):
        return Division(final, form[len(item) :])
    outcome = form[len(body)]
    suffix = form[len(body) + 1 :]
    if sounds.is_vowel(final[0]) or sounds.is_vowel(outcome):
        return None
    if not suffix or not sounds.is_vowel(suffix[0]):
        return None
    if _splits_a_sound(form, len(body), len(body) + 1):
        return None
    return Division((outcome,), suffix, outcome)


def best_division(item: Word, form: Word, known_suffixes: Collection[Word]) -> Division | None:
    """The cheapest division of a form, or None if it is too unlike the item.

    About one segment in three of the body may be changed, added or lost. Such a form, or one
    that has lost the final, must end in one of the `known_suffixes`.
    """
    best = None
    least = inf
    for division, cost, needs_known_suffix in _options(item, form):
        if division.suffix not in known_suffixes:
            if needs_known_suffix:
                continue
            cost += _NEW_SUFFIX
        if cost < least:
            best = division
            least = cost
    return best


@lru_cache(maxsize=100_000)
def _options(item: Word, form: Word) -> list[_Option]:
    body, letters = split_final(item)
    final = final_of(item)
    options = []
    for start, body_cost in enumerate(_prefix_costs(body, form)):
        if body_cost > max(1, len(body) / 3):
            continue
        if body_cost == 0:
            options.append(_Option(Division((), form[start:]), _GAP, True))
        for end, sound, cost in _outcomes(letters, form, start):
            if body_cost and sound == final and _follows_new_coronal(body, form[:start]):
                continue  # blitʃki shows both k and its palatalization
            new_sound = "" if sound == final else sound
            division = Division(form[start:end], form[end:], new_sound)
            options.append(_Option(division, body_cost + cost, body_cost > 0))
    return options


def _outcomes(letters: Word, form: Word, start: int) -> Iterator[tuple[int, str, float]]:
    """The end, sound and cost of each outcome that may begin at `start`, for a final so spelt."""
    final = _final_sound(letters)
    for end in range(start + 1, min(len(form), start + sounds.LONGEST_DIGRAPH) + 1):
        outcome = form[start:end]
        sound = sounds.as_one_sound(outcome)
        keeps_final = outcome[: len(letters)] == letters
        if outcome == letters:
            yield end, final, 0
        elif _splits_a_sound(form, start, end):
            continue
        elif sound:
            further = _DIGRAPH if keeps_final else 0
            yield end, sound, _substitution(final, sound) + further
        elif not keeps_final and _is_palatalized_cluster(final, outcome):
            further = _CLUSTER * (len(outcome) - 1)
            yield end, outcome[0], _substitution(final, outcome[0]) + further


def _is_palatalized_cluster(final: str, cluster: Word) -> bool:
    """As tj, ʃtʃ or shch for a velar."""
    return all(sounds.is_palatalization(final, letter) or letter == "h" for letter in cluster)


def _splits_a_sound(form: Word, start: int, end: int) -> bool:
    """Whether the letters from `start` to `end` begin a longer run that may spell one sound."""
    ends = range(end + 1, min(len(form), start + sounds.LONGEST_DIGRAPH) + 1)
    return any(sounds.as_one_sound(form[start:later]) for later in ends)


def _follows_new_coronal(body: Word, repeated: Word) -> bool:
    if not repeated or repeated[-1:] == body[-1:]:
        return False
    return sounds.is_coronal_obstruent(repeated[-1])


def _substitution(one: str, other: str) -> float:
    if one == other:
        return 0
    if sounds.is_vowel(one) != sounds.is_vowel(other):
        return inf
    return min(
        _SUBSTITUTION + sounds.distance(one, other) / _FEATURES_PER_GAP, _DEAREST_SUBSTITUTION
    )


def _prefix_costs(body: Word, form: Word) -> list[float]:
    """The edit distance from the body to each prefix of the form, the empty one first."""
    costs = [_GAP * length for length in range(len(form) + 1)]
    for segment in body:
        previous = costs
        costs = [previous[0] + _GAP]
        for at, other in enumerate(form):
            substituted = previous[at] + _substitution(segment, other)
            costs.append(min(substituted, previous[at + 1] + _GAP, costs[at] + _GAP))
    return costs
