"""The look that all plots share."""

from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
from matplotlib.axis import Axis
from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE = "#0072b2"
ORANGE = "#e69f00"
GREEN = "#009e73"
RED = "#d55e00"
PURPLE = "#cc79a7"
GREY = "#8c8c8c"
COLOURS = [BLUE, ORANGE, GREEN, RED, PURPLE, GREY]

# Decorates a function that draws. Users' text in its labels stays text, dollar signs included.
styled = mpl.rc_context(
    {
        "text.parse_math": False,
        "font.family": "DejaVu Sans",  # comes with matplotlib, and has Cyrillic and IPA
        "font.size": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.prop_cycle": f"cycler(color={COLOURS})",
        "legend.frameon": False,
    }
)


def panels(
    rows: int = 1,
    columns: int = 1,
    *,
    height: float = 3.2,
    simulated: bool = False,
    sharex: bool = False,
    sharey: bool = False,
    squeeze: bool = True,
    height_ratios: Sequence[float] | None = None,
) -> tuple[Figure, Any]:
    """A page-wide figure and its axes, as from `Figure.subplots`, labelled if simulated."""
    figure = Figure(figsize=(8, height), layout="constrained")
    if simulated:
        figure.suptitle("SIMULATED", x=0.99, ha="right", color=RED, fontsize=8, weight="bold")
    axes = figure.subplots(
        rows, columns, sharex=sharex, sharey=sharey, squeeze=squeeze, height_ratios=height_ratios
    )
    return figure, axes


def plain_log_ticks(*axes: Axis) -> None:
    """Label logarithmic x or y axes 0.1, 1, 10: the default labels need maths to be parsed."""
    for axis in axes:
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter("")
