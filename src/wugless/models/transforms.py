"""Changes of variables that make the posterior easier to sample, and leave the model as it is."""

from typing import Any

import numpy as np
import pytensor.tensor as pt
from pymc.distributions.transforms import LogExpM1
from pymc.logprob.transforms import Transform

from wugless.data.counts import Floats


class Softplus(LogExpM1):
    """For a hierarchical scale. Unlike a log, it puts no steep wall at large values."""

    name = "softplus"  # PyMC misreads its own name for this, which has underscores


class Whiten(Transform):
    """Sample R·b for b, where RᵀR guesses b's posterior precision, scaled to determinant 1."""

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
