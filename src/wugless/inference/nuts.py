"""NUTS through nutpie, with its silent failures made loud."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np
import nutpie
import psutil
import xarray as xr
from nutpie.compiled_pyfunc import from_pyfunc
from threadpoolctl import threadpool_limits

from wugless.data.limits import MAX_CHAINS, MAX_DRAWS
from wugless.errors import InputError
from wugless.inference.posterior import Posterior
from wugless.numerics import Floats
from wugless.runner import cores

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


def sample(
    posterior: Posterior,
    settings: Settings,
    *,
    seed: int,
    jobs: int | None = None,
    progress: bool = False,
) -> xr.DataTree:
    """Whole chains or an exception: a blocking nutpie would swallow Ctrl-C and pad with NaN."""
    refuse_too_many_draws(settings, sum(map(np.size, posterior.variables(posterior.start[None]))))
    size = len(posterior.start)

    def start(chain_seed: int) -> Floats:
        return posterior.start + np.random.default_rng(chain_seed).uniform(-_JITTER, _JITTER, size)

    target = from_pyfunc(
        size,
        make_logp_fn=lambda: posterior.density,
        make_expand_fn=lambda *_: lambda position: {"position": position.copy()},
        expanded_dtypes=[np.dtype(float)],
        expanded_shapes=[(size,)],
        expanded_names=["position"],
        make_initial_point_fn=start,
    )
    with threadpool_limits(1):  # the chains already use the cores
        sampler = nutpie.sample(
            target,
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
        positions = trace["posterior"]["position"].values
        if np.isnan(positions).any():
            raise RuntimeError("The sampler returned incomplete chains.")
        draws = posterior.draws(positions)
    statistics = trace["sample_stats"].to_dataset().drop_attrs()
    return xr.DataTree.from_dict({"posterior": draws, "sample_stats": statistics})


def refuse_too_many_draws(settings: Settings, parameters: int) -> None:
    """nutpie sets aside room for every step, tuning too, and aborts if there is none."""
    steps = settings.tune + _COPIES * settings.draws
    needed = np.dtype(float).itemsize * settings.chains * steps * (parameters + _STATISTICS)
    memory = psutil.virtual_memory().total
    if needed > memory:
        raise InputError(
            f"With {parameters:,} parameters, these settings need about {needed / 1e9:,.0f} GB of "
            f"memory, and this machine has {memory / 1e9:,.0f} GB. Take fewer draws, tuning steps "
            "or chains."
        )
