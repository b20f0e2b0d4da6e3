"""The numba likelihoods as PyTensor operations, and as observed PyMC variables."""

import inspect
from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from numpy.typing import NDArray
from pytensor.gradient import DisconnectedType
from pytensor.graph import Apply, Op
from pytensor.link.numba.dispatch.basic import register_funcify_and_cache_key
from pytensor.raise_op import Assert

from wugless import kernel_sources
from wugless.models.gaps import poisson_lognormal
from wugless.models.paradigms import dirichlet_multinomial


class Kernel(Op):
    """Calls `function`, whose outputs have the shapes of the inputs at the positions `like`."""

    __props__ = ()
    function: ClassVar[Any]
    like: ClassVar[tuple[int, ...]]

    def make_node(self, *arguments: Any) -> Apply:
        inputs = [pt.as_tensor(argument) for argument in arguments]
        return Apply(self, inputs, [inputs[i].type() for i in self.like])

    def perform(self, node: Apply, inputs: Sequence[Any], outputs: list[list[Any]]) -> None:
        values = type(self).function(*inputs)
        for output, value in zip(outputs, values if len(outputs) > 1 else [values], strict=True):
            output[0] = value

    def infer_shape(self, *arguments: Any) -> list[Any]:
        return [arguments[-1][i] for i in self.like]

    def fingerprint(self) -> str:
        """Compiled code outlives an upgrade of wugless, so it is kept under its source."""
        files = (inspect.getfile(type(self)), __file__)
        sources = b"".join(Path(file).read_bytes() for file in files)
        kernel = kernel_sources.fingerprint(type(self).function.py_func)
        return sha256(sources + kernel.encode()).hexdigest()


@register_funcify_and_cache_key(Kernel)
def _compile(op: Kernel, **_: Any) -> tuple[Any, str]:
    function = type(op).function
    return function, f"{function.__name__}{op.fingerprint()}"


class PoissonLognormal(Kernel):
    function = poisson_lognormal.log_probability
    like = (0, 0, 0)

    def pullback(self, inputs: Any, outputs: Any, cotangents: Any) -> list[Any]:
        gradients = [cotangents[0] * outputs[1], cotangents[0] * outputs[2]]
        return gradients + [DisconnectedType()() for _ in inputs[2:]]

    def connection_pattern(self, node: Apply) -> list[list[bool]]:
        return [[i < 2, False, False] for i in range(len(node.inputs))]


class DirichletMultinomial(Kernel):
    """Called with weights of 1, so that its second output is the gradient of a plain sum."""

    function = dirichlet_multinomial.log_probability
    like = (1, 0)

    def pullback(self, inputs: Any, outputs: Any, cotangents: Any) -> list[Any]:
        gradient = _Reweighted()(outputs[1], inputs[0], cotangents[0], *inputs[2:])
        return [gradient] + [DisconnectedType()() for _ in inputs[1:]]

    def connection_pattern(self, node: Apply) -> list[list[bool]]:
        return [[i == 0, False] for i in range(len(node.inputs))]


class _Reweighted(Kernel):
    function = dirichlet_multinomial.reweighted
    like = (0,)


def observe(
    name: str,
    observed: NDArray,
    parameters: Sequence[Any],
    *,
    logp: Callable[..., Any],
    random: Callable[..., NDArray],
    signature: str,
    dims: tuple[str, ...],
) -> None:
    """Add observed counts whose `logp(*parameters)` was prepared for their ranges alone.

    They are stored as floats, since PyMC would narrow integers to 32 bits.
    """
    values = observed.astype(np.float64)
    guard = Assert(f"The density of {name} is defined for the observed counts only.")
    pm.CustomDist(
        name,
        *parameters,
        logp=lambda value, *arguments: logp(*arguments) + guard(0.0, pt.eq(value, values).all()),
        random=lambda *arguments, rng, size: random(rng, *arguments),
        signature=signature,
        observed=values,
        dims=dims,
    )
