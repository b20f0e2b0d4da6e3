"""A `pm.Model` as the two C functions that nutpie calls, compiled once for each structure.

One gives the log density and its gradient, and the other the variables to store. Both find their
inputs through a table of integers: for each slot an address, then its shape. A parameter's address
counts from the start of the sampler's position.
"""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import numba
import numpy as np
import pandas as pd
import pymc as pm
import pytensor
import pytensor.link.numba.dispatch  # now, or the flags in force at first use would shape it
import pytensor.tensor as pt
from numba.core.ccallback import CFunc
from numba.core.types import int64, uint64
from numpy.typing import NDArray
from nutpie.compile_pymc import CompiledPyMCModel, address_as_void_pointer, compile_pymc_model
from pymc.initial_point import make_initial_point_expression
from pytensor.graph import Variable, rewrite_graph
from pytensor.tensor.exceptions import NotScalarConstantError

from wugless.inference import code_cache
from wugless.inference.graphs import NotReusable, Slot, Structure, evaluate, separate

# Arguments are addresses and lengths. nutpie takes a positive status for a divergence.
_DENSITY = """
def entry(size, position, gradient, density, table):
    t = carray(pointer(table), {length}, np.uint64)
    arguments = {arguments},
    try:
        value, slope = function(*arguments)
        carray(pointer(density), 1, np.float64)[0] = value.item()
        out, status = carray(pointer(gradient), size, np.float64), 0
        for k in range(len(out)):
            out[k] = slope[k]
            if not np.isfinite(slope[k]):
                status = 3
        return status if np.isfinite(value.item()) else 4
    except Exception:
        return 1
"""
_STORED = """
def entry(size, stored_size, position, stored, table):
    t = carray(pointer(table), {length}, np.uint64)
    arguments = {arguments},
    try:
        values, = function(*arguments)
        out = carray(pointer(stored), stored_size, np.float64)
        if len(values) != len(out):
            return -1
        for k in range(len(out)):
            out[k] = values[k]
        return 0
    except Exception:
        return -2
"""


def for_nutpie(model: pm.Model) -> CompiledPyMCModel:
    """The compiled model. Its `initial_point_func` gives the prior's centre, or `tag.start`.

    Fast-math and PyTensor's own cache are off. Under the first, rounding depends on what was
    compiled before; the second would store the data.
    """
    starts = {v: v.tag.start for v in model.free_RVs if hasattr(v.tag, "start")}
    with pytensor.config.change_flags(numba__fastmath=False, numba__cache=False):
        try:
            return _reusable(model, starts)
        except NotReusable:
            return compile_pymc_model(model, jitter_rvs=set(), initial_points=starts)


def _reusable(model: pm.Model, starts: dict) -> CompiledPyMCModel:
    parameters = [model.rvs_to_values[variable] for variable in model.free_RVs]
    if any(parameter.dtype != "float64" for parameter in parameters):
        raise NotReusable("single precision")
    transformed = [
        model.rvs_to_values[variable].name
        for variable in model.free_RVs
        if model.rvs_to_transforms[variable] is not None
    ]
    stored = {v.name: v for v in model.unobserved_value_vars if v.name not in transformed}
    structure = separate(parameters, [model.logp(), *stored.values()])
    centre = evaluate(
        make_initial_point_expression(
            free_rvs=model.free_RVs,
            rvs_to_transforms=model.rvs_to_transforms,
            initval_strategies={**model.rvs_to_initial_values, **starts},
            return_transformed=True,
        ),
        {},
    )
    values = evaluate(list(stored.values()), dict(zip(parameters, centre, strict=True)))
    shapes = {name: np.shape(value) for name, value in zip(stored, values, strict=True)}
    density, store = code_cache.addresses(
        f"{structure}{len(parameters)}{model.check_bounds}{pytensor.config.floatX}",
        lambda: _compile(structure, len(parameters), model),
    )
    start = np.concatenate([np.ravel(value) for value in centre])
    dims = {name: dims for name, dims in model.named_vars_to_dims.items() if name in stored}
    fields: dict[str, Any] = {
        "compiled_logp_func": SimpleNamespace(address=density),
        "compiled_expand_func": SimpleNamespace(address=store),
        "user_data": _table(centre, structure.arrays),
        "shared_data": dict(enumerate(structure.arrays)),  # keeps the addresses alive
        "shape_info": (list(shapes), None, list(shapes.values())),
    }
    return CompiledPyMCModel(
        **fields,
        initial_point_func=lambda seed: start,
        n_expanded=sum(np.size(value) for value in values),
        dims=dims,
        _n_dim=len(start),
        _shapes=shapes,
        _coords={
            dim: pd.Index(range(size) if model.coords[dim] is None else model.coords[dim])
            for name in dims
            for dim, size in zip(dims[name], shapes[name], strict=True)
            if dim is not None
        },
        shared_var_keys={},
        logp_func=None,
        expand_func=None,
    )


def _table(parameters: Sequence[NDArray], arrays: Sequence[NDArray]) -> NDArray[np.uint64]:
    offsets = 8 * np.cumsum([0, *map(np.size, parameters)])[:-1]
    places = [*offsets.tolist(), *(array.ctypes.data for array in arrays)]
    rows = zip(places, map(np.shape, [*parameters, *arrays]), strict=True)
    return np.array([number for place, shape in rows for number in (place, *shape)], np.uint64)


def _compile(structure: Structure, parameters: int, model: pm.Model) -> list[Any]:
    try:
        inputs, (plain, *stored) = structure.graph()
        logp: Any = rewrite_graph(plain, include=["canonicalize", "stabilize"])
        gradient = pt.grad(logp, inputs[:parameters], disconnected_inputs="ignore")
    except (TypeError, ValueError, NotScalarConstantError) as error:
        raise NotReusable("an operation must know its sizes in advance") from error
    results = []
    for template, outputs in ((_DENSITY, [logp, _flat(gradient)]), (_STORED, [_flat(stored)])):
        with model:  # for its check_bounds
            function = pm.compile(inputs, outputs, mode="NUMBA", on_unused_input="ignore")
        results.append(_entry(template, function.vm.jit_fn, structure.slots, parameters))
    return results


def _flat(variables: Any) -> Variable:
    return pt.concatenate([variable.ravel().astype("float64") for variable in variables])


def _entry(template: str, function: Any, slots: list[Slot], parameters: int) -> Any:
    """A C function that reads the table and calls `function`."""
    arguments, at = [], 0
    for k, (dtype, broadcastable, fortran) in enumerate(slots):
        address = f"position + t[{at}]" if k < parameters else f"t[{at}]"
        shape = "".join(f"t[{at + 1 + axis}], " for axis in range(len(broadcastable)))
        kind = "bool_" if dtype == "bool" else dtype
        view = "farray" if fortran else "carray"
        arguments.append(f"{view}(pointer({address}), ({shape}), np.{kind})")
        at += 1 + len(broadcastable)
    names = {"carray": numba.carray, "farray": numba.farray, "pointer": address_as_void_pointer}
    scope: dict[str, Any] = {**names, "np": np, "function": function, "__name__": __name__}
    exec(template.format(length=at, arguments=", ".join(arguments)), scope)
    entry: Any = CFunc(scope["entry"], ((uint64,) * 5, int64), locals={}, options={})
    return entry._compile_uncached()
