"""NUTS on a regression's own compiled density, which needs no PyTensor graph."""

from typing import TYPE_CHECKING, Any

import numpy as np
import xarray as xr

from wugless.inference import nuts

if TYPE_CHECKING:
    from wugless.models.regression.density import Density


def sample(density: Density, settings: nuts.Settings, **options: Any) -> xr.DataTree:
    from nutpie.compiled_pyfunc import from_pyfunc

    size = len(density.mode)
    compiled = from_pyfunc(
        size,
        lambda: density,
        lambda *_: lambda theta: {"values": density.expand(theta)},
        [np.dtype(float)],
        [(size,)],
        ["values"],
        make_initial_point_fn=density.start,
    )
    tree = nuts.sample(compiled, settings, **options)
    posterior = density.posterior(tree["posterior"].dataset["values"].values)
    return xr.DataTree.from_dict(
        {"posterior": posterior, "sample_stats": tree["sample_stats"].dataset}
    )
