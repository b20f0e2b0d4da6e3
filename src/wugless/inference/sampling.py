"""The one way to fit a model."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np
import xarray as xr

from wugless.inference import densities, nuts
from wugless.inference.diagnostics import diagnose
from wugless.inference.result import Fit
from wugless.inference.unused_priors import refuse_unused_priors
from wugless.models.core.model import Model
from wugless.models.regression.model import Multilevel
from wugless.runner import cores
from wugless.seeds import resolve_seed

_PACKAGES = ("wugless", "pymc", "pytensor", "nutpie", "arviz", "numba", "numpy")
_USUAL = nuts.Settings(draws=800, tune=250, chains=4, target_accept=0.9)
_CAREFUL = nuts.Settings(draws=1500, tune=600, chains=4, target_accept=0.97)


class DiagnosticsWarning(UserWarning):
    """A fit failed its diagnostics."""


def fit(
    model: Model,
    data: Any,
    *,
    seed: int | None = None,
    draws: int | None = None,
    tune: int | None = None,
    chains: int = _USUAL.chains,
    target_accept: float | None = None,
    jobs: int | None = None,
    progress: bool = False,
) -> Fit:
    """Sample the posterior, and diagnose it. A fit that fails comes with a warning.

    By default each chain tunes for 250 steps and takes 800 draws. If that fails and none of
    `draws`, `tune` and `target_accept` was given, a run that fell just short gets as many draws
    again, and any other is replaced by a longer one with smaller steps.
    """
    jobs = cores(jobs)
    given: dict[str, Any] = {"draws": draws, "tune": tune, "target_accept": target_accept}
    given = {name: value for name, value in given.items() if value is not None}
    settings = replace(_USUAL, chains=chains, **given)
    data, seed = model.prepared(data), resolve_seed(seed)
    model = model.resolved(data)
    refuse_unused_priors(model, data)
    sample, observed_name = sampler(model, data)
    # Each run gets its own integer: samplers do not advance a shared generator.
    seeds = iter(np.random.SeedSequence(seed).generate_state(3).tolist())

    def run(settings: nuts.Settings) -> xr.DataTree:
        return sample(settings, seed=next(seeds), jobs=jobs, progress=progress)

    diagnosis = diagnose(idata := run(settings))
    if not given and diagnosis.only_short:
        diagnosis = diagnose(idata := _joined(idata, run(settings)))
        settings = replace(settings, draws=2 * settings.draws)
    if not given and not diagnosis.ok:
        settings = replace(_CAREFUL, chains=chains)
        diagnosis = diagnose(idata := run(settings))
    if not diagnosis.ok:
        warnings.warn(str(diagnosis), DiagnosticsWarning, stacklevel=2)
    idata["observed_data"] = model.observed(data)["observed"].to_dataset(name=observed_name)
    provenance = {"sampler": vars(settings), "versions": {p: version(p) for p in _PACKAGES}}
    return Fit(model, data, idata, diagnosis, seed, provenance)


def sampler(model: Model, data: Any) -> tuple[Callable[..., xr.DataTree], str]:
    """A function like `nuts.sample` less its first argument, and the observed variable's name."""
    if isinstance(model, Multilevel) and (density := model.density(data)) is not None:
        return partial(densities.sample, density), model.observed_name
    built = model.build(data)
    name = built.observed_RVs[0].name
    if not built.free_RVs:
        return lambda settings, **_: nuts.constants(built, settings), name
    return partial(nuts.sample, nuts.compile_model(built)), name


def _joined(first: xr.DataTree, second: xr.DataTree) -> xr.DataTree:
    """Each chain of one run, followed by that of the other."""
    groups = {}
    for name in first.children:
        both = xr.concat([run[name].to_dataset() for run in (first, second)], "draw")
        groups[name] = both.assign_coords(draw=np.arange(both.sizes["draw"]))
    return xr.DataTree.from_dict(groups)
