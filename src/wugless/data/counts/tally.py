"""From the tokens of forms to the counts of cells, with each token counted once."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wugless.data.counts.counts import Counts
from wugless.data.counts.syncretism import Syncretism
from wugless.data.limits import MAX_COUNT, paradigm_size
from wugless.errors import InputError
from wugless.numerics import Bools, Ints


@dataclass(frozen=True)
class Paradigm:
    """A lexeme's forms in each cell, and those of them that have a reading outside these cells."""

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
    """Count paradigms in a frequency list. Lexemes without a listed form are left out.

    Parameters
    ----------
    paradigms
        A form that two of them have is a homograph.
    cells
        The cells to count.
    tokens
        The list's count of each form.
    floor
        The least count that the list has.
    source
        The list's name.
    """
    ordered = sorted(paradigms, key=lambda paradigm: paradigm.lexeme)
    paradigm_size(len(ordered), len(cells), source)
    lexemes_with: Counter[str] = Counter()
    for paradigm in ordered:
        lexemes_with.update({form for cell in cells for form in paradigm.forms.get(cell, ())})

    rows = []
    for paradigm in ordered:
        for cell in cells:
            for form in paradigm.forms.get(cell, ()):
                homograph = lexemes_with[form] > 1 or form in paradigm.homographs
                rows.append((paradigm.lexeme, cell, form, tokens.get(form, 0), homograph))
    forms = pd.DataFrame(rows, columns=["lexeme", "cell", "form", "tokens", "homograph"])
    index = pd.Index([paradigm.lexeme for paradigm in ordered], name="lexeme")
    attributes = pd.DataFrame([paradigm.attributes for paradigm in ordered], index)

    if forms["tokens"].any():
        counts = tally_forms(forms, cells, attributes, source=source)
        listed = ((counts.upper >= floor) & ~counts.unknown).any(axis=1)
        if listed.any():
            return counts.take(listed).floored(floor)
    raise InputError(f"{source}: the list holds no form of these paradigms.")


def tally_forms(
    rows: pd.DataFrame, cells: Sequence[str], attributes: pd.DataFrame, *, source: str
) -> Counts:
    """Add up each cell's forms.

    A form with one reading counts toward both ends of its cell's range, and any other only toward
    the upper end. Cells that share a form make a syncretic set, whose sum has that form once. A
    cell without forms is unknown.

    Parameters
    ----------
    rows
        A row for each form in each cell: `lexeme`, `cell`, `form`, its `tokens` (−1 if unknown),
        and whether it is a `homograph`, with a reading outside this lexeme's `cells`. Rows of one
        lexeme that have the same form are the same tokens.
    cells
        The cells to count.
    attributes
        A row for each lexeme to count, indexed by it.
    source
        The name of the data.
    """
    shape = (len(attributes), len(cells))
    paradigm_size(*shape, source)
    rows = rows[rows["lexeme"].isin(attributes.index) & rows["cell"].isin(cells)]
    rows = rows.drop_duplicates(["lexeme", "cell", "form"])
    lexeme = attributes.index.get_indexer(rows["lexeme"])
    place = lexeme * len(cells) + pd.Index(cells).get_indexer(rows["cell"])
    form = rows.groupby(["lexeme", "form"], sort=False).ngroup().to_numpy()
    counted = rows["tokens"].to_numpy() >= 0
    tokens = rows["tokens"].to_numpy(np.int64) * counted
    homograph = rows["homograph"].to_numpy(bool)
    syncretic = (np.bincount(form)[form] > 1) & counted

    def added(values: Ints | Bools, at: Ints = place) -> Ints:
        sums = np.zeros(shape[0] * shape[1], np.int64)
        np.add.at(sums, at, values.astype(np.int64))
        return np.minimum(sums, MAX_COUNT).reshape(shape)

    unknown = (added(counted) == 0) | (added(~counted) > 0)
    shared = unknown | (added(homograph) > 0)
    lower = added(tokens * ~homograph * ~syncretic)
    upper = np.where(unknown, MAX_COUNT, added(tokens))
    syncretism = Syncretism.none(shape)
    if syncretic.any():
        first = _first_linked(place[syncretic], form[syncretic], lower.size)
        once = tokens * ~pd.Series(form).duplicated().to_numpy()
        sets = Syncretism.of(first.reshape(shape), lower, upper)
        least = sets.spread(added(once * ~homograph, first[place]))
        most = sets.spread(added(once, first[place]))
        most[sets.sums(unknown) > 0] = MAX_COUNT
        shared = sets.sums(shared) > 0
        syncretism = Syncretism.of(sets.first, least, most)
    return Counts.between(lower, upper, shared, cells, attributes, source, syncretism)


def _first_linked(place: Ints, form: Ints, places: int) -> Ints:
    """For each place in the table, the first one to which a chain of shared forms links it."""
    first = np.arange(places)
    while True:
        first_of_form = np.full(form.max() + 1, places)
        np.minimum.at(first_of_form, form, first[place])
        if np.array_equal(first_of_form[form], first[place]):
            return first
        np.minimum.at(first, place, first_of_form[form])
