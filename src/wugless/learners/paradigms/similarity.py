"""Morphophonological similarity (mpSim) of Daland, Sims & Pierrehumbert (2007: §3.4)."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from wugless.data.phonology.consonants import CONSONANTS
from wugless.numerics import Floats


def similarity(
    consonants: Iterable[str], features: Mapping[str, Sequence[object]] = CONSONANTS
) -> Floats:
    """The matrix of 1, 2/3, 1/3 and 0 for consonants that differ in 0, 1, 2 and more features.

    A label that `features` lacks is similar to itself alone, so any classes can be used.
    """
    labels = list(consonants)
    matrix = np.eye(len(labels))
    known = [(i, features[label]) for i, label in enumerate(labels) if label in features]
    for i, first in known:
        for j, second in known:
            differences = sum(a != b for a, b in zip(first, second, strict=True))
            matrix[i, j] = max(0, 3 - differences) / 3
    return matrix
