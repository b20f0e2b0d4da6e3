"""A choice among candidates, whose probabilities many trials share."""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd
import pytensor.tensor as pt
from pytensor.tensor.random.op import RandomVariable

from wugless.data.experiments.forecast import Forecast
from wugless.models.core.ops import Distribution, Tensor
from wugless.numerics import Floats, Ints


class Cells(NamedTuple):
    """Trials of one subject with the same probabilities share a cell."""

    grammar: Floats
    subject: Ints
    of_trial: Ints

    @classmethod
    def of(cls, data: Forecast) -> Self:
        subject = pd.factorize(data.trials.frame["subject"])[0]
        keys = np.column_stack([subject, data.grammar])
        distinct, of_trial = np.unique(keys, axis=0, return_inverse=True)
        return cls(distinct[:, 1:], distinct[:, 0].astype(np.int64), of_trial)


class _ChoiceRV(RandomVariable):
    name = "choice_in_cell"
    signature = "(m,c),()->()"
    dtype = "int64"

    def rng_fn(self, rng: np.random.Generator, chances: Floats, cell: Ints, size: tuple) -> Ints:
        limits = np.take_along_axis(chances[..., 0, :, :-1].cumsum(axis=-1), cell[..., None], -2)
        return (limits < rng.random((*size, 1))).sum(axis=-1)


class Choice(Distribution):
    """``pm.Categorical(chances[cell])``, without repeating the chances for every trial."""

    rv_op = _ChoiceRV()

    @staticmethod
    def logp(value: Tensor, chances: Tensor, cell: Tensor) -> Tensor:
        return pt.log(chances).ravel()[cell * chances.shape[-1] + value]
