"""Simulation-based calibration: does fitting give the posterior that the model defines?

Draw parameters from the prior and data from them, then fit. If all is right, the rank of a true
value among its posterior draws is uniform (Talts et al. 2018, arXiv:1804.06788). The log-likelihood
is ranked too, since a fit that ignored the data would pass on the parameters alone (Modrák et al.
2025, Bayesian Analysis 20: 461–488). So is what a model derives from its parameters and the data
(`Model.derived`), for that is what users quote.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from wugless import runner
from wugless.errors import InputError
from wugless.inference import nuts
from wugless.inference.calibration_result import COVERAGES, DRAWS, LOG_LIKELIHOOD, Calibration
from wugless.inference.sampling import USUAL, sampler
from wugless.inference.unused_priors import refuse_unused_priors
from wugless.models.core.draws import r_hat, scalars, stacked
from wugless.models.core.evaluation import prior_draws
from wugless.models.core.model import Model
from wugless.seeds import resolve_seed

LEAST_REPLICATES = 10
MAX_REPLICATES = 100_000
_CHAINS = 2
_ATTEMPTS = 100


def calibrate(
    model: Model,
    data: object,
    *,
    replicates: int = 200,
    draws: int = 400,
    tune: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    checkpoint: str | Path | None = None,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Calibration:
    """Refit a model to data simulated from its prior, and see where the true values lie.

    Parameters
    ----------
    model
        It needs `with_observed`.
    data
        The predictors to keep. The observed values are replaced.
    replicates
        The number of simulated data sets.
    draws, tune
        The draws and tuning steps in each of a fit's two chains.
    seed
        Makes the result repeatable.
    jobs, scheduler
        The cores to use (default: all), or the address of a Dask scheduler.
    checkpoint
        A folder in which finished replicates are kept, so that they are not fitted again.
    progress
        Called with the number of replicates done, and their total.

    References
    ----------
    Talts et al. (2018), arXiv:1804.06788. Modrák et al. (2025), Bayesian Analysis 20: 461–488.
    """
    if replicates < LEAST_REPLICATES:
        raise InputError(f"replicates must be at least {LEAST_REPLICATES}, not {replicates}.")
    if replicates > MAX_REPLICATES:
        raise InputError(f"replicates must be at most {MAX_REPLICATES:,}, not {replicates:,}.")
    if draws < DRAWS:
        raise InputError(f"draws must be at least {DRAWS}, not {draws}.")
    settings = replace(
        USUAL, draws=draws, tune=USUAL.tune if tune is None else tune, chains=_CHAINS
    )
    data = model.prepared(data)
    seed = resolve_seed(seed)
    model = model.resolved(data)
    built = model.built(data, afresh=True)
    if not built.free_RVs:
        raise InputError("The model samples no parameters, so there is nothing to calibrate.")
    if built.potentials:
        raise InputError("A model with a Potential cannot be simulated from its prior.")
    refuse_unused_priors(model, data)
    tasks = [runner.Task(_replicate, (model, data, settings), seed, r) for r in range(replicates)]
    results: list[runner.Result] = []
    progress(0, replicates)
    for result in runner.run(tasks, jobs=jobs, scheduler=scheduler, checkpoint=checkpoint):
        results.append(result)
        progress(len(results), replicates)
    parts = [
        xr.Dataset(
            {name: (["quantity"] * x.ndim, x) for name, x in result.items() if name != "quantity"},
            {"quantity": result["quantity"]},
        )
        for result in results
    ]
    runs = xr.concat(parts, "replicate", data_vars="all", join="inner")
    varying = runs.isel(quantity=(runs["sd"] > 0).any("replicate").values)
    return Calibration(model, str(data), varying.assign_attrs(simulated=1), seed)


def _replicate(
    model: Model, data: object, settings: nuts.Settings, rng: np.random.Generator
) -> runner.Result:
    """Data that the model refuses are drawn again, which biases nothing: ranks are uniform given
    any condition on the data alone.
    """
    built = model.built(data)
    for refused in range(_ATTEMPTS):
        truth = prior_draws(built, 1, rng)
        try:
            replicate = model.with_observed(data, model.simulate(data, truth, rng)[0])
            resolved = model.resolved(replicate)
            sample = sampler(resolved, replicate)
        except InputError as error:
            refusal = error
            continue
        trace = sample(settings, seed=int(rng.integers(2**31)), jobs=1)
        draws = stacked(trace)
        posterior = _quantities(resolved, replicate, draws)
        return {
            **_compared(_quantities(resolved, replicate, truth), posterior, rng),
            "divergences": trace["sample_stats"].dataset["diverging"].sum().values,
            "r_hat": np.array(np.nanmax(r_hat(scalars(draws).to_numpy(), settings.chains))),
            "refused": np.array(refused),
        }
    raise refusal


def _quantities(model: Model, data: object, draws: xr.Dataset) -> pd.DataFrame:
    """Draw × quantity: the parameters, what is derived from them, and the log-likelihood."""
    parameters = scalars(draws.drop_vars(model.auxiliary, errors="ignore"))
    derived = pd.DataFrame(model.derived(data, draws), index=parameters.index)
    pointwise = model.log_likelihood(data, draws).reshape(len(parameters), -1)
    total = pd.Series(pointwise.sum(axis=1), name=LOG_LIKELIHOOD)
    return pd.concat([parameters, derived, total], axis=1)


def _compared(
    truth: pd.DataFrame, posterior: pd.DataFrame, rng: np.random.Generator
) -> runner.Result:
    """For each quantity, where its true value lies in the posterior."""
    posterior, true = posterior.align(truth, "inner", axis=1)
    values = posterior.to_numpy(float)
    value = true.to_numpy(float)[0]
    thinned = values[np.linspace(0, len(values), DRAWS, endpoint=False).astype(int)]
    tied = (thinned == value).sum(axis=0)
    rank = (thinned < value).sum(axis=0) + rng.integers(tied + 1)
    sd = values.std(axis=0)
    result = {
        "quantity": posterior.columns.to_numpy(str),
        "true": value,
        "mean": values.mean(axis=0),
        "sd": np.where(sd > 1e-12 * abs(value), sd, 0),  # a constant, but for rounding
        "rank": rank,
        "position": (rank + rng.random(len(rank))) / (DRAWS + 1),
    }
    for name, share in COVERAGES.items():
        lower, upper = np.quantile(values, [(1 - share) / 2, (1 + share) / 2], axis=0)
        result[name] = (lower <= value) & (value <= upper)
    return result
