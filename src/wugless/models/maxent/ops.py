"""The MaxEnt kernels as PyTensor operations, and a change of variables for weights."""

from typing import Any

import numpy as np
import pytensor.tensor as pt
from pymc.logprob.transforms import Transform
from pytensor.gradient import DisconnectedType
from pytensor.graph import Apply
from scipy.sparse import csr_array

from wugless.learners.maxent.weights import Contrasts
from wugless.models.core.ops import Kernel
from wugless.models.maxent import kernels as maxent_kernels
from wugless.numerics import Floats

_RIDGE = 10  # a weight's variance, over its variance given the others


class _Choices(Kernel):
    """Its gradient is that of the plain sum of its terms."""

    function = maxent_kernels.choices
    like = (1, 0)

    def pullback(self, inputs: Any, outputs: Any, cotangents: Any) -> list[Any]:
        return [cotangents[0][0] * outputs[1], *(DisconnectedType()() for _ in inputs[1:])]

    def connection_pattern(self, node: Apply) -> list[list[bool]]:
        return [[i == 0, False] for i in range(len(node.inputs))]


def log_likelihood(weights: Any, rows: Contrasts, violations: csr_array) -> Any:
    parts = violations.data, violations.indices.astype(int), violations.indptr.astype(int)
    return pt.sum(_Choices().make_node(weights, rows.frequencies, rows.starts, *parts).outputs[0])


class _Mirror(Kernel):
    """The gradient of its second output is that of the plain sum of its terms."""

    function = maxent_kernels.mirror
    like = (0, 0, 0, 1)

    def pullback(self, inputs: Any, outputs: Any, cotangents: Any) -> list[Any]:
        parts = zip(cotangents, (1, outputs[2]), strict=False)
        slope = sum(c * by for c, by in parts if not isinstance(c.type, DisconnectedType))
        return [pt.dot(slope, outputs[3]), *(DisconnectedType()() for _ in inputs[1:])]

    def connection_pattern(self, node: Apply) -> list[list[bool]]:
        return [[i == 0, i == 0, False, False] for i in range(len(node.inputs))]


class PositiveWhiten(Transform):
    """For positive weights w near `centre` m, whose posterior has about this `precision`.

        R·u = P·(w − m) + ln(w/m)/m

    The right side is the gradient of a convex function, so one to one. It is linear across a ridge
    on which weights trade off, and logarithmic along it where a weight nears 0. Whitening the
    logarithms would bend the ridge; whitening the weights would leave a wall at each end.

    P is the precision among the weights on a ridge, and its diagonal elsewhere, since each step
    takes the cube of their number. R makes u standard normal near m.
    """

    name = "mirrored"
    ndim_supp = 1

    def __init__(self, centre: Floats, precision: Floats) -> None:
        barrier = np.diag(centre**-2)
        spread = np.linalg.inv(np.linalg.cholesky(precision + barrier)).T
        ridge = (spread**2).sum(axis=1) * (precision + barrier).diagonal() > _RIDGE
        kept = np.outer(ridge, ridge) | np.eye(len(centre), dtype=bool)
        self.centre, self.precision = centre, np.where(kept, precision, 0)
        self.order = np.argsort(~ridge, kind="stable")
        self.starts = np.append(0, np.arange(ridge.sum(), len(centre) + 1))
        self.root = (self.precision + barrier) @ spread

    def forward(self, value: Any, *inputs: Any) -> Any:
        linear = pt.dot(self.precision, value - self.centre)
        return pt.dot(np.linalg.inv(self.root), linear + pt.log(value / self.centre) / self.centre)

    def backward(self, value: Any, *inputs: Any) -> Any:
        return self.centre * pt.exp(self._solved(value)[0])

    def log_jac_det(self, value: Any, *inputs: Any) -> Any:
        constant = np.log(self.centre).sum() + np.linalg.slogdet(self.root)[1]
        return constant + self._solved(value)[1].sum()

    def _solved(self, value: Any) -> Any:
        fixed = self.precision, self.centre, self.order, self.starts
        return _Mirror().make_node(pt.dot(self.root, value), *fixed).outputs
