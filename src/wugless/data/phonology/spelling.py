"""How a data set writes its words."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

from wugless.data.phonology.feature_table import russian_features
from wugless.data.phonology.ipa import ipa_features
from wugless.data.phonology.segments import Features, Word
from wugless.data.phonology.spaced_ipa import SpacedIPA
from wugless.data.russian.sounds import (
    CYRILLIC,
    from_cyrillic,
    keep_stem_final,
    to_cyrillic,
    with_allophones,
)
from wugless.data.tables.text_file import log
from wugless.errors import InputError

MAX_SEGMENTS = 100

_NAMED = 10  # unreadable words, each in a warning of its own


@dataclass(frozen=True)
class Spelling:
    """A feature table, and the style in which words are written back."""

    features: Features
    style: Literal["plain", "spaced", "russian"] = "plain"
    allophones: bool = False  # whether Russian words are read with [ɨ] for /i/ where it is due

    @classmethod
    def of(cls, texts: Sequence[str], features: Features | None = None) -> Self:
        """Without a table, Cyrillic is taken as Russian and anything else as IPA."""
        mostly_cyrillic = 2 * sum(bool(CYRILLIC.search(text)) for text in texts) > len(texts)
        if mostly_cyrillic and not (features and CYRILLIC.search("".join(features.values))):
            return cls(features or russian_features(), "russian")
        if not any(" " in text for text in texts):
            return cls(features or ipa_features(), "plain")
        if features is None or features is ipa_features():
            features = SpacedIPA()
        return cls(features, "spaced")

    @property
    def russian(self) -> bool:
        return self.style == "russian" or self.features is russian_features()

    def read(self, text: str | Word) -> Word:
        """The segments of a written word, which may stand between slashes or brackets."""
        if isinstance(text, str):
            if text[:1] not in self.features.values:
                text = re.sub(r"^/(.*)/$|^\[(.*)\]$", r"\1\2", text)
            if not (self.russian and CYRILLIC.search(text)):
                return self._checked(self.features.split(text), text)
            word = from_cyrillic(text)
        else:
            word = text
            text = "".join(word)
        for segment in word:
            if not self.features.has(segment):
                raise InputError(f"'{text}' has '{segment}', which {self.features.source} lacks.")
        return self._checked(word, text)

    def read_each[Text: str | Word](self, texts: Iterable[Text], fate: str) -> dict[Text, Word]:
        """The segments of those that can be read. A warning names the others and their `fate`."""
        words = {}
        causes = []
        for text in dict.fromkeys(texts):
            try:
                words[text] = self.read(text)
            except InputError as error:
                causes.append(error)
        for cause in causes[:_NAMED]:
            log.warning(f"{cause} It {fate}.")
        if causes[_NAMED:]:
            log.warning(f"The same holds for {len(causes) - _NAMED:,} more.")
        return words

    def read_tests[Text: str | Word](self, texts: Sequence[Text]) -> dict[Text, Word]:
        """The segments of the test words that can be read. It is an error if none can."""
        words = self.read_each(texts, "is not predicted")
        if texts and not words:
            raise InputError("None of the test words can be read.")
        return words

    def read_output(self, source: Word, text: str | Word) -> Word:
        """The segments of a word derived from `source`, whose end Russian spelling may hide."""
        word = self.read(text)
        if self.russian and CYRILLIC.search("".join(text)):
            return keep_stem_final(source, word)
        return word

    def _checked(self, word: Word, text: str) -> Word:
        if not word:
            raise InputError(f"'{text}' has no segments.")
        if len(word) > MAX_SEGMENTS:
            raise InputError(f"'{text[:30]}…' is over the limit of {MAX_SEGMENTS} segments.")
        return with_allophones(word) if self.allophones else word

    def write(self, word: Word) -> str:
        return to_cyrillic(word) if self.style == "russian" else self.symbols(word)

    def symbols(self, word: Word) -> str:
        """The segments as the feature table writes them."""
        return (" " if self.style == "spaced" else "").join(word)
