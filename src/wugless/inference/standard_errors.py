"""The standard error of a sum over observations that share subjects, items or other groups.

Responses of one subject rise and fall together, so they say less than as many independent ones.
Each grouping adds the covariance of the observations that share one of its levels: the multiway
clustering of Cameron, Gelbach & Miller (2011), J. Business & Economic Statistics 29: 238–249.
"""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import stdtrit

from wugless.numerics import Floats


def independent_variance(values: Floats) -> float:
    """The variance of the sum of `values`, were they independent."""
    return float(len(values) * values.var())


def shared_variance(values: Floats, groupings: Sequence[NDArray]) -> float:
    """What the `outermost` groupings add to that. None is allowed to take any away."""
    independent = independent_variance(values)
    return sum(max(_clustered(values, codes) - independent, 0) for codes in groupings)


def margin(held_out: Floats, values: Floats, groupings: Sequence[NDArray]) -> float:
    """Half the width of a 95% interval for the sum of `held_out`.

    A variance from 20 subjects is itself uncertain, so two standard errors are too few. The
    multiplier is Student's t, on the degrees of freedom of Satterthwaite (1946), Biometrics
    Bulletin 2: 110–114.

    Parameters
    ----------
    held_out
        A value for each observation or group that was held out.
    values, groupings
        As for `shared_variance`.
    """
    freedom = max(len(held_out) - 1, 1)
    own = independent_variance(held_out) * len(held_out) / freedom
    variance = own + shared_variance(values, groupings)
    if variance == 0:
        return 0.0
    unsteadiness = own**2 / freedom
    for codes in groupings:
        clustered = _clustered(values, codes)
        if clustered > independent_variance(values):
            unsteadiness += clustered**2 / codes.max()
    degrees = max(variance**2 / unsteadiness, 1)
    return float(stdtrit(degrees, 0.975) * np.sqrt(variance))


def _clustered(values: Floats, codes: NDArray) -> float:
    """The variance of the sum of `values`, from their totals in the levels of one grouping."""
    totals = np.bincount(codes, values - values.mean())
    return float(len(totals) * totals.var(ddof=1))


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
