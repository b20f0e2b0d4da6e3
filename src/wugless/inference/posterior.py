"""A `pm.Model`'s log density and its gradient, as a function of the one vector that NUTS moves."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numba
import numpy as np
import pymc as pm
import pytensor
import pytensor.tensor as pt
import xarray as xr
from numpy.typing import NDArray
from pymc.initial_point import make_initial_point_expression
from pytensor.compile import Mode
from pytensor.graph import FunctionGraph, clone_replace, rewrite_graph
from pytensor.link.numba import NumbaLinker
from pytensor.link.numba.cache import compile_numba_function_src
from pytensor.link.numba.dispatch.basic import numba_funcify_and_cache_key

from wugless.errors import InputError
from wugless.models.core.coordinates import Coordinates
from wugless.models.core.evaluation import labelled
from wugless.models.core.ops import Tensor
from wugless.models.core.programs import Graph, compiled, stacked
from wugless.numerics import Floats


class _Threaded(NumbaLinker):
    """Its code lets go of Python's lock, so that chains can run side by side."""

    def fgraph_convert(self, fgraph: FunctionGraph, **options: Any) -> tuple:  # type: ignore[override]
        return numba_funcify_and_cache_key(fgraph, **options)

    def jit_compile(self, fn_and_cache: Any) -> Callable:
        """The graph's own function goes in PyTensor's cache. A wrapper would be compiled twice."""
        function, key = fn_and_cache
        plain = function.py_func
        if key is None or not pytensor.config.numba__cache:
            return numba.njit(plain, nogil=True)
        filed = compile_numba_function_src(
            inspect.getsource(plain), plain.__name__, plain.__globals__, cache_key=f"{key}_threaded"
        )
        return numba.njit(filed, nogil=True, cache=True)


_MODE = Mode(_Threaded(), pytensor.compile.get_mode("NUMBA").provided_optimizer)


@dataclass(frozen=True, eq=False)
class Posterior:
    """A compiled model, with its data.

    Parameters
    ----------
    density
        From a position: the log density, less a constant, and its gradient.
    variables
        The model's parameters and deterministic variables, from draw × coordinate.
    start
        The position near which chains begin.
    owners
        For each coordinate, the name of its variable, or "" if several share it.
    """

    model: pm.Model
    density: Callable[[Floats], tuple[float, Floats]]
    variables: Callable[[Floats], list[NDArray]]
    start: Floats
    owners: NDArray[np.str_]

    def draws(self, positions: Floats) -> xr.Dataset:
        """The model's variables, labelled, from chain × draw × coordinate."""
        chains = zip(*map(self.variables, positions), strict=True)
        return labelled(self.model, list(map(np.stack, chains)), ["chain", "draw"])


def posterior_of(model: pm.Model, coordinates: Coordinates | None = None) -> Posterior:
    """Compile a model, or reuse the code of one that differs from it only in its data.

    Parameters
    ----------
    model
        Its variables keep their own transforms, apart from those that `coordinates` gives.
    coordinates
        A change of variables for several of them together.
    """
    if model.discrete_value_vars:
        names = ", ".join(variable.name for variable in model.discrete_value_vars)
        raise InputError(f"NUTS cannot sample the discrete {names}. Sum it out in the model.")
    joint = coordinates or Coordinates(pt.dvector(), {}, pt.constant(0.0), np.empty(0))
    own = [variable for variable in model.free_RVs if variable.name not in joint.values]
    model.rvs_to_transforms.update({model[name]: None for name in joint.values})
    starts = [*_starts(model, own), pytensor.shared(joint.start)]

    def graph(outputs: list[Tensor]) -> Graph:
        """`outputs`, which are in terms of the model's value variables, in terms of one vector."""
        position = pt.dvector("position")
        values = [model.rvs_to_values[model[name]] for name in joint.values]
        moved = model.replace_rvs_by_values(list(joint.values.values()))
        outputs = clone_replace(outputs, dict(zip(values, moved, strict=True)))
        inputs = [*(model.rvs_to_values[variable] for variable in own), joint.position]
        pieces = _pieces(position, starts)
        return [position], clone_replace(outputs, dict(zip(inputs, pieces, strict=True)))

    def density() -> Graph:
        [log_jacobian] = model.replace_rvs_by_values([joint.log_jacobian])
        return graph([model.logp() + log_jacobian])

    key = [*starts, joint.log_jacobian, *joint.values.values(), *_definition(model)]
    # With fast arithmetic, the rounding and so the draws would depend on what is in the cache.
    with model, pytensor.config.change_flags(numba__fastmath=False):
        function, arrays = compiled(
            f"density {model.check_bounds}", key, density, _with_gradient, _MODE
        )
    variables = stacked(
        "variables", key, lambda: graph(model.replace_rvs_by_values(model.unobserved_RVs))
    )
    find_starts, given = compiled("start", starts, lambda: ([], starts))
    firsts = find_starts(*given)
    owners = np.repeat([*(variable.name for variable in own), ""], list(map(np.size, firsts)))
    evaluate = partial(_evaluate, function.vm.jit_fn, arrays)
    return Posterior(model, evaluate, variables, np.concatenate(firsts, axis=None), owners)


def _evaluate(function: Callable, arrays: list[NDArray], position: Floats) -> tuple[float, Floats]:
    try:
        value, gradient = function(position, *arrays)
    except np.linalg.LinAlgError, ZeroDivisionError:  # NUTS takes this for a divergence
        return -np.inf, np.zeros(len(position))
    return value.item(), gradient


def _with_gradient(inputs: Sequence[Tensor], outputs: list[Tensor]) -> list[Tensor]:
    logp: Tensor = rewrite_graph(outputs[0], include=["canonicalize", "stabilize"])
    return [logp, pt.grad(logp, inputs[0])]


def _starts(model: pm.Model, variables: list[Tensor]) -> list[Tensor]:
    """Each variable's first value, transformed: its `tag.start`, or else its prior's centre."""
    given = dict(model.rvs_to_initial_values)
    for variable in variables:
        if hasattr(variable.tag, "start"):
            given[variable] = pytensor.shared(np.asarray(variable.tag.start, float))
    starts = make_initial_point_expression(
        free_rvs=model.free_RVs,
        rvs_to_transforms=model.rvs_to_transforms,
        initval_strategies=given,
        return_transformed=True,
    )
    return [starts[model.free_RVs.index(variable)] for variable in variables]


def _pieces(position: Tensor, like: list[Tensor]) -> list[Tensor]:
    """A vector, cut into arrays of the same shapes as these."""
    parts = pt.split(position, pt.stack([array.size for array in like]), n_splits=len(like))
    parts = parts if len(like) > 1 else [parts]
    return [
        part.reshape(array.shape, ndim=array.ndim) for part, array in zip(parts, like, strict=True)
    ]


def _definition(model: pm.Model) -> list[Tensor]:
    """All that a model's density is derived from. Deriving it takes far longer."""
    parts = [*model.basic_RVs, *model.deterministics, *model.potentials]
    for variable, value in model.rvs_to_values.items():
        transform = model.rvs_to_transforms[variable]
        parts.append(transform.backward(value, *variable.owner.inputs) if transform else value)
    return parts
