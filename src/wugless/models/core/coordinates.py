"""Changes of variables that make a posterior easier to sample, and leave the model as it is."""

from typing import NamedTuple

from wugless.models.core.ops import Tensor
from wugless.numerics import Floats


class Coordinates(NamedTuple):
    """A change of variables for several of a model's variables together.

    A PyMC transform sees one variable. This is for variables whose posterior is tied together,
    as an intercept's is to the subjects' effects. The density is still that of the `pm.Model`.

    Parameters
    ----------
    position
        A new vector, in which the sampler moves.
    values
        Each variable by name, as an expression of `position` and of the model's other variables.
    log_jacobian
        ln |∂values/∂position|, less any constant.
    start
        The position near which chains begin.
    """

    position: Tensor
    values: dict[str, Tensor]
    log_jacobian: Tensor
    start: Floats
