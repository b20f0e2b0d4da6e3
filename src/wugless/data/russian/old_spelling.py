"""Russian as it was spelt before 1918, and still is in reprints: говоритъ, вѣрю, мнѣніе."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

_LETTERS = {"ѣ": "е", "ѳ": "ф", "ѵ": "и", "ѐ": "е", "ѝ": "и"}  # the last two bear stress marks
_FINAL_HARD_SIGN = re.compile("ъ(?![а-яіi])(?<=[а-я]ъ)")
# і stood before vowels and in міръ 'world'. Scanned books have a Latin i for it.
_DECIMAL_I = re.compile("і(?=[аеийоуэюяё])|і(?<=мі)(?=р)|i(?<=[а-я]i)(?=[аеийоуэюя])")
# без- and чрез- kept their з before any voiceless consonant, and the other prefixes before с.
_PREFIX = re.compile(
    r"з(?:(?:(?<=без)|(?<=чрез)|(?<=через))(?=[кпстфхцчшщ])"
    r"|(?:(?<=раз)|(?<=воз)|(?<=\bиз)|(?<=\bниз))(?=с))"
)
_ADJECTIVE_ENDING = re.compile("(.+)(аго|яго|ыя|ія)(ся)?")
_MODERN_ENDINGS = {"аго": ("ого", "его"), "яго": ("его",), "ыя": ("ые",), "ія": ("ие",)}
_ENDINGS = ("аго", "яго", "ыя", "ія", "агося", "іяся")
_RUSSIAN_LETTERS = re.compile("[а-яѣіѳѵѐѝ]")
_OTHER_CYRILLIC = re.compile("(?![а-яѣіѳѵѐѝ])[\u0400-\u052f]")
_BULGARIAN_OR_UKRAINIAN = re.compile("[ъі](?![аеийоуэюяѣ])(?=[а-я])(?!(?<=мі)р)")


def is_russian(text: str) -> bool:
    """Whether folded text has Cyrillic letters, and only those of Russian, old or new."""
    if _BULGARIAN_OR_UKRAINIAN.search(text) and not re.search("[ыэ]", text):
        return False
    return bool(_RUSSIAN_LETTERS.search(text)) and not _OTHER_CYRILLIC.search(text)


def modern(text: str) -> str:
    """Folded text with the letters and prefixes of today. Modern words stay as they are."""
    for old, new in _LETTERS.items():
        text = text.replace(old, new)
    text = _FINAL_HARD_SIGN.sub("", text)
    text = _DECIMAL_I.sub("и", text)
    return _PREFIX.sub("с", text)


@dataclass
class Modernizer:
    """Chooses words by their modern spelling, and remembers those that it respelt.

    Parameters
    ----------
    choose
        Takes modern words, and gives them back with an empty string for each that is not wanted.
    respelt
        The modern spelling of each old one that was chosen.
    """

    choose: Callable[[list[str]], list[str]]
    respelt: dict[str, str] = field(default_factory=dict)

    def __call__(self, words: list[str]) -> list[str]:
        chosen = self.choose(modern("\n".join(words)).split("\n"))
        for position, word in enumerate(words):
            if not chosen[position] and word.endswith(_ENDINGS):
                chosen[position] = self._as_adjective(word)
            if chosen[position] and chosen[position] != word:
                self.respelt[word] = chosen[position]
        return chosen

    def _as_adjective(self, word: str) -> str:
        """новаго is нового, and синія is синие. But зданія is no spelling of здание."""
        parts = _ADJECTIVE_ENDING.fullmatch(word)
        if parts is None:
            return ""
        stem = modern(parts[1])
        reflexive = parts[3] or ""
        if parts[2] == "ія" and not any(self.choose([stem + "ими" + reflexive])):
            return ""
        spellings = self.choose([stem + ending + reflexive for ending in _MODERN_ENDINGS[parts[2]]])
        return next(filter(None, spellings), "")
