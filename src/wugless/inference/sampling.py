"""The one way to fit a model."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np
import pymc as pm
import xarray as xr

from wugless.data.tables.table import TableSource
from wugless.inference import nuts
from wugless.inference.diagnostics import diagnose
from wugless.inference.posterior import posterior_of
from wugless.inference.result import Fit
from wugless.inference.unused_priors import refuse_unused_priors
from wugless.inference.whitening import whitened
from wugless.models.core.evaluation import prior_draws
from wugless.models.core.model import Model
from wugless.runner import cores
from wugless.seeds import resolve_seed

_PACKAGES = ("wugless", "pymc", "pytensor", "nutpie", "arviz", "numba", "numpy")
USUAL = nuts.Settings(draws=800, tune=250, chains=4, target_accept=0.9)
_CAREFUL = nuts.Settings(draws=1500, tune=600, chains=4, target_accept=0.97)


class DiagnosticsWarning(UserWarning):
    """A fit failed its diagnostics."""


def fit[Data](
    model: Model[Data],
    data: Data | TableSource,
    *,
    seed: int | None = None,
    draws: int | None = None,
    tune: int | None = None,
    chains: int = USUAL.chains,
    target_accept: float | None = None,
    jobs: int | None = None,
    progress: bool = False,
) -> Fit:
    """Sample a model's posterior with nutpie's NUTS, and diagnose it.

    If the run fails and none of `draws`, `tune` and `target_accept` was given, a run that fell just
    short gets as many draws again, and any other is replaced by a longer one with smaller steps.
    A fit that still fails comes with a `DiagnosticsWarning`.

    Parameters
    ----------
    model
        One of `wl.models`, or your own.
    data
        The model's kind of table, or a file or DataFrame that holds one.
    seed
        One seed gives one result, for any `jobs`. By default a new one is drawn and recorded.
    draws, tune
        The draws and the tuning steps of each chain. The defaults are 800 and 250.
    chains
        The number of chains.
    target_accept
        Nearer 1 for smaller steps. The default is 0.9.
    jobs
        The cores to use. The default is all.
    progress
        Whether to show a progress bar.
    """
    jobs = cores(jobs)
    options: dict[str, Any] = {"draws": draws, "tune": tune, "target_accept": target_accept}
    given = {name: value for name, value in options.items() if value is not None}
    settings = replace(USUAL, chains=chains, **given)
    data = model.prepared(data)
    seed = resolve_seed(seed)
    model = model.resolved(data)
    observed_name = model.built(data, afresh=True).observed_RVs[0].name
    refuse_unused_priors(model, data)
    sample = sampler(model, data)
    # Each run gets its own integer: samplers do not advance a shared generator.
    seeds = iter(np.random.SeedSequence(seed).generate_state(3).tolist())

    def run(settings: nuts.Settings) -> xr.DataTree:
        return sample(settings, seed=next(seeds), jobs=jobs, progress=progress)

    idata = run(settings)
    diagnosis = diagnose(idata)
    if not given and diagnosis.only_short:
        idata = _joined(idata, run(settings))
        diagnosis = diagnose(idata)
        settings = replace(settings, draws=2 * settings.draws)
    if not given and not diagnosis.ok:
        settings = replace(_CAREFUL, chains=chains)
        idata = run(settings)
        diagnosis = diagnose(idata)
    if not diagnosis.ok:
        warnings.warn(str(diagnosis), DiagnosticsWarning, stacklevel=2)
    idata["observed_data"] = model.observed(data)["observed"].to_dataset(name=observed_name)
    provenance = {"sampler": vars(settings), "versions": {p: version(p) for p in _PACKAGES}}
    return Fit(model, data, idata, diagnosis, seed, provenance)


def sampler(model: Model, data: object) -> Callable[..., xr.DataTree]:
    """`nuts.sample` for this model and these data, less its first argument."""
    built = model.built(data)
    if not built.free_RVs:
        return lambda settings, **_: _constants(built, settings)
    posterior = posterior_of(built, model.coordinates(data, built))
    return partial(nuts.sample, whitened(posterior, model.correlated))


def _constants(model: pm.Model, settings: nuts.Settings) -> xr.DataTree:
    """The posterior of a model without free parameters."""
    nuts.refuse_too_many_draws(settings, len(model.deterministics))
    values = prior_draws(model, 1, np.random.default_rng(0)).isel(sample=0)
    steps = {"chain": np.arange(settings.chains), "draw": np.arange(settings.draws)}
    return xr.DataTree.from_dict({"posterior": values.expand_dims(steps).copy(deep=True)})


def _joined(first: xr.DataTree, second: xr.DataTree) -> xr.DataTree:
    """Each chain of one run, followed by that of the other."""
    groups = {}
    for name in first.children:
        both = xr.concat([run[name].to_dataset() for run in (first, second)], "draw")
        groups[name] = both.assign_coords(draw=np.arange(both.sizes["draw"]))
    return xr.DataTree.from_dict(groups)
