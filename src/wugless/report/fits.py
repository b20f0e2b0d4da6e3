"""The report of any fit: its model's own findings, then checks, diagnostics and methods."""

import numpy as np
import pandas as pd
import xarray as xr
from arviz_plots import PlotCollection, plot_trace
from matplotlib.figure import Figure

from wugless.inference.checks import Check
from wugless.inference.result import Fit
from wugless.inference.sensitivity import STEADY, THRESHOLD
from wugless.models.core.draws import scalars
from wugless.page.descriptions import SIMULATED
from wugless.page.document import Listing, Plot, Report, Section
from wugless.page.style import BLUE, RED, panels, styled

_TRACES = 3
_LONGEST_TITLE = 100
_MOST_PARTS = 30  # of a check, in its plot
_SOFTWARE = (
    "Abril-Pla, O. et al. 2023. PyMC: a modern, and comprehensive probabilistic programming "
    "framework in Python. PeerJ Computer Science 9: e1516.",
    "Vehtari, A., A. Gelman, D. Simpson, B. Carpenter & P.-C. Bürkner. 2021. Rank-normalization, "
    "folding, and localization: an improved R-hat for assessing convergence of MCMC. Bayesian "
    "Analysis 16: 667–718.",
)


@styled
def of_fit(fit: Fit, *, sensitivity: bool = False) -> Report:
    """The report of a fit. ``.save("report.html")`` writes it.

    Parameters
    ----------
    fit
        A fit of any model. Its `findings` come first.
    sensitivity
        Whether to add `fit.sensitivity()`.
    """
    own = fit.model.findings(fit)
    checks = fit.check()
    warnings = [] if fit.diagnosis.ok else [str(fit.diagnosis)]
    warnings += fit.model.cautions(fit)
    if fit.simulated:
        warnings.append(SIMULATED)
    answer = [*own.answer, *([str(fit.diagnosis)] if fit.diagnosis.ok else []), _verdict(checks)]
    parameters: list[Plot | Listing] = (
        [] if fit.diagnosis.table.empty else [_traces(fit), Listing(fit.diagnosis.table)]
    )
    methods = [
        f"{own.methods} {_sampling(fit)}",
        str(fit.model),
        f"Data: {fit.data}.",
        *own.references,
        *_SOFTWARE,
    ]
    sections = [
        *own.sections,
        Section("Checks", _check_blocks(checks, fit.simulated)),
        Section("Diagnostics", [str(fit.diagnosis), *parameters]),
        Section("Methods", methods),
    ]
    if sensitivity:
        table = fit.sensitivity()
        answer.append(_dependence(table))
        sections.insert(-2, Section("Prior sensitivity", _sensitivity_blocks(table)))
    return Report(own.title, answer, sections, warnings)


def _verdict(checks: list[Check]) -> str:
    failed = [check.name for check in checks if not check.passed]
    if not failed:
        return f"The model passes all {len(checks)} posterior predictive checks."
    return (
        f"The model fails {len(failed)} of {len(checks)} posterior predictive checks, so it does "
        f"not describe these features of the data: {'; '.join(failed)}."
    )


def _dependence(table: pd.DataFrame) -> str:
    if table.empty:
        return "No parameter was sampled, so there is no prior to scale."
    moved = table[table["verdict"] != STEADY].sort_values("prior", ascending=False)["parameter"]
    if moved.empty:
        return f"None of the {len(table)} parameters is sensitive to the priors."
    return (
        f"Sensitive to the priors: {len(moved)} of {len(table)} parameters, above all "
        f"{', '.join(moved[:3])}. Refit with other priors before you rely on them."
    )


def _sensitivity_blocks(table: pd.DataFrame) -> list[str | Listing]:
    if table.empty:
        return [_dependence(table)]
    return [
        _dependence(table),
        "The columns say how far each posterior moves when the priors, or the likelihood, are made "
        f"slightly stronger or weaker. A parameter is steady if its figure for the priors is under "
        f"{THRESHOLD} (Kallioinen, Paananen, Bürkner & Vehtari 2024, Statistics and "
        "Computing 34: 57).",
        Listing(table.sort_values("prior", ascending=False)),
    ]


def _check_blocks(checks: list[Check], simulated: bool) -> list[str | Plot]:
    return [
        "Each check sets a feature of the data against 500 data sets drawn from the fitted model.",
        *map(str, checks),
        Plot(
            _check_figure(checks, simulated),
            "Dots are the data, red where the check fails. Bars hold 95% of the replicates.",
        ),
    ]


def _check_figure(checks: list[Check], simulated: bool) -> Figure:
    """A row for each check with several parts, and a last row for all that have one."""
    wide = [[check] for check in checks if len(check.table) != 1]
    rows = [row for row in (*wide, [check for check in checks if len(check.table) == 1]) if row]
    figure, frames = panels(len(rows), height=2.1 * len(rows), simulated=simulated, squeeze=False)
    for row, frame in zip(rows, frames[:, 0], strict=True):
        grid = frame.get_subplotspec().subgridspec(1, len(row))
        frame.remove()
        for check, place in zip(row, grid, strict=True):
            axes = figure.add_subplot(place)
            table = check.table.nlargest(_MOST_PARTS, "observed").sort_index()
            at = np.arange(len(table))
            axes.vlines(at, table["lower"], table["upper"], color=BLUE, alpha=0.4, linewidth=9)
            axes.scatter(
                at, table["observed"], c=np.where(table["fails"], RED, "k"), s=18, zorder=3
            )
            axes.set_xticks(at, [part[:12] for part in table["part"]])
            axes.tick_params(axis="x", labelrotation=45 if sum(map(len, table["part"])) > 80 else 0)
            axes.set_title(check.name, loc="left", fontsize=9)
    return figure


def _traces(fit: Fit) -> Plot:
    """ArviZ's trace plot of the parameters that mixed worst."""
    ess = fit.diagnosis.table.fillna(0).groupby("parameter")["ess_bulk"].min()
    names = ess.nsmallest(_TRACES).index.to_numpy()
    draws = scalars(fit.draws())
    values = fit.by_chain(draws.loc[:, ~draws.columns.duplicated()][names].to_numpy())
    figure, axes = panels(
        len(names), height=0.5 + 1.1 * len(names), simulated=fit.simulated, squeeze=False
    )
    tree = fit.idata.filter(lambda group: group.name == "sample_stats")
    tree["posterior"] = values.assign_coords(observation=names).to_dataset(name="x")
    frames = xr.DataArray(axes[:, 0], {"observation": names})
    places = xr.Dataset({"figure": ((), np.array(figure, object)), "plot": frames})
    collection = PlotCollection(
        tree["posterior"].to_dataset(),
        xr.DataTree(places),
        aes={"color": ["chain"], "overlay": ["chain"]},
        backend="matplotlib",
    )
    plot_trace(
        tree,
        plot_collection=collection,
        visuals={"trace": {"linewidth": 0.4}, "title": False, "xlabel": False},
    )
    for frame, name in zip(axes[:, 0], names, strict=True):
        frame.set_title(name[:_LONGEST_TITLE], loc="left", fontsize=9)
    axes[-1, 0].set_xlabel("draw")
    caption = (
        "The draws of the parameters with the least ESS, with a colour for each chain. Chains that "
        "agree cover the same band. A black tick under one marks a divergence."
    )
    return Plot(figure, caption)


def _sampling(fit: Fit) -> str:
    sampler = fit.provenance["sampler"]
    versions = fit.provenance["versions"]
    software = f"wugless {versions['wugless']}, seed {fit.seed}"
    if fit.diagnosis.table.empty:
        return f"The posterior is conjugate, and was computed with {software}."
    table = fit.diagnosis.table
    return (
        f"The model was written in PyMC {versions['pymc']} (Abril-Pla et al. 2023) and sampled "
        f"with nutpie's NUTS, in {sampler['chains']} chains of {sampler['draws']} draws after "
        f"{sampler['tune']} tuning steps ({software}). The largest R-hat was "
        f"{table['r_hat'].max():.3f} and the least bulk ESS {table['ess_bulk'].min():.0f} (Vehtari "
        f"et al. 2021), with {fit.diagnosis.divergences} divergences. "
        "Intervals are 95%, equal-tailed."
    )
