"""The result of a calibration, and the rule that judges it.

Under a right posterior, a true value's position among the draws is uniform, and its normal score
z is standard normal. Each quantity gets three exact tests: of z's mean, of z's variance, and
Kolmogorov–Smirnov. Bonferroni's correction for all of them keeps false alarms to 1% a model.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import xarray as xr
from scipy import stats

from wugless.models.core.model import Model

DRAWS = 99  # thinned, so as to be nearly independent
LEVEL = 0.01
COVERAGES = {"coverage_50": 0.5, "coverage_95": 0.95}
LOG_LIKELIHOOD = "log-likelihood"
CALIBRATED = "calibrated"
POOR_R_HAT = 1.05  # looser than a fit's limit, as these chains are short


@dataclass(frozen=True, eq=False, repr=False)
class Calibration:
    """What `wl.calibrate` returns.

    Parameters
    ----------
    model, data
        The model, and a description of the data whose predictors were kept.
    runs
        Replicate × quantity: the `true` value, its `rank` from 0 to 99, and more.
    seed
        The seed that repeats it.
    """

    model: Model
    data: str
    runs: xr.Dataset
    seed: int

    def table(self) -> pd.DataFrame:
        """A row for each quantity.

        `bias` is above 0 if the posterior lies too high, and `spread` above 1 if it is too narrow.
        `learnt` is the share of the prior variance that the data remove. `p` is corrected.
        """
        runs = self.runs
        position = runs["position"].values
        n = len(position)
        z = -stats.norm.ppf(position)
        bias = z.mean(axis=0)
        spread = z.std(axis=0, ddof=1)
        smaller = stats.chi2(n - 1).cdf((n - 1) * spread**2)
        tests = np.array(
            [
                2 * stats.norm.sf(abs(bias) * np.sqrt(n)),
                2 * np.minimum(smaller, 1 - smaller),
                stats.ks_1samp(position, stats.uniform.cdf, axis=0).pvalue,
            ]
        )
        corrected = np.minimum(tests * tests.size, 1)
        faults: list = [
            np.where(bias > 0, "too high", "too low"),
            np.where(spread > 1, "too narrow", "too wide"),
            "misshapen",
        ]
        learnt = 1 - (runs["sd"] ** 2).mean("replicate") / runs["true"].var("replicate")
        return pd.DataFrame(
            {
                "quantity": runs["quantity"].values,
                "replicates": n,
                **{name: runs[name].mean("replicate").values for name in COVERAGES},
                "bias": bias,
                "spread": spread,
                "learnt": learnt.clip(0).where(runs["quantity"] != LOG_LIKELIHOOD).values,
                "p": corrected.min(axis=0),
                "verdict": np.select(list(corrected < LEVEL), faults, CALIBRATED),
                "simulated": True,
            }
        )

    @property
    def ok(self) -> bool:
        return bool((self.table()["verdict"] == CALIBRATED).all())

    @property
    def poor_fits(self) -> int:
        """The fits with a divergence or an R-hat above 1.05. They count like any other."""
        return int(((self.runs["divergences"] > 0) | (self.runs["r_hat"] > POOR_R_HAT)).sum())

    def __repr__(self) -> str:
        table = self.table()
        failed = table[table["verdict"] != CALIBRATED].sort_values("p")
        named = ", ".join(f"{row.quantity} {row.verdict}" for row in failed.head(3).itertuples())
        verdict = f"No fault found in {len(table)} quantities"
        if len(failed):
            verdict = f"NOT CALIBRATED in {len(failed)} of {len(table)} quantities ({named})"
        return (
            f"{verdict}. In {self.runs.sizes['replicate']} simulated data sets, 95% intervals held "
            f"the true value {table['coverage_95'].mean():.1%} of the time, and 50% intervals "
            f"{table['coverage_50'].mean():.1%}."
        )
