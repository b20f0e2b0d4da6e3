"""The MaxEnt kernels as PyTensor operations, and a change of variables for weights."""

from typing import Any

import numpy as np
import pytensor.tensor as pt
from pymc.logprob.transforms import Transform
from pytensor.gradient import DisconnectedType
from pytensor.graph import Apply

from wugless.data.counts import Floats
from wugless.models import maxent_kernels
from wugless.models.ops import Kernel


class _Choices(Kernel):
    """Its gradient is that of the plain sum of its terms."""

    function = maxent_kernels.choices
    like = (0, 0)

    def pullback(self, inputs: Any, outputs: Any, cotangents: Any) -> list[Any]:
        return [cotangents[0] * outputs[1], DisconnectedType()(), DisconnectedType()()]

    def connection_pattern(self, node: Apply) -> list[list[bool]]:
        return [[i == 0, False] for i in range(3)]


def log_likelihood(harmony: Any, counts: Floats, starts: Any) -> Any:
    return pt.sum(_Choices().make_node(harmony, counts, starts).outputs[0])


class _Mirror(Kernel):
    """The gradient of its second output is that of the plain sum of its terms."""

    function = maxent_kernels.mirror
    like = (0, 0, 0, 1)

    def pullback(self, inputs: Any, outputs: Any, cotangents: Any) -> list[Any]:
        parts = zip(cotangents, (1, outputs[2]), strict=False)
        slope = sum(c * by for c, by in parts if not isinstance(c.type, DisconnectedType))
        return [pt.dot(slope, outputs[3]), DisconnectedType()(), DisconnectedType()()]

    def connection_pattern(self, node: Apply) -> list[list[bool]]:
        return [[i == 0, i == 0, False, False] for i in range(3)]


class PositiveWhiten(Transform):
    """For positive weights w near `centre` m, whose posterior has about this `precision` P.

        u = L⁻¹ (P·(w − m) + ln(w/m)/m),   LLᵀ = P + diag(1/m²)

    This is the gradient of a convex function, so one to one. It is linear across a ridge on which
    weights trade off, and logarithmic along it where a weight nears 0. Whitening the logarithms
    would bend the ridge; whitening the weights would leave a wall at each end.
    """

    name = "mirrored"
    ndim_supp = 1

    def __init__(self, centre: Floats, precision: Floats) -> None:
        self.centre, self.precision = centre, precision
        self.root = np.linalg.cholesky(precision + np.diag(centre**-2))

    def forward(self, value: Any, *inputs: Any) -> Any:
        linear = pt.dot(self.precision, value - self.centre)
        return pt.dot(np.linalg.inv(self.root), linear + pt.log(value / self.centre) / self.centre)

    def backward(self, value: Any, *inputs: Any) -> Any:
        return self.centre * pt.exp(self._solved(value)[0])

    def log_jac_det(self, value: Any, *inputs: Any) -> Any:
        return np.log(self.centre * self.root.diagonal()).sum() + self._solved(value)[1].sum()

    def _solved(self, value: Any) -> Any:
        return _Mirror().make_node(pt.dot(self.root, value), self.precision, self.centre).outputs
