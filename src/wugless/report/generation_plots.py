"""Plots of a sweep of the gap simulator. All are labelled as simulated."""

import math
from dataclasses import asdict
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from wugless.page.style import COLOURS, panels, plain_log_ticks
from wugless.simulate.gap_generations.measures import KINDS, over_runs
from wugless.simulate.gap_generations.sweep_result import Sweep

_SYMBOLS = {"beta": "β = ", "kappa": "κ = ", "centre": "centre "}
_MOST = 9  # conditions in one plot
_MOST_RUNS = 30  # that are drawn one by one
_MOST_COLUMNS = 4
_DASHES = ("-", "--", ":", "-.")


def labels(sweep: Sweep, without: str = "") -> list[str]:
    """Each condition, by the settings that differ between conditions."""
    table = pd.DataFrame(map(asdict, sweep.conditions))
    table["beta"] = table["beta"].map("{:.12g}".format)
    names = [name for name in table if table[name].nunique() > 1] or ["beta", "kappa", "analogy"]
    return [
        ", ".join(f"{_SYMBOLS.get(n, '')}{row[n]}" for n in names if n != without)
        for row in table.to_dict("records")
    ]


def drawn(sweep: Sweep) -> list[int]:
    """The conditions that a plot of curves has room for."""
    at = list(range(len(sweep.conditions)))
    if len(at) > _MOST:
        at = [i for i in at if sweep.conditions[i].kappa == sweep.conditions[0].kappa]
    return at[:_MOST]


def _styles(sweep: Sweep, figure: Figure) -> dict[int, dict]:
    """Colour for β and dashes for the other settings, with a legend of each on the figure."""
    series = labels(sweep, "beta")
    conditions = {i: sweep.conditions[i] for i in drawn(sweep)}
    betas = sorted({condition.beta for condition in conditions.values()})
    styles: dict[int, dict[str, Any]] = {}
    if len(betas) == 1:
        for i, colour, dash in zip(conditions, cycle(COLOURS), cycle(_DASHES)):
            styles[i] = {"color": colour, "linestyle": dash}
        keys = [Line2D([], [], label=labels(sweep)[i], **style) for i, style in styles.items()]
    else:
        shades = colormaps["viridis"](np.linspace(0, 0.85, len(betas)))
        colours = dict(zip(betas, shades, strict=True))
        kinds = dict.fromkeys(series[i] for i in conditions)
        dashes: dict[str, Any] = dict(zip(kinds, cycle(_DASHES)))
        for i, condition in conditions.items():
            styles[i] = {"color": colours[condition.beta], "linestyle": dashes[series[i]]}
        keys = [Line2D([], [], color=colours[beta], label=f"β = {beta:g}") for beta in betas]
        keys += [Line2D([], [], color="k", linestyle=dashes[k], label=k) for k in kinds if k]
    figure.legend(handles=keys, loc="outside lower center", ncols=4, fontsize=8, handlelength=3)
    return styles


def curves_figure(sweep: Sweep, measure: str) -> Figure:
    """The "histogram" of lifetimes or the "survival" curves, for all, initial and new gaps."""
    figure, row = panels(1, len(KINDS), height=3.7, simulated=True, sharey=True)
    x = np.arange(1, sweep.community.generations + 1)
    styles = _styles(sweep, figure)
    for k, (kind, axes) in enumerate(zip(KINDS, row, strict=True)):
        for i, style in styles.items():
            mean, lower, upper = over_runs(sweep.measures[measure][i, :, 0, k])
            axes.plot(x, mean, ".", **style)
            axes.fill_between(x, lower.clip(0), upper, color=style["color"], alpha=0.15, lw=0)
        axes.set(title=f"{kind} gaps", xlabel="generations")
        axes.locator_params(axis="x", integer=True)
    if measure == "histogram":
        row[0].set_yscale("symlog", linthresh=1, linscale=0.4)
        row[0].set(ylabel="gaps with this lifetime", ylim=(0, None))
        plain_log_ticks(row[0].yaxis)
    else:
        row[0].set(ylabel="chance of lasting so long", ylim=(0, 1.02))
    return figure


def beta_figure(sweep: Sweep, table: pd.DataFrame) -> Figure:
    """Mean lifetime and censored survival against β, with the paper's τ if `table` has it."""
    figure, row = panels(1, 2, height=3.9, simulated=True, sharey=True)
    betas = sorted(set(table["beta"]))
    titles = {"mean_lifetime": "mean lifetime", "survival_mean": "mean survival, with censoring"}
    series = table.groupby(np.array(labels(sweep, "beta")), sort=False)
    for (label, rows), colour, marker in zip(series, cycle(COLOURS), cycle("osD^v")):
        rows = rows.sort_values("beta")
        x = np.searchsorted(betas, rows["beta"])  # not set apart: on a slope that reads as a gain
        for axes, name in zip(row, titles, strict=True):
            style = {"color": colour, "marker": marker, "markersize": 5, "fillstyle": "none"}
            axes.plot(x, rows[name], linewidth=1, label=label if axes is row[0] else None, **style)
            axes.vlines(x, rows[f"{name}_lower"], rows[f"{name}_upper"], color=colour)
        if "paper_tau" in rows:
            row[0].plot(x, rows["paper_tau"], "x:", color=colour, linewidth=0.8)
    if "paper_tau" in table:
        row[0].plot([], [], "x:", color="k", linewidth=0.8, label="the paper's τ")
    for axes, title in zip(row, titles.values(), strict=True):
        axes.set(title=title, xlabel="β")
        axes.set_xticks(range(len(betas)), [f"{beta:g}" for beta in betas])
    row[0].set(ylabel="generations", ylim=(0, None))
    if any(labels(sweep, "beta")):
        figure.legend(loc="outside lower center", ncols=3, fontsize=8)
    return figure


def paths_figure(sweep: Sweep) -> Figure:
    """The cell's share in the pooled output, for each named lexeme."""
    columns = min(len(sweep.named), _MOST_COLUMNS)
    rows = math.ceil(len(sweep.named) / columns)
    height = 1.2 + 2.2 * rows
    figure, grid = panels(rows, columns, height=height, simulated=True, sharex=True, squeeze=False)
    criteria = sweep.readings[0]
    styles = _styles(sweep, figure)
    for spare in grid.flat[len(sweep.named) :]:
        spare.remove()
    for n, (lexeme, axes) in enumerate(zip(sweep.named, grid.flat, strict=False)):
        for i, style in styles.items():
            paths = 100 * sweep.measures["path"][i, :, n]
            axes.plot(over_runs(paths)[0], **style)
            if len(sweep.conditions) == 1:
                axes.plot(paths[:_MOST_RUNS].T, color=style["color"], alpha=0.3, linewidth=0.5)
        axes.axhline(100 * criteria.rule.max_share, color="k", linestyle=":", linewidth=0.8)
        axes.set(title=lexeme[:24], xlabel="generation", ylim=(0, 1.1 * axes.dataLim.ymax))
        axes.locator_params(axis="x", integer=True)
    grid[0, 0].set_ylabel(f"{criteria.cell}, %")
    return figure
