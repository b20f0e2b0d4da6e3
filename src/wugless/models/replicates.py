"""A table of counts in which some are replaced by simulated ones."""

from dataclasses import replace

import numpy as np

from wugless.data.counts import Bools, Counts, Ints


def with_counts(counts: Counts, where: Bools, values: Ints) -> Counts:
    """The cells `where` get these true counts, and show them as a list with this floor would."""
    ends = counts.ranges
    ends[:, where] = np.where(values < counts.floor, 0, values)
    lower, count, upper = ends
    return replace(counts, lower=lower, count=count, upper=upper, simulated=True).floored(
        counts.floor
    )
