"""Changes of variables that make the posterior easier to sample, and leave the model as it is."""

import numpy as np
import pytensor.tensor as pt
from numpy.typing import NDArray
from pymc.distributions.transforms import LogExpM1, ZeroSumTransform
from pytensor.graph import Variable
from pytensor.tensor import TensorVariable
from scipy.linalg import null_space


class Softplus(LogExpM1):
    """For a hierarchical scale. Unlike a log, it puts no steep wall at large values."""

    name = "softplus"  # PyMC misreads its own name for this, which has underscores


class PooledZeroSum(ZeroSumTransform):
    """For the logits of cells, some of which are nearly always seen as a sum.

    The data then fix ln Σ exp(logit) over such a group and little else, which leaves a thin, curved
    ridge. So the sampler sees each logit raised by its group's ln mean exp(logit) − mean(logit),
    and the ridge is straight. That amount depends only on differences within the group, which it
    does not change. The map is therefore a shear, whose Jacobian is 1. A rotation then gives the
    differences within groups axes of their own, along which the sampler can take long steps.

    Parameters
    ----------
    groups
        A label for each cell's group.
    """

    __props__ = ("groups",)

    def __init__(self, groups: NDArray[np.int64]) -> None:
        super().__init__([-1])
        self.groups = tuple(groups)
        together = groups[:, None] == groups
        self.averaging = together / together.sum(axis=0)
        within = null_space(self.averaging).T
        between = null_space(np.vstack([within, np.ones(len(groups))])).T
        self.axes = np.vstack([between, within])

    def forward(self, value: TensorVariable, *inputs: Variable) -> TensorVariable:
        return (value + self._excess(value)) @ self.axes.T

    def backward(self, value: TensorVariable, *inputs: Variable) -> TensorVariable:
        raised = value @ self.axes
        return raised - self._excess(raised)

    def _excess(self, logit: TensorVariable) -> TensorVariable:
        differences = logit - logit @ self.averaging
        excess = pt.log(pt.exp(differences) @ self.averaging)
        return excess - excess.mean(axis=-1, keepdims=True)
