"""Estimates with their intervals, in words and in plots."""

from collections.abc import Iterable
from textwrap import shorten

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wugless.page.style import BLUE, GREY, panels

MAX_ROWS = 40
_MOST_DECIMALS = 6


def number(row: pd.Series, value: str = "mean") -> str:
    return f"{row[value]:.3g} ({row['lower']:.3g} to {row['upper']:.3g})".replace("-", "−")


def percent(row: pd.Series, value: str = "rate") -> str:
    """With more digits near 0 and 1, and where the interval is narrow."""

    def shown(share: float) -> str:
        edge = 100 * min(share, 1 - share, (row["upper"] - row["lower"]) / 2)
        digits = min(_MOST_DECIMALS, 1 - int(np.log10(edge))) if 0 < edge < 1 else 0
        return f"{100 * share:.{digits}f}"

    return f"{shown(row[value])}% ({shown(row['lower'])} to {shown(row['upper'])})"


def forest(axes: Axes, table: pd.DataFrame, labels: Iterable[str], value: str, unit: str) -> None:
    """The first rows of a table, from the top down."""
    table = table.head(MAX_ROWS)
    at = -np.arange(len(table))
    axes.hlines(at, table["lower"], table["upper"], color=BLUE)
    axes.scatter(table[value], at, color=BLUE, s=16)
    axes.set_yticks(at, [shorten(label, 70, placeholder="…") for label in list(labels)[: len(at)]])
    axes.set(xlabel=unit, ylim=(0.4 - len(table), 0.6))
    if value == "rate":
        axes.set_xlim(-0.02, 1.02)
    else:
        axes.axvline(0, color=GREY, linewidth=0.8)


def forest_figure(
    table: pd.DataFrame, labels: Iterable[str], value: str, unit: str, simulated: bool
) -> Figure:
    figure, axes = panels(height=0.9 + 0.2 * min(len(table), MAX_ROWS), simulated=simulated)
    forest(axes, table, labels, value, unit)
    return figure
