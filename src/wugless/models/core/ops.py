"""How numba kernels and NumPy functions become parts of a PyMC model."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from numpy.typing import NDArray
from pytensor.gradient import disconnected_type
from pytensor.graph import Apply, Op, Variable
from pytensor.link.numba.dispatch.basic import register_funcify_and_cache_key
from pytensor.tensor import TensorLike, TensorVariable

from wugless import kernel_sources

type Tensor = Any  # a symbolic array. PyTensor's own annotations do not follow its operators.


class Kernel(Op):
    """An operation that calls a numba function.

    Attributes
    ----------
    function
        The function. It returns arrays, which have the types of the inputs at the places `like`.
    parameters, results
        How many of the first inputs and outputs take part in the gradient.
    """

    __props__ = ()
    function: ClassVar[Callable]
    like: ClassVar[tuple[int, ...]]
    parameters: ClassVar[int] = 1
    results: ClassVar[int] = 1

    def __call__(self, *inputs: TensorLike) -> list[Tensor]:  # type: ignore[override]
        return self.make_node(*inputs).outputs

    def slopes(self, inputs: Tensor, outputs: Tensor, cotangents: Tensor) -> list[Tensor]:
        """The gradient in each parameter. By default the further outputs are its derivatives."""
        return [cotangents[0] * slope for slope in outputs[1 : 1 + self.parameters]]

    def make_node(self, *arguments: TensorLike) -> Apply:
        inputs = [pt.as_tensor(argument) for argument in arguments]
        return Apply(self, inputs, [inputs[place].type() for place in self.like])

    def perform(self, node: Apply, inputs: Sequence[NDArray], outputs: list[list]) -> None:
        values = type(self).function(
            *(np.require(array, requirements=["C", "W"]) for array in inputs)
        )
        for output, value in zip(outputs, values if len(outputs) > 1 else [values], strict=True):
            output[0] = value

    def infer_shape(self, *arguments: Tensor) -> list[Tensor]:
        shapes = arguments[-1]
        return [shapes[place] for place in self.like]

    def pullback(self, inputs: Tensor, outputs: Tensor, cotangents: Tensor) -> list[Variable]:
        others = [disconnected_type() for _ in inputs[self.parameters :]]
        return [*self.slopes(inputs, outputs, cotangents), *others]

    def connection_pattern(self, node: Apply) -> list[list[bool]]:
        return [
            [i < self.parameters and k < self.results for k in range(len(node.outputs))]
            for i in range(len(node.inputs))
        ]


@register_funcify_and_cache_key(Kernel)
def _compile(op: Kernel, **_: object) -> tuple[Callable, str]:
    """Compiled code outlives an upgrade of wugless, so it is filed under its source."""
    function = type(op).function
    return function, function.__name__ + kernel_sources.fingerprint(inspect.unwrap(function))


class Indexing(Op):
    """An operation that turns data into the index arrays of a kernel, with a NumPy function.

    It remembers its last result, since the data do not change while a model is sampled.

    Parameters
    ----------
    function
        Takes arrays, and returns several.
    types
        The type of each of those, such as ``pt.dvector``.
    """

    __props__ = ("function", "types")

    def __init__(self, function: Callable, types: tuple[pt.TensorType, ...]) -> None:
        self.function = function
        self.types = types
        self.last: tuple[list, Sequence[NDArray]] = ([], [])

    def __call__(self, *inputs: TensorLike) -> list[Tensor]:  # type: ignore[override]
        return self.make_node(*inputs).outputs

    def make_node(self, *arguments: TensorLike) -> Apply:
        return Apply(self, list(map(pt.as_tensor, arguments)), [kind() for kind in self.types])

    def perform(self, node: Apply, inputs: Sequence[NDArray], outputs: list[list]) -> None:
        given = [(array.shape, array.tobytes()) for array in inputs]
        known, results = self.last
        if given != known:
            results = self.function(*inputs)
            self.last = (given, results)
        for output, result in zip(outputs, results, strict=True):
            output[0] = result

    def connection_pattern(self, node: Apply) -> list[list[bool]]:
        return [[False] * len(node.outputs)] * len(node.inputs)


class Distribution(pm.Distribution):
    """A PyMC distribution whose arguments go by position. A subclass has `rv_op` and `logp`."""

    @classmethod
    def dist(cls, *parameters: TensorLike, **options: Any) -> TensorVariable:
        return super().dist(list(map(pt.as_tensor, parameters)), **options)


def count_data(name: str, values: NDArray, dims: str | tuple[str, ...] | None = None) -> Tensor:
    """Add counts to the open model as `pm.Data` of floats. PyMC cuts integers to 32 bits."""
    return pm.Data(name, values.astype(float), dims=dims)


def whole_numbers(name: str, values: NDArray, dims: str | None = None) -> Tensor:
    """`count_data` as 64-bit integers. They would be cut again if they were given as observed."""
    return count_data(name, values, dims).astype("int64")
