"""What a `pm.Model` gives at many draws: its log-likelihood, its replicates, any expression.

PyMC's own functions compile the model and then take one draw at a time. These evaluate the same
graph on a batch of draws with NumPy, so that they need not wait for a compiler.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pymc as pm
import xarray as xr
from numpy.typing import NDArray
from pytensor.graph import ancestors, clone_replace, graph_replace
from pytensor.tensor.random.op import RandomVariable

from wugless.errors import InputError
from wugless.models.core.ops import Tensor
from wugless.models.core.programs import NUMPY, compiled, stacked
from wugless.numerics import batches


def evaluated(
    model: pm.Model, outputs: Sequence[Tensor], draws: xr.Dataset
) -> Iterator[list[NDArray]]:
    """The values of expressions of a model's variables, for one batch of draws after another.

    Parameters
    ----------
    model
        Its size sets that of a batch.
    outputs
        Expressions of its variables. Each gains a first axis that runs over the batch.
    draws
        The values of the model's variables, along a first dimension `sample`.
    """
    known = [variable for variable in model.unobserved_RVs if variable.name in draws]
    reached = set(ancestors(outputs, blockers=known))
    for variable in reached.intersection(model.free_RVs).difference(known):
        raise InputError(f"The draws have no values of {variable.name}.")
    inputs = {variable: variable.type() for variable in known if variable in reached}
    key = clone_replace(list(outputs), inputs)

    given = list(inputs.values())
    function = stacked(f"draws of {len(given)}", [*given, *key], lambda: (given, key))
    arrays = [draws[variable.name].values for variable in inputs]
    steps = range(draws.sizes["sample"])
    for at in batches(len(steps), observed_values(model).size):
        yield function(*(array[at] for array in arrays), draws=len(steps[at]))


def observed_values(model: pm.Model) -> NDArray:
    """The values of the observed variable."""
    return pm.pytensorf.extract_obs_data(model.rvs_to_values[model.observed_RVs[0]])


def log_probability(model: pm.Model, variable: Tensor) -> Tensor:
    """The log-probability of a variable, as an expression of it and of the model's others."""
    values = {each: each.type() for each in model.free_RVs}
    node = variable.owner
    given = node.clone_with_new_inputs(clone_replace(node.inputs, values)).outputs[variable.index]
    density = pm.logp(given, values.get(variable, model.rvs_to_values[variable]))
    return graph_replace(density, {value: each for each, value in values.items()}, strict=False)


def pointwise(model: pm.Model) -> Tensor:
    """The log-probability of each observation."""
    observed = model.observed_RVs[0]
    if isinstance(observed.owner.op, RandomVariable):  # its arguments need not be copied
        return pm.logp(observed, model.rvs_to_values[observed], warn_rvs=False)
    return log_probability(model, observed)


def arguments(model: pm.Model) -> Sequence[Tensor]:
    """The arguments of the observed variable's distribution."""
    node = model.observed_RVs[0].owner
    return node.op.dist_params(node)


def values_of(model: pm.Model, outputs: Sequence[Tensor], draws: xr.Dataset) -> list[NDArray]:
    """What `evaluated` gives, for all draws at once."""
    return [np.concatenate(parts) for parts in zip(*evaluated(model, outputs, draws), strict=True)]


def rows_of(model: pm.Model, output: Tensor, draws: xr.Dataset, rows: slice) -> NDArray:
    """Draw × row, for some `rows` of one expression. They are copied, so each batch is freed."""
    parts = evaluated(model, [output], draws)
    return np.concatenate([values[:, rows].copy() for [values] in parts])


def replicates(model: pm.Model, draws: xr.Dataset, rng: np.random.Generator) -> NDArray:
    """New values of the observed variable, one set for each draw."""
    observed = model.observed_RVs[0]
    operation = observed.owner.op
    if not isinstance(operation, RandomVariable):  # it is made of others, as a mixture is
        posterior = draws.rename(sample="draw").expand_dims("chain")
        tree = pm.sample_posterior_predictive(
            posterior.assign_coords(chain=[0], draw=posterior["draw"]),
            model,
            random_seed=int(rng.integers(2**31)),
            progressbar=False,
            compile_kwargs={"mode": NUMPY},
        )
        return tree["posterior_predictive"][observed.name].values[0]
    shape = observed_values(model).shape[: observed.ndim - operation.ndim_supp]
    parts = [
        operation.rng_fn(rng, *values, (len(values[0]), *shape))
        for values in evaluated(model, arguments(model), draws)
    ]
    return np.concatenate(parts)


def prior_draws(model: pm.Model, number: int, rng: np.random.Generator) -> xr.Dataset:
    """Draws of every variable but the observed one, along a first dimension `sample`."""
    variables = model.unobserved_RVs
    generators = pm.pytensorf.find_rng_nodes(variables)
    inputs = {generator: generator.type() for generator in generators}
    key = clone_replace(variables, inputs)
    function, arrays = compiled("prior", key, lambda: (list(inputs.values()), key))
    draws = [function(*rng.spawn(len(inputs)), *arrays) for _ in range(number)]
    return labelled(model, list(map(np.array, zip(*draws, strict=True))), ["sample"])


def labelled(model: pm.Model, values: Sequence[NDArray], leading: list[str]) -> xr.Dataset:
    """An array for each of the model's unobserved variables, with its dimensions and labels."""
    dataset = xr.Dataset()
    for variable, value in zip(model.unobserved_RVs, values, strict=True):
        named = model.named_vars_to_dims.get(variable.name) or [None] * variable.ndim
        dims = [dim or f"{variable.name}_dim_{k}" for k, dim in enumerate(named)]
        dataset[variable.name] = ([*leading, *dims], value)
    labels = {dim: model.coords.get(str(dim)) or range(size) for dim, size in dataset.sizes.items()}
    return dataset.assign_coords({dim: list(at) for dim, at in labels.items() if dim != "sample"})
