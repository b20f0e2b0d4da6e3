"""What ``wugless calibrate`` tests: each model on a small table, and one that is wrong."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module
from importlib.util import find_spec

import numpy as np
import pymc as pm
import xarray as xr
from numpy.typing import NDArray

from wugless import models
from wugless.data.counts.counts import Counts
from wugless.models.core.evaluation import replicates
from wugless.models.core.example import verbs

CONTROL = "wrong-likelihood"


@dataclass(frozen=True, kw_only=True)
class FloorIgnored(models.Paradigms):
    """Wrong on purpose: its likelihood takes a count under the floor for an exact zero."""

    def build(self, data: Counts) -> pm.Model:
        return super().build(replace(data, lower=data.count, upper=data.count, floor=1))

    def simulate(self, data: Counts, draws: xr.Dataset, rng: np.random.Generator) -> NDArray:
        """The data come from the right model."""
        return replicates(super().build(data), draws, rng)


def _examples() -> dict[str, Callable[[], tuple[models.Model, object]]]:
    """The `EXAMPLES` of every model's folder that has an example.py."""
    examples: dict[str, Callable] = {}
    for folder in pkgutil.iter_modules(models.__path__, "wugless.models."):
        if find_spec(f"{folder.name}.example"):
            examples |= getattr(import_module(f"{folder.name}.example"), "EXAMPLES", {})
    return examples


CALIBRATIONS = _examples() | {CONTROL: lambda: (FloorIgnored(), verbs())}
