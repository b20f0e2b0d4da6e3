"""Whether the sampler can be trusted, in plain words.

The limits are those of Vehtari et al. (2021), Bayesian Analysis 16: 667–718.
"""

from dataclasses import dataclass

import pandas as pd
import xarray as xr

from wugless.models.core.draws import scalars, stacked, summarise
from wugless.numerics import chunks

MAX_R_HAT = 1.01
MIN_ESS = 400
# Among hundreds of a group's effects, a few pass 1.01 by chance however well the chains mix.
MANY = 25
MAX_R_HAT_OF_MANY = 1.02
# Twice the draws should mend a run that is no worse than this.
_NEAR_R_HAT = 1.025
_NEAR_ESS = 0.6 * MIN_ESS


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """Whether a fit's sampling can be trusted: `ok`, or else its `problems`.

    Parameters
    ----------
    table
        A row for each parameter, with ArviZ's ESS and R-hat. It is empty if none needed sampling.
    divergences
        The number of draws that diverged.
    """

    table: pd.DataFrame
    divergences: int

    @property
    def problems(self) -> list[str]:
        if self.table.empty:
            return []
        problems = []
        r_hat = self.table["r_hat"].fillna(float("inf"))
        ess = self._ess
        name = self.table["parameter"]
        many = name.groupby(name.str.partition("[")[0]).transform("size") > MANY
        limit = many.map({False: MAX_R_HAT, True: MAX_R_HAT_OF_MANY})
        worst = (r_hat - limit).idxmax()
        if r_hat[worst] > limit[worst]:
            problems.append(
                f"The chains disagree about {name[worst]} (R-hat {r_hat[worst]:.3f}, above "
                f"{limit[worst]}). Try 4 chains with more --tune and --draws, or tighter priors."
            )
        if ess.min() < MIN_ESS:
            problems.append(
                f"The draws of {name[ess.idxmin()]} are worth only {ess.min():.0f} independent "
                f"ones (ESS; {MIN_ESS} are needed). Try more --draws."
            )
        if self.divergences:
            problems.append(
                f"{self.divergences} draws diverged, so part of the posterior may be missing. "
                "Try --target-accept 0.99, or tighter priors."
            )
        return problems

    @property
    def ok(self) -> bool:
        return not self.problems

    @property
    def only_short(self) -> bool:
        """Whether it fails, but twice the draws should mend that."""
        if self.ok or self.divergences:
            return False
        return bool(self.table["r_hat"].max() < _NEAR_R_HAT and self._ess.min() > _NEAR_ESS)

    @property
    def _ess(self) -> pd.Series:
        return self.table[["ess_bulk", "ess_tail"]].fillna(0).min(axis=1)

    def __str__(self) -> str:
        if self.table.empty:
            return "No parameter needed NUTS: the prior is fixed, and the posterior is conjugate."
        if self.problems:
            return " ".join(["Do not trust this fit: it failed its diagnostics.", *self.problems])
        return (
            f"The sampling can be trusted: R-hat is at most {self.table['r_hat'].max():.3f}, "
            f"ESS is at least {self._ess.min():,.0f}, and no draw diverged."
        )


def diagnose(idata: xr.DataTree) -> Diagnosis:
    """R-hat, bulk and tail ESS from ArviZ, and the number of divergences."""
    if "sample_stats" not in idata.children:
        return Diagnosis(pd.DataFrame(), 0)
    draws = stacked(idata)
    values = scalars(draws)
    parts = [
        summarise(values.iloc[:, columns].to_numpy(float), draws.attrs["chains"])
        for columns in chunks(values.shape[1])
    ]
    table = pd.concat(parts).set_axis(values.columns).rename_axis("parameter").reset_index()
    return Diagnosis(table, int(idata["sample_stats"]["diverging"].sum()))
