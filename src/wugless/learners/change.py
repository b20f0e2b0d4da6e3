"""The change that turns one word into another."""

from typing import Literal, NamedTuple

from wugless.data.phonology.segments import Word

type Kind = Literal["suffix", "prefix", "internal"]


class Change(NamedTuple):
    """A → B at the end of a word, at its start, or inside it."""

    old: Word
    new: Word
    kind: Kind

    def apply(self, word: Word, at: int) -> Word:
        return word[:at] + self.new + word[at + len(self.old) :]


def shared_start(one: Word, other: Word) -> int:
    """The length of the longest common prefix."""
    n = 0
    most = min(len(one), len(other))
    while n < most and one[n] == other[n]:
        n += 1
    return n


def parse(source: Word, product: Word) -> tuple[Change, int]:
    """The change, and where in `source` it starts. No change is an empty suffix.

    The longest common prefix is stripped, then the longest common suffix. Where both are
    non-empty, the other order is used if it makes the change a prefix.
    """
    start = shared_start(source, product)
    end = shared_start(source[start:][::-1], product[start:][::-1])
    kind: Kind = "prefix" if end else "suffix"
    if start and end:
        tail = shared_start(source[::-1], product[::-1])
        if shared_start(source[:-tail], product[:-tail]):
            kind = "internal"
        else:
            return Change(source[:-tail], product[:-tail], "prefix"), 0
    old = source[start : len(source) - end]
    new = product[start : len(product) - end]
    return Change(old, new, kind), start
