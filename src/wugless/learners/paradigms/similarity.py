"""Morphophonological similarity (mpSim) of Daland, Sims & Pierrehumbert (2007: §3.4)."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from wugless.data.phonology.consonants import CONSONANTS
from wugless.numerics import Floats

_UNRELATED = 3  # consonants that differ in this many features have no similarity


def similarity(
    consonants: Iterable[str], features: Mapping[str, Sequence[object]] = CONSONANTS
) -> Floats:
    """mpSim: 1, 2/3, 1/3 and 0 for consonants that differ in 0, 1, 2 and more features.

    Parameters
    ----------
    consonants
        Their labels. One that `features` lacks is similar to itself alone, so any classes can be
        used.
    features
        The values of each consonant's features. By default, a small table of IPA consonants.

    Returns
    -------
    array
        Consonant × consonant.

    References
    ----------
    Daland, Sims & Pierrehumbert (2007), §3.4.
    """
    labels = list(consonants)
    matrix = np.eye(len(labels))
    known = [(i, features[label]) for i, label in enumerate(labels) if label in features]
    for i, first in known:
        for j, second in known:
            differences = sum(a != b for a, b in zip(first, second, strict=True))
            matrix[i, j] = max(0, _UNRELATED - differences) / _UNRELATED
    return matrix
