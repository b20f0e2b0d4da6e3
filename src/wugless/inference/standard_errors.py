"""The standard error of a sum over observations that share subjects, items or other groups.

Responses of one subject rise and fall together, so they say less than as many independent ones.
Each grouping adds the covariance of the observations that share one of its levels: the multiway
clustering of Cameron, Gelbach & Miller (2011), J. Business & Economic Statistics 29: 238–249.
"""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wugless.data.counts import Floats


def independent_variance(values: Floats) -> float:
    """The variance of the sum of `values`, were they independent."""
    return float(len(values) * values.var())


def shared_variance(values: Floats, groupings: Sequence[NDArray]) -> float:
    """What the `outermost` groupings add to that. None is allowed to take any away."""
    added = 0.0
    for codes in groupings:
        totals = np.bincount(codes, values - values.mean())
        clustered = len(totals) * totals.var(ddof=1)
        added += max(clustered - independent_variance(values), 0)
    return added


def outermost(groupings: Iterable[NDArray]) -> list[NDArray]:
    """Codes for each grouping that joins some observations but not all, and is nested in no other.

    Words within stems add nothing to the stems, whose totals already hold their covariance.
    """
    coded = [pd.factorize(labels)[0] for labels in groupings]
    kept: list[NDArray] = []
    for codes in sorted(coded, key=np.max):
        levels = codes.max() + 1
        if 1 < levels < len(codes) and not any(nested(codes, outer) for outer in kept):
            kept.append(codes)
    return kept


def nested(inner: NDArray, outer: NDArray) -> bool:
    """Whether each level of one grouping lies within one level of another."""
    return bool(pd.Series(outer).groupby(inner).nunique().max() == 1)
