"""Matching a context against all words at once, with a Python integer as the set of sites."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from wugless.data.phonology.segments import NaturalClass, Word
from wugless.learners.change import Change, Kind
from wugless.learners.mgl.contexts import Context, Side


class Sites:
    """Each place in `words` where `old` stands. Bit i of a set is `places[i]`: word, position."""

    def __init__(self, words: Sequence[Word], old: Word, kind: Kind) -> None:
        self.words = words
        n = len(old)
        if kind == "suffix":
            places = [(i, len(w) - n) for i, w in enumerate(words) if not n or w[-n:] == old]
        elif kind == "prefix":
            places = [(i, 0) for i, w in enumerate(words) if w[:n] == old]
        else:
            places = [
                (i, at)
                for i, w in enumerate(words)
                if not n or old[0] in w
                for at in range(len(w) - n + 1)
                if w[at : at + n] == old
            ]
        self.places = places
        self._left = _Flank([words[i][:at][::-1] for i, at in places])
        self._right = _Flank([words[i][at + n :] for i, at in places])
        self._firsts = self._lasts = 0
        if kind == "internal" and places:
            starts = [s for s, (i, _) in enumerate(places) if not s or places[s - 1][0] != i]
            self._firsts = _set(starts, len(places))
            self._lasts = self._firsts >> 1 | 1 << len(places) - 1

    def matching(self, context: Context) -> int:
        """The leftmost site in each word that fits a context."""
        fits = self._left.matching(context[0]) & self._right.matching(context[1])
        return first_of_each_run(fits, self._firsts, self._lasts) if self._firsts else fits

    def deriving(self, change: Change, outputs: Sequence[Word]) -> int:
        """The sites at which a change gives the word's own output."""
        places = enumerate(self.places)
        right = (s for s, (i, at) in places if change.apply(self.words[i], at) == outputs[i])
        return _set(right, len(self.places))

    def members(self, sites: int) -> list[tuple[int, int]]:
        return [self.places[site] for site in positions(sites)]


def first_of_each_run(bits: int, firsts: int, lasts: int) -> int:
    """The lowest set bit of each run; subtracting 1 within a run clears just that one."""
    return bits & ~((bits | lasts) - firsts)


def positions(bits: int) -> list[int]:
    packed = np.frombuffer(bits.to_bytes(bits.bit_length() // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, bitorder="little").view(bool).nonzero()[0].tolist()


class _Flank:
    """What lies on one side of each site, reading outward."""

    def __init__(self, strings: list[Word]) -> None:
        self._strings = strings
        self._columns: list[dict[str | None, int]] = []
        self._classes: dict[tuple[int, NaturalClass], int] = {}
        self._all = (1 << len(strings)) - 1

    def matching(self, side: Side) -> int:
        literal, natural_class, variable = side
        fits = self._all
        depth = len(literal)
        while len(self._columns) < depth + (natural_class is not None) + (not variable):
            self._add_column()
        for column, segment in zip(self._columns, literal, strict=False):
            fits &= column.get(segment, 0)
        if natural_class is not None:
            key = depth, natural_class
            if key not in self._classes:
                found = self._columns[depth].items()
                self._classes[key] = sum(sites for s, sites in found if s and s in natural_class)
            fits &= self._classes[key]
            depth += 1
        return fits if variable else fits & self._columns[depth].get(None, 0)

    def _add_column(self) -> None:
        """The sites that have each segment at the next distance; None is the word's edge."""
        depth = len(self._columns)
        found = defaultdict(list)
        for site, string in enumerate(self._strings):
            found[string[depth] if depth < len(string) else None].append(site)
        self._columns.append({s: _set(sites, len(self._strings)) for s, sites in found.items()})


def _set(members: Iterable[int], size: int) -> int:
    packed = bytearray(size // 8 + 1)
    for member in members:
        packed[member >> 3] |= 1 << (member & 7)
    return int.from_bytes(packed, "little")
