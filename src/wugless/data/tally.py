"""From a frequency list and a set of paradigms to counts, with floors and homographs as ranges."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wugless.data.counts import Counts
from wugless.data.limits import MAX_COUNT, paradigm_size
from wugless.errors import InputError


@dataclass(frozen=True)
class Paradigm:
    """A lexeme's forms in each cell, and those of them that can also be read as something else."""

    lexeme: str
    attributes: Mapping[str, str]
    forms: Mapping[str, Collection[str]]
    homographs: Collection[str] = ()


def tally(
    paradigms: Iterable[Paradigm],
    cells: Sequence[str],
    tokens: Mapping[str, int],
    *,
    floor: int,
    source: str,
) -> Counts:
    """Add up each cell's forms. A form with one reading counts toward both ends of the range, and
    a form with more only toward the upper end. A cell without forms is unknown. Lexemes without a
    listed form are left out.
    """
    rows = sorted(paradigms, key=lambda paradigm: paradigm.lexeme)
    paradigm_size(len(rows), len(cells), source)
    readings = Counter(form for p in rows for cell in cells for form in p.forms.get(cell, ()))
    lower, upper = np.zeros((2, len(rows), len(cells)), np.int64)
    shared, formless = np.zeros((2, *lower.shape), bool)
    for i, paradigm in enumerate(rows):
        for k, cell in enumerate(cells):
            formless[i, k] = not paradigm.forms.get(cell)
            for form in paradigm.forms.get(cell, ()):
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
    upper[formless] = MAX_COUNT
    counts = Counts.between(lower, upper, shared | formless, cells, attributes, source)
    return counts.take(listed).floored(floor)
