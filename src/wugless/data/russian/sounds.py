"""Between Russian spelling and phonemes.

The transcription is morphophonemic, as in Kapatsinski (2010): no vowel reduction, no devoicing,
and no softening before и and е, where it is automatic. So мотать is motatʲ and дружи is druʒi.
"""

import re
import unicodedata

from wugless.data.phonology.segments import Word
from wugless.errors import InputError

_PAIRED = dict(zip("пбфвмтдсзнлркгх", "pbfvmtdsznlrkgx", strict=True))
_UNPAIRED = {"ц": "ts", "ч": "tʃ", "ш": "ʃ", "щ": "ʃʲ", "ж": "ʒ", "й": "j"}
_PLAIN = {"а": "a", "о": "o", "у": "u", "э": "e", "ы": "ɨ"}
_IOTATED = {"я": "a", "ё": "o", "ю": "u", "е": "e", "и": "i"}
_CONSONANTS = _PAIRED | _UNPAIRED
_LETTERS = {sound: letter for letter, sound in (_CONSONANTS | _PLAIN).items()}
_IOTATED_LETTERS = {sound: letter for letter, sound in _IOTATED.items()}
_SOFT = {sound + "ʲ": sound for sound in _PAIRED.values()}
_VOWELS = {*_PLAIN.values(), "i"}
_ALWAYS_HARD = ("ʃ", "ʒ", "ts")

CYRILLIC = re.compile("[\u0400-\u04ff]")


def from_cyrillic(text: str) -> Word:
    """The phonemes of a Russian word. Capitals, spaces and stress accents make no difference."""
    letters = re.sub("[\\s\u0301]", "", unicodedata.normalize("NFC", text).lower())
    word: list[str] = []
    for before, letter in zip(" " + letters, letters, strict=False):
        if before in _PAIRED and letter in "ьяёю":
            word[-1] += "ʲ"
        if letter in _IOTATED:
            if before not in _CONSONANTS and (letter != "и" or before in "ьъ"):
                word.append("j")
            word.append(_IOTATED[letter])
        elif letter in _CONSONANTS or letter in _PLAIN:
            word.append("i" if before + letter == "цы" else (_CONSONANTS | _PLAIN)[letter])
        elif letter not in "ьъ":
            raise InputError(
                f"'{text}' has '{letter}' (U+{ord(letter):04X}), which is not a Russian letter. "
                "For another language, give a feature table of its letters with --features."
            )
    return tuple(word)


def keep_stem_final(base: Word, derived: Word) -> Word:
    """Restore the softness or j of a base, which и and е hide: соль, соли is solʲ, solʲi."""
    n = len(base)
    if derived[: n - 1] == base[:-1]:
        if derived[n - 1 : n + 1] in [(_SOFT.get(base[-1]), vowel) for vowel in "ie"]:
            return base + derived[n:]
        if base[-1] == "j" and derived[n - 1 : n] == ("i",):
            return base + derived[n - 1 :]
    return derived


def to_cyrillic(word: Word) -> str:
    """The usual spelling of a string of phonemes."""
    letters = []
    for before, sound, after in zip(("", *word), word, (*word[1:], ""), strict=False):
        consonant_before = before not in ("", "j", *_VOWELS)
        if sound in _SOFT:
            letters.append(_LETTERS[_SOFT[sound]] + ("" if after in _VOWELS else "ь"))
        elif sound == "j" and after in _IOTATED_LETTERS:
            if consonant_before and before not in _SOFT:
                letters.append("ъ" if before in _PAIRED.values() else "ь")
        elif sound == "i" or (sound == "ɨ" and before in _ALWAYS_HARD):
            letters.append("и")
        elif sound in _IOTATED_LETTERS and (
            before in _SOFT or before == "j" or (sound == "e" and consonant_before)
        ):
            letters.append(_IOTATED_LETTERS[sound])
        else:
            letters.append(_LETTERS[sound])
    return "".join(letters)


def with_allophones(word: Word) -> Word:
    """The phonetic form of §2.2.2: /i/ is [ɨ] after ʃ, ʒ and ts."""
    pairs = zip(("", *word), word, strict=False)
    return tuple("ɨ" if s == "i" and before in _ALWAYS_HARD else s for before, s in pairs)
