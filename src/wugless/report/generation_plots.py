"""Plots of a sweep of the gap simulator. All are labelled as simulated."""

from dataclasses import asdict

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure

from wugless.report.style import panels, plain_log_ticks
from wugless.simulate.measures import KINDS, over_runs
from wugless.simulate.sweep_result import Sweep

_SYMBOLS = {"beta": "β = ", "kappa": "κ = ", "centre": "centre "}
_MOST = 9  # conditions in one plot


def labels(sweep: Sweep, without: str = "") -> list[str]:
    """Each condition, by the settings that differ between conditions."""
    table = pd.DataFrame(map(asdict, sweep.conditions))
    names = [name for name in table if table[name].nunique() > 1] or ["beta", "kappa", "analogy"]
    return [
        ", ".join(f"{_SYMBOLS.get(n, '')}{row[n]}" for n in names if n != without)
        for row in table.to_dict("records")
    ]


def _shown(sweep: Sweep) -> list[tuple[int, str, dict]]:
    """The conditions to draw, each with its label and style: colour for β, dashes for the rest."""
    conditions, names, series = sweep.conditions, labels(sweep), labels(sweep, "beta")
    at = list(range(len(conditions)))
    if len(at) > _MOST:
        at = [i for i in at if conditions[i].kappa == conditions[0].kappa][:_MOST]
    betas, kinds = (
        sorted({conditions[i].beta for i in at}),
        list(dict.fromkeys(series[i] for i in at)),
    )
    styles = [
        {
            "color": colormaps["viridis"](
                0.85 * betas.index(conditions[i].beta) / max(len(betas) - 1, 1)
            )
            if len(betas) > 1
            else f"C{at.index(i)}",
            "linestyle": ("-", "--", ":", "-.")[kinds.index(series[i]) % 4],
        }
        for i in at
    ]
    return [(i, names[i], style) for i, style in zip(at, styles, strict=True)]


def curves_figure(sweep: Sweep, measure: str) -> Figure:
    """The "histogram" of lifetimes or the "survival" curves, for all, initial and new gaps."""
    figure, row = panels(1, len(KINDS), height=3.7, simulated=True, sharey=True)
    x = np.arange(1, sweep.community.generations + 1)
    for k, (kind, axes) in enumerate(zip(KINDS, row, strict=True)):
        for i, label, style in _shown(sweep):
            mean, lower, upper = over_runs(sweep.measures[measure][i, :, 0, k])
            axes.plot(x, mean, ".", label=None if k else label, **style)
            axes.fill_between(
                x, lower.clip(0), upper, color=style["color"], alpha=0.15, linewidth=0
            )
        axes.set(title=f"{kind} gaps", xlabel="generations")
        axes.locator_params(axis="x", integer=True)
    if measure == "histogram":
        row[0].set_yscale("symlog", linthresh=1, linscale=0.4)
        row[0].set(ylabel="gaps with this lifetime", ylim=(0, None))
        plain_log_ticks(row[0].yaxis)
    else:
        row[0].set(ylabel="chance of lasting so long", ylim=(0, 1.02))
    figure.legend(loc="outside lower center", ncols=3, fontsize=8)
    return figure


def beta_figure(sweep: Sweep, table: pd.DataFrame) -> Figure:
    """Mean lifetime and censored survival against β, with the paper's τ if `table` has it."""
    figure, row = panels(1, 2, height=3.9, simulated=True, sharey=True)
    betas = sorted(set(table["beta"]))
    titles = {"mean_lifetime": "mean lifetime", "survival_mean": "mean survival, with censoring"}
    for n, (label, rows) in enumerate(table.groupby(np.array(labels(sweep, "beta")), sort=False)):
        rows = rows.sort_values("beta")
        x = np.searchsorted(betas, rows["beta"]) + 0.03 * n
        for axes, name in zip(row, titles, strict=True):
            first = name == "mean_lifetime"
            axes.plot(
                x, rows[name], "o-", color=f"C{n}", markersize=3, label=label if first else None
            )
            axes.vlines(x, rows[f"{name}_lower"], rows[f"{name}_upper"], color=f"C{n}")
        if "paper_tau" in rows:
            row[0].plot(x, rows["paper_tau"], "x:", color=f"C{n}", linewidth=0.8)
    for axes, title in zip(row, titles.values(), strict=True):
        axes.set(
            title=title, xlabel="β", xticks=range(len(betas)), xticklabels=[f"{b:g}" for b in betas]
        )
    row[0].set(ylabel="generations", ylim=(0, None))
    if any(labels(sweep, "beta")):
        figure.legend(loc="outside lower center", ncols=3, fontsize=8)
    return figure


def paths_figure(sweep: Sweep) -> Figure:
    """The cell's share in the pooled output, for each named lexeme."""
    columns = min(len(sweep.named), 4)
    rows = -(-len(sweep.named) // columns)
    figure, grid = panels(
        rows, columns, height=1.2 + 2.2 * rows, simulated=True, sharex=True, squeeze=False
    )
    for spare in grid.flat[len(sweep.named) :]:
        spare.remove()
    for n, (lexeme, axes) in enumerate(zip(sweep.named, grid.flat, strict=False)):
        for i, label, style in _shown(sweep):
            paths = 100 * sweep.measures["path"][i, :, n]
            axes.plot(over_runs(paths)[0], label=None if n else label, **style)
            if len(sweep.conditions) == 1:
                axes.plot(paths[:30].T, color=style["color"], alpha=0.3, linewidth=0.5)
        axes.axhline(
            100 * sweep.readings[0].rule.max_share, color="k", linestyle=":", linewidth=0.8
        )
        axes.set(title=lexeme[:24], xlabel="generation", ylim=(0, None))
        axes.locator_params(axis="x", integer=True)
    grid[0, 0].set_ylabel(f"{sweep.readings[0].cell}, %")
    figure.legend(loc="outside lower center", ncols=3, fontsize=8)
    return figure
