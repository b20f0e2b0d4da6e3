"""The classes of sounds by which a changed consonant is judged, from their IPA features."""

from functools import cache

from wugless.data.phonology.ipa import ipa_features
from wugless.data.phonology.segments import Word

_VELARS = frozenset("kgxɣ")
_HUSHING = frozenset("ʃʒɕʑʂʐ")
_PALATAL_RELEASES = ("j", "y", "i̯", "ç", "ʝ")  # people type y for IPA j
_ADVANCED = "\u031f"
# Runs of IPA letters that people write for one sound. The letters of each are spaced.
_DIGRAPHS = {
    "t͡s": ("t s", "t t s", "t z"),
    "d͡z": ("d z", "d d z"),
    "tʃ": ("t ʃ", "t tʃ", "c h", "t c h", "t s h", "t s c h", "c z"),
    "dʒ": ("d ʒ", "d dʒ", "d z h", "d g"),
    "ʃ": ("s h", "s c h", "s z"),
    "ʒ": ("z h",),
    "k": ("c k",),
    "x": ("k h",),
    "ɣ": ("g h",),
}
_SOUNDS = {tuple(run.split()): sound for sound, runs in _DIGRAPHS.items() for run in runs}
LONGEST_DIGRAPH = max(map(len, _SOUNDS))


@cache
def _features(segment: str) -> frozenset[str]:
    """The features that are plus. A symbol that the IPA table lacks has none."""
    table = ipa_features()
    values = table.values.get(_SOUNDS.get(tuple(segment), segment), ())
    return frozenset(name for name, value in zip(table.names, values, strict=False) if value == 1)


def distance(one: str, other: str) -> int:
    """The number of features that are plus in just one of two segments."""
    return len(_features(one) ^ _features(other))


def as_one_sound(letters: Word) -> str | None:
    """The sound that a run of letters may spell, as c h does tʃ, k k does k, and k j does kʲ."""
    if len(letters) == 1:
        return letters[0]
    if len(letters) == 2 and letters[0] == letters[1] and not is_vowel(letters[0]):
        return letters[0]
    if len(letters) == 2 and letters[0] in _VELARS and letters[1] in _PALATAL_RELEASES:
        return letters[0] + "ʲ"
    return _SOUNDS.get(letters)


def is_vowel(segment: str) -> bool:
    return "syl" in _features(segment)


def is_velar(segment: str) -> bool:
    return segment[0] in _VELARS


def is_hushing(segment: str) -> bool:
    """Whether it is a fricative or affricate like ʃ, tʃ or dʑ."""
    return not _HUSHING.isdisjoint(segment)


def is_sibilant(segment: str) -> bool:
    return {"cor", "strid"} <= _features(segment)


def is_coronal_obstruent(segment: str) -> bool:
    return "cor" in _features(segment) and "son" not in _features(segment)


def is_palatal(segment: str) -> bool:
    """Whether it is a consonant with a high front tongue body, like c, j or kʲ."""
    if is_vowel(segment):
        return False
    high_front = "hi" in _features(segment) and "back" not in _features(segment)
    # The table leaves kʲ and k̟ with all the features of k.
    return high_front or "ʲ" in segment or (is_velar(segment) and _ADVANCED in segment)


def is_palatalization(before: str, after: str) -> bool:
    """Whether a change of a consonant is palatalization.

    For a velar, that is any change to a palatal or a coronal. Another consonant must become
    palatal, hushing or sibilant, having not been so: t → tʲ, s → ʃ, t → ts.
    """
    if is_vowel(before):
        return False
    if is_velar(before) and not is_velar(after):
        return is_palatal(after) or "cor" in _features(after)
    classes = (is_palatal, is_hushing, is_sibilant)
    return any(holds(after) and not holds(before) for holds in classes)
