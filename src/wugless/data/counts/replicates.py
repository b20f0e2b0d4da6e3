"""A table of counts in which some are replaced by simulated ones."""

from dataclasses import replace

import numpy as np

from wugless.data.counts.counts import Counts
from wugless.data.counts.syncretism import Syncretism
from wugless.numerics import Bools, Ints


def with_counts(counts: Counts, where: Bools, values: Ints) -> Counts:
    """The cells `where` get these true counts, and show them as a list with this floor would.

    Of a syncretic set, only the sum of the values is shown.
    """
    sets = counts.syncretism
    true = np.zeros_like(counts.count)
    true[where] = values
    sums = sets.sums(true)
    sums[sums < counts.floor] = 0
    lower = np.where(where, sums * ~sets.mask, counts.lower)
    upper = np.where(where, sums, counts.upper)
    even = sets.split(sums, np.ones(sums.shape), lower, upper)
    count = np.where(where, even, counts.count)
    replaced = where & sets.mask
    least = np.where(replaced, sums, sets.lower)
    most = np.where(replaced, sums, sets.upper)
    syncretism = Syncretism(sets.first, least, most)
    table = replace(counts, lower=lower, count=count, upper=upper, syncretism=syncretism)
    return replace(table, simulated=True).floored(counts.floor)
