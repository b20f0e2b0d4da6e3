"""From a frequency list and a set of paradigms to counts, with floors and homographs as ranges."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from wugless.data.counts import Counts, point_values
from wugless.data.frequency_list import read_frequency_list
from wugless.errors import InputError, unknown

PARADIGMS = ("russian-verbs",)


@dataclass(frozen=True)
class Paradigm:
    """A lexeme's forms in each cell, and those of them that can also be read as something else."""

    lexeme: str
    attributes: Mapping[str, str]
    forms: Mapping[str, Collection[str]]
    homographs: Collection[str] = ()


def count_list(path: str | Path, *, paradigms: str, floor: int | None = None) -> Counts:
    """Count the cells of built-in `paradigms` in a frequency list.

    The floor defaults to the least count in the list.
    """
    if paradigms not in PARADIGMS:
        raise unknown("paradigms", paradigms, PARADIGMS)
    from wugless.data.russian import dictionary, verbs

    analyzer = dictionary.analyzer()
    words = read_frequency_list(path, dictionary.fold)
    found = verbs.paradigms(analyzer, words.tokens)
    floor = words.floor if floor is None else floor
    return tally(found, verbs.CELLS, words.tokens, floor=floor, source=Path(path).name)


def tally(
    paradigms: Iterable[Paradigm],
    cells: Sequence[str],
    tokens: Mapping[str, int],
    *,
    floor: int,
    source: str,
) -> Counts:
    """Add up each cell's forms. A form with one reading counts toward both ends of the range, and
    a form with more only toward the upper end. Lexemes without a listed form are left out.
    """
    rows = sorted(paradigms, key=lambda paradigm: paradigm.lexeme)
    readings = Counter(form for p in rows for cell in cells for form in p.forms[cell])
    lower, upper = np.zeros((2, len(rows), len(cells)), np.int64)
    shared = np.zeros(lower.shape, bool)
    for i, paradigm in enumerate(rows):
        for k, cell in enumerate(cells):
            for form in paradigm.forms[cell]:
                heard = tokens.get(form, 0)
                upper[i, k] += heard
                if readings[form] > 1 or form in paradigm.homographs:
                    shared[i, k] = True
                else:
                    lower[i, k] += heard
    listed = (upper >= floor).any(axis=1)
    if not listed.any():
        raise InputError(f"{source}: the list holds no form of these paradigms.")
    index = pd.Index([p.lexeme for p in rows], name="lexeme")
    attributes = pd.DataFrame([p.attributes for p in rows], index)
    count = point_values(lower, upper, shared)
    counts = Counts(tuple(cells), attributes, count, lower, upper, shared, source=source)
    return counts.take(listed).floored(floor)
