"""NUTS through nutpie, with its silent failures made loud."""

from dataclasses import dataclass, replace
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
import psutil
import xarray as xr
from threadpoolctl import threadpool_limits

from wugless.data.limits import MAX_CHAINS, MAX_DRAWS
from wugless.errors import InputError
from wugless.runner import cores

if TYPE_CHECKING:
    import pymc as pm

_JITTER = 0.2  # nutpie's ±1 on every slope of a log scale starts chains where they stick
_RANGES = {"draws": (4, MAX_DRAWS), "tune": (1, MAX_DRAWS), "chains": (1, MAX_CHAINS)}
_STATISTICS = 25  # numbers that the sampler records about each draw
_COPIES = 3  # of the draws: the sampler's, ours, and those that are diagnosed or saved


@dataclass(frozen=True)
class Settings:
    draws: int
    tune: int
    chains: int
    target_accept: float

    def __post_init__(self) -> None:
        for name, (least, most) in _RANGES.items():
            size = getattr(self, name)
            if not isinstance(size, Integral) or not least <= int(size) <= most:
                raise InputError(
                    f"{name} must be a whole number from {least} to {most:,}, not {size}."
                )
        if not 0 < self.target_accept < 1:
            raise InputError(f"target_accept must lie between 0 and 1, not {self.target_accept}.")


def compile_model(model: pm.Model) -> Any:
    """Compile, or reuse the code of any earlier model with the same structure."""
    from wugless.inference.compiling import for_nutpie

    if model.discrete_value_vars:
        names = ", ".join(variable.name for variable in model.discrete_value_vars)
        raise InputError(f"NUTS cannot sample the discrete {names}. Sum it out in the model.")
    compiled = for_nutpie(model)
    centre = compiled.initial_point_func(0)

    def start(seed: int) -> np.ndarray:
        return centre + np.random.default_rng(seed).uniform(-_JITTER, _JITTER, len(centre))

    return replace(compiled, initial_point_func=start)


def sample(
    compiled: Any, settings: Settings, *, seed: int, jobs: int | None = None, progress: bool = False
) -> xr.DataTree:
    """Whole chains or an exception: a blocking nutpie would swallow Ctrl-C and pad with NaN."""
    import nutpie

    _refuse_too_many_draws(settings, getattr(compiled, "n_expanded", compiled.n_dim))
    with threadpool_limits(1):  # the chains already use the cores
        sampler = nutpie.sample(
            compiled,
            **vars(settings),
            seed=seed,
            cores=cores(jobs),
            save_warmup=False,
            progress_bar=progress,
            blocking=False,
        )
        try:
            trace = sampler.wait()
        except BaseException:
            sampler.cancel()
            raise
    posterior = trace["posterior"].to_dataset()
    if any(np.isnan(values).any() for values in posterior.values()):
        raise RuntimeError("The sampler returned incomplete chains.")
    groups = {"posterior": posterior, "sample_stats": trace["sample_stats"].to_dataset()}
    return xr.DataTree.from_dict({name: group.drop_attrs() for name, group in groups.items()})


def constants(model: pm.Model, settings: Settings) -> xr.DataTree:
    """The posterior of a model without free parameters."""
    from wugless.inference.graphs import evaluate

    _refuse_too_many_draws(settings, len(model.deterministics))
    shape = (settings.chains, settings.draws)
    values = {
        v.name: (("chain", "draw"), np.full(shape, *evaluate([v], {})))
        for v in model.deterministics
    }
    coords = {"chain": np.arange(settings.chains), "draw": np.arange(settings.draws)}
    return xr.DataTree.from_dict({"posterior": xr.Dataset(values, coords)})


def _refuse_too_many_draws(settings: Settings, parameters: int) -> None:
    """nutpie sets aside room for every step, tuning too, and aborts if there is none."""
    steps = settings.tune + _COPIES * settings.draws
    needed = 8 * settings.chains * steps * (parameters + _STATISTICS)
    memory = psutil.virtual_memory().total
    if needed > memory:
        raise InputError(
            f"With {parameters:,} parameters, these settings need about {needed / 1e9:,.0f} GB of "
            f"memory, and this machine has {memory / 1e9:,.0f} GB. Take fewer draws, tuning steps "
            "or chains."
        )
