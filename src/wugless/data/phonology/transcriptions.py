"""Items and responses as they are typed: IPA, with Slavicists' letters, or Russian Cyrillic."""

import re
import unicodedata

from wugless.data.phonology.ipa import ipa_features
from wugless.data.phonology.segments import Word
from wugless.data.phonology.spelling import MAX_SEGMENTS
from wugless.data.russian.sounds import CYRILLIC, from_cyrillic
from wugless.errors import InputError

_LETTERS = str.maketrans(
    {"č": "tʃ", "š": "ʃ", "ž": "ʒ", "ǯ": "dʒ", "ǰ": "dʒ", "ć": "tɕ", "ś": "ɕ", "ź": "ʑ", "ż": "ʒ"}
    | {"ț": "t͡s", "ţ": "t͡s", "ķ": "c", "ģ": "ɟ", "ʸ": "ʲ"}
    | {"ḱ": "kʲ", "ǵ": "gʲ", "’": "'", "ʹ": "'", "′": "'"}
)
_SOFTENED = re.compile("(?<=[kgɡxɣ])'(?=[aeiouyɨɪɛəæ]|$)")  # a stress mark precedes a syllable
_UNSOUNDED = re.compile("[ˈˌ'\u0300\u0301]")  # marks and accents of stress
_BREAKS = re.compile(r"[\s.+/\[\]–-]+")


def transcribed(text: str) -> Word:
    """The segments of a typed word, without its stress, brackets, hyphens and syllable dots."""
    if len(text) > 3 * MAX_SEGMENTS:
        raise InputError(f"'{text[:30]}…' is too long for a word.")
    if CYRILLIC.search(text):
        word = from_cyrillic(_BREAKS.sub("", text))
    else:
        letters = _SOFTENED.sub("ʲ", text.lower().translate(_LETTERS))
        letters = _UNSOUNDED.sub("", unicodedata.normalize("NFD", letters))
        parts = _BREAKS.split(letters)
        word = tuple(segment for part in parts for segment in ipa_features().split(part))
    if not word:
        raise InputError(f"'{text}' has no segments.")
    return word
