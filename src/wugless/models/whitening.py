"""A change of variables that spares the sampler from correlated coefficients."""

from typing import Any

import numpy as np
import pytensor.tensor as pt
from pymc.logprob.transforms import Transform

from wugless.data.counts import Floats


class Whiten(Transform):
    """Sample R·b for b, where RᵀR is a guess at b's posterior precision, scaled to determinant 1.

    The model is the same whatever the guess.
    """

    name = "whitened"
    ndim_supp = 1

    def __init__(self, precision: Floats) -> None:
        root = np.linalg.cholesky(precision).T
        self.root = root / np.exp(np.log(root.diagonal()).mean())

    def forward(self, value: Any, *inputs: Any) -> Any:
        return pt.dot(self.root, value)

    def backward(self, value: Any, *inputs: Any) -> Any:
        return pt.dot(np.linalg.inv(self.root), value)

    def log_jac_det(self, value: Any, *inputs: Any) -> Any:
        return pt.zeros(())
