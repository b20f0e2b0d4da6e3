"""The report of a calibration: a verdict, rank plots and coverage for each model."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.stats import binom

from wugless.inference.calibration_result import (
    CALIBRATED,
    COVERAGES,
    DRAWS,
    LEVEL,
    POOR_R_HAT,
    Calibration,
)
from wugless.page.document import Block, Listing, Plot, Report, Section
from wugless.page.style import BLUE, GREY, RED, panels, styled
from wugless.studies.calibrations import CONTROL

_MOST_LINES = 40
_COLUMNS = 4
_METHODS = (
    "Parameters are drawn from the prior, and data from them with the predictors held fixed. The "
    f"model is fitted to those data, and each true value is ranked among {DRAWS} posterior draws. "
    "If fitting is right, every rank is equally likely. This tests the software and the sampler; "
    "it does not show that a model suits any language.",
    "The ranks of each parameter, of what is derived from them (such as rates and contrasts), and "
    "of the log-likelihood, are tested for bias (too high or too "
    "low), spread (too narrow or too wide) and any other departure (misshapen). The p values are "
    f"corrected for all of a model's tests, and the model fails if one is under {LEVEL}. The "
    "column learnt is the share of prior variance that the data remove; near 0, little is tested.",
    "Talts, S., M. Betancourt, D. Simpson, A. Vehtari & A. Gelman. 2018. Validating Bayesian "
    "inference algorithms with simulation-based calibration. arXiv:1804.06788.",
    "Modrák, M. et al. 2025. Simulation-based calibration checking for Bayesian computation: the "
    "choice of test quantities shapes sensitivity. Bayesian Analysis 20: 461–488.",
)


@styled
def of_calibrations(calibrations: Mapping[str, Calibration]) -> Report:
    """The report of simulation-based calibrations: a verdict, ranks and coverage for each.

    If fitting is right, a true value that is drawn from the prior is equally likely to have any
    rank among the posterior draws.

    Parameters
    ----------
    calibrations
        The results of `wl.calibrate`, by the name that each is to have in the report.

    References
    ----------
    Talts, Betancourt, Simpson, Vehtari & Gelman (2018), arXiv:1804.06788.

    Modrák et al. (2025), Bayesian Analysis 20: 461–488.
    """
    answer = []
    sections = []
    warnings = ["SIMULATED DATA: these results are about the software, not about any language."]
    for name, calibration in calibrations.items():
        label = f"{name} (wrong on purpose, so it should fail)" if name == CONTROL else name
        answer.append(f"{label}: {calibration}")
        sections.append(Section(label, _blocks(calibration)))
        if name == CONTROL and calibration.ok:
            warnings.append("The wrong likelihood was not caught: use more replicates.")
        elif name != CONTROL and not calibration.ok:
            warnings.append(f"Do not trust the intervals of {name}: it failed its calibration.")
    return Report("Calibration", answer, [*sections, Section("Methods", _METHODS)], warnings)


def _blocks(calibration: Calibration) -> list[Block]:
    table = calibration.table()
    runs = calibration.runs
    return [
        str(calibration),
        Plot(
            _rank_figure(calibration, table),
            "The share of ranks up to each value, less the share expected; a line for each "
            "element, red if it fails. A calibrated line stays near 0, within the grey. A hump "
            "means that the posterior lies too high, and a dip too low; a hump and then a dip, "
            "that it is too narrow.",
        ),
        Plot(
            _coverage_figure(table),
            "How often intervals held the true value, a dot for each quantity. The grey holds 95% "
            "of the dots of a calibrated model.",
        ),
        Listing(table.drop(columns=["replicates", "simulated"])),
        f"Of {runs.sizes['replicate']} fits, {calibration.poor_fits} had a divergence or an R-hat "
        f"above {POOR_R_HAT}; they are counted. The model refused {int(runs['refused'].sum())} "
        f"data sets, which were drawn again. Seed {calibration.seed}.",
        str(calibration.model),
        f"Predictors from {calibration.data}.",
    ]


def _variables(table: pd.DataFrame) -> pd.Series:
    return table["quantity"].str.partition("[")[0]


def _rank_figure(calibration: Calibration, table: pd.DataFrame) -> Figure:
    ranks = calibration.runs["rank"].values
    n = len(ranks)
    at = np.arange(DRAWS + 2)
    expected = at / (DRAWS + 1)
    tail = LEVEL / len(table) / 2
    band = np.array([binom.ppf(q, n, expected) for q in (tail, 1 - tail)]) / n - expected
    groups = table.groupby(_variables(table), sort=False)
    rows = math.ceil(len(groups) / _COLUMNS)
    figure, grid = panels(rows, _COLUMNS, height=1.6 * rows + 0.5, simulated=True, squeeze=False)
    for axes, (name, part) in zip(grid.flat, groups, strict=False):
        axes.fill_between(at, *band, color=GREY, alpha=0.2, linewidth=0)
        for k, verdict in part.nsmallest(_MOST_LINES, "p")["verdict"][::-1].items():
            below = np.searchsorted(np.sort(ranks[:, k]), at) / n
            colour = BLUE if verdict == CALIBRATED else RED
            axes.plot(at, below - expected, color=colour, linewidth=1.2 if len(part) < 4 else 0.5)
        axes.set_title(name, loc="left", fontsize=9)
    for axes in grid.flat[len(groups) :]:
        axes.remove()
    figure.supxlabel("rank of the true value", fontsize=9)
    return figure


def _coverage_figure(table: pd.DataFrame) -> Figure:
    at, names = pd.factorize(_variables(table))
    n = table["replicates"].iloc[0]
    colours = np.where(table["verdict"] == CALIBRATED, BLUE, RED)
    figure, pair = panels(1, 2, height=0.9 + 0.22 * len(names), simulated=True, sharey=True)
    for axes, (column, share) in zip(pair, COVERAGES.items(), strict=True):
        axes.axvspan(*np.divide(binom.interval(0.95, n, share), n), color=GREY, alpha=0.2, lw=0)
        axes.axvline(share, color=GREY, linewidth=0.8)
        axes.scatter(table[column], at, c=colours, s=14, alpha=0.7, zorder=3)
        axes.set_xlabel(f"coverage of {share:.0%} intervals")
    pair[0].set_yticks(range(len(names)), names)
    pair[0].invert_yaxis()
    return figure
