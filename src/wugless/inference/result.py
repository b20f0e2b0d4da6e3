"""The result of every fit."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from wugless.data.limits import MAX_DRAWS
from wugless.errors import InputError, unknown
from wugless.inference import storage
from wugless.inference.arviz_groups import with_all_groups
from wugless.inference.checks import Check, run_checks
from wugless.inference.diagnostics import Diagnosis
from wugless.inference.sensitivity import power_scale
from wugless.models.core.draws import stacked
from wugless.models.core.model import Model

TABLE_DRAWS = 1000
CHECK_DRAWS = 500
ANSWER = "answer"


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """A model, its data and its draws, as `wl.fit` and `wl.load` return them.

    Parameters
    ----------
    model, data
        The model with every "auto" settled, and the table that it was fitted to.
    idata
        The posterior, the sampler's statistics and the observed values, as ArviZ expects them.
        `to_arviz` adds the other groups.
    diagnosis
        Whether the sampling can be trusted.
    seed
        Makes the fit, and all that is derived from it, repeatable.
    provenance
        The sampler's settings and the versions of the software.
    """

    model: Model
    data: Any
    idata: xr.DataTree
    diagnosis: Diagnosis
    seed: int
    provenance: dict[str, Any]
    _tables: dict[str, pd.DataFrame] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"{self.model}\nData: {self.data}\n{self.diagnosis}"

    @property
    def simulated(self) -> bool:
        return getattr(self.data, "simulated", False)

    def draws(self, n: int | None = None) -> xr.Dataset:
        """The posterior along one dimension `sample`.

        Parameters
        ----------
        n
            The number of draws, evenly spaced. The default is all.
        """
        if n is not None and not 1 <= n <= MAX_DRAWS:
            raise InputError(f"The number of draws must be from 1 to {MAX_DRAWS:,}, not {n}.")
        draws = stacked(self.idata)
        if n is None:
            return draws
        at = np.linspace(0, draws.sizes["sample"], n, endpoint=False).astype(int)
        return draws.isel(sample=at).drop_attrs()

    def table(self, name: str = ANSWER) -> pd.DataFrame:
        """One table of results.

        Parameters
        ----------
        name
            A key of `tables`. The default is the model's answer.
        """
        if name == ANSWER and ANSWER not in self._tables:
            answer = self.model.table(self.data, self.draws(self.model.table_draws), self._rng(1))
            self._tables[ANSWER] = self.labelled(answer)
        if name not in self._tables and name not in self.tables():
            raise unknown("table", name, self.tables())
        return self._tables[name].copy()

    def tables(self) -> dict[str, pd.DataFrame]:
        """The answer and every further table."""
        self.table()
        if len(self._tables) == 1:
            details = self.model.details(self.data, self.draws(), self._rng(2))
            self._tables.update({k: self.labelled(v) for k, v in details.items()})
        return {name: table.copy() for name, table in self._tables.items()}

    def check(self) -> list[Check]:
        """Posterior predictive checks, on 500 replicates."""
        return run_checks(self.model, self.data, self.draws(CHECK_DRAWS), self._rng(3))

    def sensitivity(self) -> pd.DataFrame:
        """How much each parameter depends on the priors, by power scaling. Nothing is refitted."""
        return self.labelled(self._sensitivity.copy())

    def predict(self, data: object) -> pd.DataFrame:
        """The answer for other data. Groups are matched by label; new ones are drawn afresh.

        Parameters
        ----------
        data
            A table of the fitted kind, or a file or DataFrame that holds one.
        """
        table = self.model.predict(self.data, data, self.draws(TABLE_DRAWS), self._rng(1))
        return self.labelled(table, data)

    def latent(self, n: int = 100, *, seed: int = 0) -> xr.Dataset:
        """Draws of what the model integrates out, such as each lexeme's paradigm.

        Parameters
        ----------
        n
            The number of draws.
        seed
            Another seed gives other draws.
        """
        return self.model.latent(self.data, self.draws(n), self._rng(4, seed))

    def log_likelihood(self, rows: slice = slice(None)) -> xr.DataArray:
        """The pointwise log-likelihood, as chain × draw × observation.

        Parameters
        ----------
        rows
            The rows of `idata.observed_data` to take. The default is all.
        """
        return self.by_chain(self.model.log_likelihood(self.data, self.draws(), rows))

    def by_chain(self, values: NDArray) -> xr.DataArray:
        """`values` for each of `draws()` and each observation, as chain × draw × observation."""
        coords = {name: self.idata["posterior"].coords[name].values for name in ("chain", "draw")}
        shape = (*map(len, coords.values()), -1)
        return xr.DataArray(values.reshape(shape), coords, (*coords, "observation"))

    def to_arviz(self, *, megabytes: float = 500) -> xr.DataTree:
        """The fit with every group that ArviZ's plots and statistics ask for.

        To `idata` it adds `prior`, `prior_predictive`, `posterior_predictive` and `log_likelihood`.

        Parameters
        ----------
        megabytes
            The most memory that the result may take. If all draws would need more, every chain is
            thinned evenly, in all groups alike.
        """
        return with_all_groups(self.model, self.data, self.idata, megabytes, self._rng(5))

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write one netCDF file with the draws, data, model, tables, seed and versions.

        Parameters
        ----------
        path
            The file, such as "fit.nc".
        overwrite
            Whether it may replace one that exists.
        """
        parts = (self.model, self.data, self.idata, self.diagnosis, self.seed, self.provenance)
        storage.write(storage.Contents(*parts, self.tables()), path, overwrite)

    def labelled(self, table: pd.DataFrame, other_data: object = None) -> pd.DataFrame:
        """A table of results, with a column `simulated` if they rest on simulated data."""
        simulated = self.simulated or getattr(other_data, "simulated", False)
        return table.assign(simulated=True) if simulated else table

    @cached_property
    def _sensitivity(self) -> pd.DataFrame:
        return power_scale(self.model, self.data, self.draws())

    def _rng(self, *stream: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, *stream])


def load(path: str | Path) -> Fit:
    """Open a fit that this or any earlier version of wugless saved.

    Parameters
    ----------
    path
        The file that `Fit.save` or a command wrote. If its model is your own, import that first.
    """
    return Fit(*storage.read(path))
