"""The report of a power analysis."""

import pandas as pd
from matplotlib.figure import Figure

from wugless.page.document import Listing, Plot, Report, Section
from wugless.page.intervals import percent
from wugless.page.style import COLOURS, GREY, panels, styled

_SIMULATED = "SIMULATED DATA: power holds only if subjects behave as they were simulated to."
_METHODS = {
    "effect": "The model of wugless experiment was fitted to each, in one chain of 400 draws. An "
    "effect counts as found if its 95% interval excludes 0 on the side of its mean estimate.",
    "design": "Learners were compared by their marginal likelihood, with the lapse rate and the "
    "temperature integrated out. Decisive means a Bayes factor above 10; misled is the share "
    "that a rival wins so. The figures are those of the learner that is hardest to recognise.",
}


@styled
def of_power(table: pd.DataFrame, source: str = "the stated source") -> Report:
    """The report of how often an experiment of each size would find what it looks for.

    Parameters
    ----------
    table
        The result of `wl.studies.power` or `wl.studies.separating_designs`.
    source
        What the experiments were simulated from, for the title and the methods.
    """
    by = "effect" if "effect" in table else "design"
    answer = []
    for (subjects, items), own in table.groupby(["subjects", "items"]):
        size = f"With {subjects} subjects a language and {items} items"
        first = own.iloc[0]
        if by == "effect":
            answer.append(
                f"{size}, the language effect on palatalization is found in "
                f"{percent(first, 'power')} of experiments; by the paper's t-test, in "
                f"{100 * first['paper_test']:.0f}%."
            )
        else:
            answer.append(
                f"{size}, the best design is '{first['design']}': the true learner wins decisively "
                f"in {percent(first, 'power')} of experiments, with a mean log Bayes factor of "
                f"{first['log_bayes_factor']:.1f}."
            )
    methods = (
        f"{table['runs'].iloc[0]} experiments of each size were simulated from {source}, each with "
        f"new subjects and new stems. {_METHODS[by]}"
    )
    plot = Plot(_figure(table, by), "Power with its 95% interval. The dotted line is at 80%.")
    sections = [Section("Power", [plot, Listing(table)]), Section("Methods", [methods])]
    return Report(f"Power: {source}", answer, sections, [_SIMULATED])


def _figure(table: pd.DataFrame, by: str) -> Figure:
    names = list(table[by].unique())
    sizes = table.groupby(["subjects", "items"])
    figure, axes = panels(height=1.4 + len(names) * (0.2 + 0.09 * sizes.ngroups), simulated=True)
    for k, ((subjects, items), own) in enumerate(sizes):
        at = -own[by].map(names.index) - 0.7 * ((k + 0.5) / sizes.ngroups - 0.5)
        reach = own["power"] - own["lower"], own["upper"] - own["power"]
        label = f"{subjects} subjects, {items} items"
        marker = "os^D"[k // len(COLOURS) % 4]  # another whenever the colours run out
        axes.errorbar(own["power"], at, xerr=reach, fmt=marker, markersize=4, label=label)
    axes.axvline(0.8, color=GREY, linestyle=":")
    axes.set_yticks([-k for k in range(len(names))], names)
    axes.set(xlabel="power", xlim=(-0.02, 1.02))
    figure.legend(loc="outside lower center", ncols=3)
    return figure
