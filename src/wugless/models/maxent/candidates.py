"""Tableaux as tableau × candidate arrays, and the distribution of their frequencies."""

import numpy as np
import pymc as pm
from numpy.typing import NDArray
from pytensor.tensor.random.op import RandomVariable
from scipy import sparse

from wugless.data.tableaux.tableaux import Tableaux
from wugless.learners.maxent.weights import Contrasts
from wugless.models.core.ops import Distribution, Tensor
from wugless.models.core.sparse import times
from wugless.numerics import Floats, Ints

_NO_CANDIDATE = -1e100  # the harmony past a tableau's end


def places(data: Tableaux) -> tuple[Ints, Ints]:
    """Each candidate's tableau, and its place there."""
    owners = data.owners
    return owners, np.arange(len(owners)) - data.starts[owners]


def padded(data: Tableaux, values: NDArray) -> NDArray:
    """A value for each candidate as tableau × place, with 0 past a tableau's end."""
    table = np.zeros((len(data), np.diff(data.starts).max()), values.dtype)
    table[places(data)] = values
    return table


def log_shares(data: Tableaux, group: Ints, varying: list[int], weights: Tensor) -> Tensor:
    """Tableau × place: each candidate's log-probability, in the open `pm.Model`.

    Parameters
    ----------
    data, group
        The tableaux, and the group of each. Those that are alike in a group are worked out once.
    varying
        The places of the constraints for which each group has a deviation.
    weights
        The weights, followed by one group's deviations after another's.
    """
    rows = Contrasts.of(data, group)
    marks = sparse.coo_array(rows.violations[:, varying])
    columns = rows.groups[marks.row] * len(varying) + marks.col
    shape = (len(rows.groups), (group.max() + 1) * len(varying))
    own = sparse.csr_array((marks.data, (marks.row, columns)), shape)
    harmony = -times(
        "violations", sparse.hstack([sparse.csr_array(rows.violations), own], "csr"), weights
    )

    _, examples, kind = np.unique(
        rows.places[data.starts[:-1]], return_index=True, return_inverse=True
    )
    row = pm.Data("candidate_row", padded(data, rows.places)[examples])
    exists = padded(data, np.ones(len(rows.places)))[examples]
    table = harmony[row.ravel()].reshape(row.shape) + pm.Data(
        "padding", _NO_CANDIDATE * (1 - exists)
    )
    return pm.math.log_softmax(table, axis=1)[pm.Data("tableau_kind", kind, dims="tableau")]


class _FrequenciesRV(RandomVariable):
    name = "frequencies"
    signature = "(c),()->(c)"
    dtype = "float64"

    def rng_fn(
        self, rng: np.random.Generator, log_shares: Floats, total: Floats, size: tuple
    ) -> Floats:
        """A fractional total is drawn as the next whole number."""
        tokens = np.ceil(total - 1e-9).astype(np.int64)
        # Reversed, so that what rounding leaves over goes to a real candidate.
        counts = rng.multinomial(tokens, np.exp(log_shares)[..., ::-1])[..., ::-1]
        return counts * (total / np.maximum(tokens, 1))[..., None]


class Frequencies(Distribution):
    """Multinomial, but without its coefficient, as is usual, and so defined for fractions too."""

    rv_op = _FrequenciesRV()

    @staticmethod
    def logp(value: Tensor, log_shares: Tensor, total: Tensor) -> Tensor:
        return (value * log_shares).sum(axis=-1)
