"""Segments, their features, and the natural classes that features define."""

import unicodedata
from collections.abc import Collection, Mapping, Sequence

from wugless.errors import InputError, unknown

type Word = tuple[str, ...]
type Bounds = tuple[tuple[int, int, int], ...]  # feature, lowest value, highest value

UNSPECIFIED = -1


class Features:
    """A table of segments and their features. `read_features` makes one from a file.

    Parameters
    ----------
    names
        The features' names.
    values
        For each segment, a whole number for each feature: 0 is minus, 1 plus, and −1 unspecified.
    source
        The name of the table in messages and reports.
    floor
        Every feature's lowest value, which keeps privative features active in a table that has no
        minus for them. With None, it is the lowest value that the feature has in the table.
    spellings
        Other ways to write segments, each with the segment that it stands for.
    spaced_spellings
        The same, for spellings that count only between spaces.
    """

    def __init__(
        self,
        names: Sequence[str],
        values: Mapping[str, tuple[int, ...]],
        source: str,
        *,
        floor: int | None = 0,
        spellings: Mapping[str, str] | None = None,
        spaced_spellings: Mapping[str, str] | None = None,
    ) -> None:
        self.names = tuple(names)
        self.values = dict(values)
        self.source = source
        used = [set(column) - {UNSPECIFIED} or {0} for column in zip(*values.values(), strict=True)]
        self.ranges = [(min(v) if floor is None else floor, max(v)) for v in used]
        self._spellings = {**(spellings or {}), **{s: s for s in values}}
        self._tokens = {**(spaced_spellings or {}), **self._spellings}
        self._longest = max(map(len, self._spellings))
        self._classes: dict[Bounds, NaturalClass] = {}
        self._points: dict[str, NaturalClass] = {}

    def __repr__(self) -> str:
        return f"{self.source}: {len(self.values):,} segments, {len(self.names)} features"

    def has(self, segment: str) -> bool:
        """Whether the table has a segment.

        Parameters
        ----------
        segment
            Its symbol.
        """
        return segment in self.values

    def split(self, text: str) -> Word:
        """The segments of a word: those between its spaces, or else the longest that fit.

        Parameters
        ----------
        text
            The word as written. A segment that the table lacks is an error.
        """
        text = unicodedata.normalize("NFC", text).strip()
        tokens = text.split()
        if len(tokens) > 1 or text in self._tokens:
            for token in tokens:
                if token not in self._tokens:
                    raise self._unknown(token, text)
            return tuple(self._tokens[token] for token in tokens)
        word = []
        start = 0
        while start < len(text):
            for end in range(min(len(text), start + self._longest), start, -1):
                if text[start:end] in self._spellings:
                    break
            else:
                raise self._unknown(text[start], text)
            word.append(self._spellings[text[start:end]])
            start = end
        return tuple(word)

    def _unknown(self, segment: str, word: str) -> InputError:
        codes = " ".join(f"U+{ord(letter):04X}" for letter in segment)
        return InputError(
            f"'{word}' has the segment '{segment}' ({codes}), which is not in {self.source}. "
            "Correct the word, or give a feature table that has it with --features."
        )

    def index(self, name: str) -> int:
        """The position of a feature among each segment's values.

        Parameters
        ----------
        name
            The feature's name.
        """
        if name not in self.names:
            raise unknown("feature", name, self.names)
        return self.names.index(name)

    def term(self, feature: int, low: int, high: int) -> str:
        """A feature with its values, as in +voice or sonority 2–4.

        Parameters
        ----------
        feature
            Its position.
        low, high
            The least and the greatest of the values.
        """
        name = self.names[feature]
        if self.ranges[feature][1] == 1:
            return "−+"[low] + name
        return f"{name} {low}" if low == high else f"{name} {low}–{high}"

    def distance(self, one: str, other: str) -> int:
        """The number of features in which two segments differ.

        Parameters
        ----------
        one, other
            The segments' symbols.
        """
        return sum(a != b for a, b in zip(self.values[one], self.values[other], strict=True))

    def point(self, segment: str) -> NaturalClass:
        """The narrowest natural class that holds a segment.

        Parameters
        ----------
        segment
            Its symbol.
        """
        if segment not in self._points:
            values = enumerate(self.values[segment])
            self._points[segment] = self.natural_class([(f, v, v) for f, v in values])
        return self._points[segment]

    def natural_class(self, bounds: Sequence[tuple[int, int, int]]) -> NaturalClass:
        """The class of the segments whose values lie within some bounds.

        Equal bounds give the same object.

        Parameters
        ----------
        bounds
            For some features: the position, the least value and the greatest. Bounds that are
            unspecified or exclude no value are dropped.
        """
        active = tuple(b for b in bounds if b[1] != UNSPECIFIED and b[1:] != self.ranges[b[0]])
        if active not in self._classes:
            self._classes[active] = NaturalClass(self, active)
        return self._classes[active]


class NaturalClass:
    """An interval for each of some features. Equal bounds are the same object."""

    __slots__ = ("_excluded", "_widened", "bounds", "features")

    def __init__(self, features: Features, bounds: Bounds) -> None:
        self.features = features
        self.bounds = bounds
        self._widened: dict[str, NaturalClass] = {}
        # A bit for each value of each feature, unspecified included, that the class rules out.
        width = max(highest for _, highest in features.ranges) + 2
        self._excluded = sum(
            (2**width - 1 - (2 ** (high + 2) - 2 ** (low + 1))) << f * width
            for f, low, high in bounds
        )

    def widen(self, segment: str) -> NaturalClass:
        """The narrowest class that holds this one and a segment."""
        if segment not in self._widened:
            v = self.features.values[segment]
            self._widened[segment] = self.features.natural_class(
                [(f, min(low, v[f]), max(high, v[f])) for f, low, high in self.bounds]
            )
        return self._widened[segment]

    def __contains__(self, segment: str) -> bool:
        return self.widen(segment) is self

    def includes(self, other: NaturalClass) -> bool:
        """Whether the other's bounds lie within these."""
        return self._excluded & other._excluded == self._excluded

    def describe(self, inventory: Collection[str]) -> str:
        """As in [+syl, −back], with only the features needed to pick it out of `inventory`."""
        values = self.features.values
        excluded = {
            (f, low, high): {s for s in inventory if not low <= values[s][f] <= high}
            for f, low, high in self.bounds
        }
        outside = set[str]().union(*excluded.values())
        needed: list[tuple[int, int, int]] = []
        while outside or not needed:
            best = max(excluded, key=lambda bound: len(excluded[bound] & outside))
            needed.append(best)
            outside -= excluded[best]
        return f"[{', '.join(self.features.term(*bound) for bound in sorted(needed))}]"
