"""Constraints that can judge any word, and so make tableaux from pairs."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import zip_longest

import pandas as pd

from wugless.data.phonology.segments import Features, Word
from wugless.data.phonology.spelling import Spelling
from wugless.data.tableaux.tableaux import Candidate, Tableaux
from wugless.data.tables.table import TableSource, read_table
from wugless.errors import InputError

_EDGE = "#"
_ITEM = re.compile(r"\{[^}]*\}|\[[^\]]*\]|\S+")


@dataclass(frozen=True)
class Constraint:
    """A constraint that can judge any word, by counting the matches of a pattern.

    Parameters
    ----------
    name
        Its name in tableaux and results.
    pattern
        A sequence, with spaces between, of segments, sets such as {k, g}, classes such as
        [-son, +voice], . for any segment and # for the word's edge. | separates alternatives.
    faithfulness
        If true, it counts the matches in the input that include a segment which the output changes.
        Otherwise it is markedness, and counts the matches in the output.
    initial
        The weight at which the `GLA` starts it.
    """

    name: str
    pattern: str
    faithfulness: bool = False
    initial: float | None = None

    def violations(self, source: Word, product: Word, features: Features) -> int:
        """How many times a candidate violates the constraint.

        Parameters
        ----------
        source, product
            The input and the candidate, as tuples of segments.
        features
            The table that defines the pattern's segments and classes.
        """
        word = (_EDGE, *(source if self.faithfulness else product), _EDGE)
        changed = _changed(source, product) if self.faithfulness else None
        return sum(
            all(word[start + i] in item for i, item in enumerate(items))
            for items in _compiled(self.name, self.pattern, features, len(features.values))
            for start in range(len(word) - len(items) + 1)
            if changed is None or not changed.isdisjoint(range(start - 1, start - 1 + len(items)))
        )


def read_constraints(source: TableSource) -> tuple[Constraint, ...]:
    """Read constraints with which to learn from pairs.

    Parameters
    ----------
    source
        A file or DataFrame with the columns `name`, `kind` (markedness or faithfulness), `pattern`
        and, if wanted, `initial`. See `Constraint`.
    """
    table = read_table(source)
    kinds = table.labels("kind").str.lower()
    table.refuse(
        ~kinds.isin(["markedness", "faithfulness"]), kinds, "is not markedness or faithfulness."
    )
    initial: list[float | None] = [None] * len(kinds)
    if table.find("initial"):
        initial = [None if pd.isna(v) else v for v in table.numbers("initial").tolist()]
    columns = table.labels("name"), table.labels("pattern"), kinds == "faithfulness", initial
    return tuple(Constraint(*row) for row in zip(*columns, strict=True))


def make_tableaux(
    constraints: Sequence[Constraint],
    candidates: Mapping[Word, Mapping[Word, float]],
    spelling: Spelling,
    source: str,
) -> Tableaux:
    """Tableaux from each input's candidates and their frequencies, in that order."""
    rows = [
        Candidate(
            _label(word, spelling),
            _label(output, spelling),
            frequency,
            [constraint.violations(word, output, spelling.features) for constraint in constraints],
        )
        for word, outputs in candidates.items()
        for output, frequency in outputs.items()
    ]
    return replace(
        Tableaux.of([constraint.name for constraint in constraints], rows, source),
        initial=tuple(constraint.initial for constraint in constraints),
        faithfulness=tuple(constraint.faithfulness for constraint in constraints),
    )


def _label(word: Word, spelling: Spelling) -> str:
    """The segments, with spaces only where the word would be misread without: t ʃ is not tʃ."""
    with suppress(InputError):
        if spelling.features.split("".join(word)) == word:
            return "".join(word)
    return " ".join(word)


@lru_cache(maxsize=64)
def _changed(source: Word, product: Word) -> frozenset[int]:
    """The input's positions that differ, aligned at whichever edge makes them fewer."""

    def differing(one: Iterable[str], other: Iterable[str]) -> list[int]:
        return [i for i, (a, b) in enumerate(zip_longest(one, other)) if a and a != b]

    from_right = [len(source) - 1 - i for i in differing(source[::-1], product[::-1])]
    return min(frozenset(differing(source, product)), frozenset(from_right), key=len)


@lru_cache(maxsize=4096)
def _compiled(name: str, pattern: str, features: Features, size: int) -> list[list[frozenset[str]]]:
    """The table's `size` renews the cache when it gains a diphthong."""
    try:
        options = [[_members(i, features) for i in _ITEM.findall(o)] for o in pattern.split("|")]
    except InputError as error:
        raise InputError(f"In the constraint '{name}': {error}") from None
    if not all(options):
        raise InputError(f"The constraint '{name}' has an empty pattern.")
    return options


def _members(item: str, features: Features) -> frozenset[str]:
    if item == _EDGE:
        return frozenset([_EDGE])
    if item == ".":
        return frozenset(features.values)
    parts = item[1:-1].replace(",", " ").split() if item[0] in "{[" else [item]
    if item[0] != "[":
        segments = [features.split(part) for part in parts]
        if any(len(segment) != 1 for segment in segments):
            raise InputError(f"'{item}' needs spaces between its segments.")
        return frozenset(segment for (segment,) in segments)
    if any(part[0] not in "+-−" for part in parts):
        raise InputError(f"each feature in '{item}' needs a + or a -.")
    wanted = [(features.index(part[1:]), int(part[0] == "+")) for part in parts]
    return frozenset(s for s, v in features.values.items() if all(v[f] == n for f, n in wanted))
