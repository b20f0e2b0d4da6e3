"""The report on generations of borrowing."""

import pandas as pd
from matplotlib.figure import Figure

from wugless.page.document import Listing, Plot, Report, Section
from wugless.page.style import panels, styled
from wugless.studies.kapatsinski2010 import palatalization_change as change

_PANELS = {
    "productivity": "new velar stems palatalized",
    "regular": "known velar stems palatalized",
    "velar_share": "new velar stems given the suffix",
}
_WORDS = {"+": "higher", "−": "lower", "0": "no different", "?": "(too few runs to judge)"}


@styled
def of_palatalization(history: pd.DataFrame, settings: str = "") -> Report:
    """The report of how palatalization fares over simulated generations of borrowing.

    Parameters
    ----------
    history
        The result of `wl.simulate.palatalization`. Its conditions may differ only in `avoidance`
        and `velar_loans`.
    settings
        A sentence on how it was run, for the methods.
    """
    claims = change.palatalization_claims(history)
    history = history.eval("regular = 1 - exceptions / velar_words")
    caption = "Means over runs, in bands from the lowest run to the highest."
    key = (
        "Contrasts are paired by run. The interval is the 95% t interval of their mean, and sign "
        "says on which side of 0 it lies."
    )
    methods = (
        "Each generation learns a grammar from the words that it heard, and says those words as it "
        "heard them. Loans, which are generated stems, take a form from the grammar. Words that go "
        "unheard are forgotten. Exceptions can come only from loans, so they cannot come before "
        f"the grammar fails: what the runs add is how far they lag. Seed {history['seed'].iloc[0]}."
    )
    sections = [
        Section("Generations", [Plot(_figure(history), caption)]),
        Section("Contrasts", [Listing(claims, key)]),
        Section("Methods", [methods, *filter(None, [settings])]),
    ]
    warning = "SIMULATED: these results show what the learner does, not what any language did."
    return Report("Palatalization over generations", _answer(history, claims), sections, [warning])


def _answer(history: pd.DataFrame, claims: pd.DataFrame) -> list[str]:
    condition = history[["avoidance", "velar_loans"]]
    main = history[(condition == condition.iloc[0]).all(axis=1)]
    first = "the fit's speakers" if main["fitted"].any() else "generation 0"
    lines = [f"Velars palatalized, from {first} to generation {main['generation'].max()}:"]
    for (lexicon, suffix), rows in main.groupby(["lexicon", "suffix"], sort=False):
        ends = rows.groupby("generation")[["productivity", "regular"]].mean().iloc[[0, -1]]
        new, old = (" to ".join(map(_percent, ends[name])) for name in ends)
        lines.append(f"  -{suffix} ({lexicon}): new stems {new}; known words {old}")
    shown = {
        change.CONTROL: "With no velar loans, and so no new exceptions, productivity ends",
        change.GAP: "In the last generation, productivity compares thus",
        change.FEEDBACK: "With the suffix avoided, against not, productivity ends",
        change.DEEPENING: "And its share of velars, beyond what avoidance takes at first, ends",
    }
    for quantity, lead in shown.items():
        rows = claims[claims["quantity"] == quantity]
        if len(rows):
            lines.append(f"{lead}:")
        in_two_lexicons = rows["suffix"].duplicated().any()
        for row in rows.to_dict("records"):
            where = f"{row['suffix']} ({row['lexicon']})" if in_two_lexicons else row["suffix"]
            points = f"{100 * row['mean']:+.1f} points"
            if row["runs"] > 1:
                points += f" ({100 * row['lower']:+.1f} to {100 * row['upper']:+.1f})"
            lines.append(f"  {where}: {_WORDS[row['sign']]}, {points}")
    return lines


def _percent(share: float) -> str:
    return "none" if pd.isna(share) else f"{share:.0%}"


def _figure(history: pd.DataFrame) -> Figure:
    suffixes = history.groupby(["lexicon", "suffix"], sort=False)
    height = 1 + 1.7 * len(suffixes)
    figure, grid = panels(
        len(suffixes),
        len(_PANELS),
        height=height,
        simulated=True,
        squeeze=False,
        sharex=True,
        sharey=True,
    )
    for axes, ((lexicon, suffix), rows) in zip(grid, suffixes, strict=True):
        for (avoidance, velars), own in rows.groupby(["avoidance", "velar_loans"], sort=False):
            label = f"avoidance {avoidance:g}" + ("" if velars else ", no velar loans")
            for panel, measure in zip(axes, _PANELS, strict=True):
                path = own.groupby("generation")[measure].agg(["mean", "min", "max"])
                (line,) = panel.plot(path["mean"], label=label)
                band = {"color": line.get_color(), "alpha": 0.15, "linewidth": 0}
                panel.fill_between(path.index, path["min"], path["max"], **band)
        axes[0].set(ylim=(-0.03, 1.03))
        axes[0].set_ylabel(f"-{suffix}\n{str(lexicon)[:24]}", fontsize=8)
    for top, bottom, title in zip(grid[0], grid[-1], _PANELS.values(), strict=True):
        top.set_title(title, loc="left", fontsize=9)
        bottom.set_xlabel("generation")
        bottom.locator_params(axis="x", integer=True)
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure
