"""IPA with spaces between its segments, where a diphthong or a stressed vowel can be one."""

import unicodedata

from wugless.data.phonology.ipa import ipa_features
from wugless.data.phonology.segments import UNSPECIFIED, Features, Word
from wugless.errors import InputError

_GLIDE_FEATURES = ("hi", "back", "round")
_ADDED = ("onglide", "offglide", *(f"glide_{name}" for name in _GLIDE_FEATURES))
_TIES = str.maketrans("", "", "\u0361\u035c")
_NON_SYLLABIC = "\u032f"
_LONGEST = 3  # a triphthong


class SpacedIPA(Features):
    """The IPA table, which gains a segment for each compound vowel that it meets: ai̯, eɪ, ˈu.

    A compound has the features of its first syllabic vowel. What stands before or after that is an
    onglide or an offglide, whose height, backness and rounding are features too. These are
    unspecified in every other segment, so they change no generalization that lacks diphthongs.
    """

    def __init__(self) -> None:
        self._ipa = ipa_features()
        blank = (UNSPECIFIED,) * len(_ADDED)
        values = {segment: own + blank for segment, own in self._ipa.values.items()}
        names = (*self._ipa.names, *_ADDED)
        super().__init__(
            names,
            values,
            self._ipa.source,
            spellings=self._ipa._spellings,
            spaced_spellings=self._ipa._tokens,
        )
        self.ranges[-len(_ADDED) :] = [(0, 1)] * len(_ADDED)

    def split(self, text: str) -> Word:
        for token in unicodedata.normalize("NFC", text).split():
            self._add_if_compound(token)
        return super().split(text)

    def has(self, segment: str) -> bool:
        self._add_if_compound(segment)
        return super().has(segment)

    def _add_if_compound(self, token: str) -> None:
        if token in self._tokens:
            return
        try:
            parts = list(self._ipa.split(token.translate(_TIES)))
        except InputError:
            return
        stress = UNSPECIFIED
        if parts and self._value(parts[0], "stress") != UNSPECIFIED:
            stress = self._value(parts.pop(0), "stress")
        syllabic = [part for part in parts if self._value(part, "syl") == 1]
        if not syllabic or len(parts) > _LONGEST:
            return
        at = parts.index(syllabic[0])
        before = parts[:at]
        after = parts[at + 1 :]
        glides = before + after
        if not all(part in (*syllabic, "j", "w") or _NON_SYLLABIC in part for part in glides):
            return
        values = dict(zip(self.names, self.values[parts[at]], strict=True))
        values["stress"] = stress
        if glides:
            values["onglide"] = int(bool(before))
            values["offglide"] = int(bool(after))
            values |= {f"glide_{name}": self._value(glides[-1], name) for name in _GLIDE_FEATURES}
        self.values[token] = tuple(values.values())
        self._tokens[token] = token
        self._spellings[token] = token
        self._longest = max(self._longest, len(token))

    def _value(self, segment: str, feature: str) -> int:
        return self.values[segment][self.index(feature)]
