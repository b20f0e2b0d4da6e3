"""Posterior predictive checks: could the fitted model have produced these data?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import xarray as xr

from wugless.models.core.draws import summary
from wugless.models.core.model import Model
from wugless.numerics import batches

LEVEL = 0.05


@dataclass(frozen=True, eq=False)
class Check:
    """One statistic, in parts such as a histogram's bins, against its replicates.

    Parameters
    ----------
    name
        What the statistic is.
    table
        A row for each part. `p` is the two-sided tail probability, and a part `fails` if that is
        under 0.05 / the number of parts.
    """

    name: str
    table: pd.DataFrame

    @property
    def passed(self) -> bool:
        return not self.table["fails"].any()

    def __str__(self) -> str:
        if self.passed:
            return f"{self.name}: passed."
        misses = [
            f"{'' if row.part == 'all' else f'{row.part}: '}{row.observed:g} observed, "
            f"{row.lower:.4g} to {row.upper:.4g} expected"
            for row in self.table[self.table["fails"]].head(5).itertuples()
        ]
        return f"{self.name}: FAILED ({'; '.join(misses)})."

    __repr__ = __str__


def run_checks(
    model: Model, data: object, draws: xr.Dataset, rng: np.random.Generator
) -> list[Check]:
    values = model.observed(data)["observed"].values
    parts = [
        model.checks(data, model.replicate(data, draws.isel(sample=at), rng))
        for at in batches(draws.sizes["sample"], values.size)
    ]
    checks = []
    for name, statistic in model.checks(data, values[None]).items():
        observed = statistic.to_numpy(float)[0]
        replicates = np.vstack([batch[name].to_numpy(float) for batch in parts])
        tail = np.minimum((replicates <= observed).mean(0), (replicates >= observed).mean(0))
        table = pd.DataFrame(
            {"part": statistic.columns, "observed": observed, **summary(replicates)}
        )
        table["p"] = np.minimum(2 * tail, 1)
        table["fails"] = table["p"] < LEVEL / max(len(table), 1)
        checks.append(Check(name, table))
    return checks
