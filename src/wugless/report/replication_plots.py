"""The papers' figures and tables, redrawn from a replication. Black crosses are printed values."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wugless.page.style import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, panels
from wugless.simulate.gap_generations.settings import Learning
from wugless.simulate.gap_generations.sweep_result import Sweep
from wugless.studies.replication.claim import Tables
from wugless.studies.replication.corpus import PRINTED_MODE, PRINTED_RATES
from wugless.studies.replication.estimates import Estimate
from wugless.studies.replication.languages import NUMERALS, SUBJECTS
from wugless.studies.replication.loans import WEB_FAILURE

_PRINTED = {"color": "k", "marker": "x", "linestyle": "", "zorder": 3, "clip_on": False}
_CONTEXTS = ["back vowel", "front vowel", "consonant"]


def tally_figure(tally: pd.DataFrame) -> Figure:
    figure, axes = panels(height=3.3)
    starts = tally.cumsum(axis=1) - tally
    for verdict, colour in zip(tally, (BLUE, ORANGE, RED, GREY), strict=True):
        claims = tally[verdict]
        bars = axes.barh(tally.index, claims, left=starts[verdict], color=colour, label=verdict)
        axes.bar_label(bars, [n or "" for n in claims], label_type="center", color="w")
    axes.set(xlabel="claims")
    axes.invert_yaxis()
    return _with_legend(figure, axes)


def corpus_figure(tables: Tables) -> Figure:
    """§2.2: the distribution of the 1sg's share, and Table 1."""
    figure, (left, right) = panels(1, 2)
    bins = tables["share_histogram"].query("share < 50")
    left.bar(bins["share"], bins["verbs"], 1, align="edge", color=BLUE)
    left.vlines(bins["share"] + 0.5, bins["lower"], bins["upper"], color=GREY, linewidth=0.7)
    for share, name in ((2, "printed trough"), (PRINTED_MODE, "printed peak")):
        left.axvline(share, color="k", linestyle=":", linewidth=1)
        left.text(share, 1.01, name, transform=left.get_xaxis_transform(), fontsize=7, rotation=15)
    left.set(xlabel="share of the 1sg, %", ylabel="eligible verbs, %")
    rates = [Estimate.resampled(tables["corpus_draws"][stem]) for stem in PRINTED_RATES]
    _bars(right, np.arange(len(rates)), rates, BLUE, "ours", 0.7)
    right.plot(list(PRINTED_RATES.values()), label="printed", **_PRINTED)
    right.set_xticks(range(len(rates)), list(PRINTED_RATES))
    right.set(xlabel="stem-final consonant", ylabel="verbs with a gap, %")
    right.legend()
    return figure


def lifetimes_figure(sweep: Sweep) -> Figure:
    """Figure 1, at the β of its caption and at a strong one, for which the text cites it."""
    figure, row = panels(1, 2, simulated=True, sharey=True)
    x = np.arange(1, sweep.community.generations + 1)
    for axes, beta in zip(row, (0.05, 1.25), strict=True):
        conditions = (Learning(beta=beta), Learning(beta=beta, analogy="phonological"))
        for condition, colour, shift in zip(conditions, (BLUE, ORANGE), (-0.2, 0.2), strict=True):
            tallies = sweep.measures["histogram"][sweep.conditions.index(condition), :, 0, 0]
            bars = [Estimate.mean(tally, "mean of runs") for tally in tallies.T]
            _bars(axes, x + shift, bars, colour, condition.analogy)
        axes.set(title=f"β = {beta}, κ = 30", xlabel="generations as a gap", xticks=x)
    row[0].set(ylabel="gaps", ylim=(0, None))
    return _with_legend(figure, row[0])


def suffix_i_figure(tables: Tables) -> Figure:
    """Figure 1, with the MGL's predictions in place of the web counts."""
    figure, row = panels(1, 3, height=2.6, simulated=True, sharex=True)
    loans = tables["learners_on_loans"].query("learner == 'MGL' and affix == '-i'")
    for axes, place in zip(row, ("velar", "labial", "coronal"), strict=True):
        use = 100 * loans.loc[loans["place"] == place, "p_affix"]
        axes.hist(use, range(0, 101, 10), color=BLUE)
        axes.set(title=f"{place} stems", xlabel="predicted use of -i, %")
        axes.locator_params(axis="y", integer=True)
    row[0].set_ylabel("stems")
    return figure


def contexts_figure(tables: Tables) -> Figure:
    """Figure 2's predicted bars, for one stage and for two."""
    figure, row = panels(1, 2, simulated=True, sharey=True)
    loans = tables["learners_on_loans"].query("affix == '-i'")
    for axes, learner in zip(row, ("MGL", "MGL, two stages"), strict=True):
        for final, colour, shift in (("k", BLUE, -0.2), ("g", ORANGE, 0.2)):
            stems = loans[(loans["learner"] == learner) & (loans["final"] == final)]
            bars = [_percent(stems.loc[stems["penultimate"] == c, "failure"]) for c in _CONTEXTS]
            _bars(axes, np.arange(3) + shift, bars, colour, final)
        axes.axhline(WEB_FAILURE, color="k", linestyle=":", label="printed mean on the web")
        axes.set(title=learner, xticks=range(3), xticklabels=_CONTEXTS, xlabel="before the velar")
    row[0].set(ylabel="predicted failure before -i, %", ylim=(0, 100))
    return _with_legend(figure, row[0])


def diminutives_figure(tables: Tables) -> Figure:
    """Figure 4's predicted bars: each mapping's likelihood, by the base's final consonant."""
    figure, row = panels(1, 3, height=2.9, simulated=True, sharey=True)
    loans = tables["learners_on_loans"].query("learner == 'MGL' and affix != '-i'")
    loans = loans.assign(unchanged=100 * loans["p_affix"] * loans["failure"].fillna(0))
    loans = loans.assign(changed=100 * loans["p_affix"] - loans["unchanged"])
    bases = {"k": "final == 'k'", "g": "final == 'g'", "a non-velar": "place != 'velar'"}
    for axes, (name, stems) in zip(row, bases.items(), strict=True):
        means = loans.query(stems).groupby("affix", sort=False)[["changed", "unchanged"]].mean()
        changed = means["changed"]
        axes.bar(means.index, changed, color=BLUE, label="stem changed")
        axes.bar(means.index, means["unchanged"], bottom=changed, color=ORANGE, label="unchanged")
        axes.set_title(f"bases in {name}")
    row[0].set_ylabel("predicted likelihood, %")
    return _with_legend(figure, row[0])


def languages_figure(tables: Tables) -> Figure:
    """Figure 6, with learners in place of subjects, and the two groups' printed means."""
    figure, axes = panels(height=3.8, simulated=True)
    learners = tables["palatalization_by_share"].groupby("learner", sort=False)
    styles = (("o-", BLUE), ("o-", ORANGE), ("o--", GREEN), ("s", PURPLE))  # the GLA is noisy
    for (name, rows), (line, colour) in zip(learners, styles, strict=True):
        x, y = (100 * rows[measure] for measure in ("i_after_others", "palatalization"))
        axes.plot(x, y, line, color=colour, label=name, ms=3)
    means = SUBJECTS["i_after_others"], SUBJECTS["palatalization"]
    axes.plot(*means, label="subjects' printed means", **_PRINTED)
    for numeral, *point in zip(NUMERALS.values(), *means, strict=True):
        axes.annotate(f"Language {numeral}", point, (6, -10), textcoords="offset points")
    axes.set(xlabel="-i after non-velars, %", ylabel="palatalization before -i, %")
    axes.set(xlim=(0, 100), ylim=(0, 102))
    return _with_legend(figure, axes)


def weights_figure(tables: Tables) -> Figure:
    """Tables 2–5: each printed value within the 95% interval for one run, or outside it."""
    figure, grid = panels(2, 2, height=5, simulated=True, height_ratios=(5, 7))
    cells = tables["printed_tables"]
    cells = cells[~cells["quantity"].str.contains(" over ")]
    for axes, (table, rows) in zip(grid.flat, cells.groupby("table"), strict=True):
        runs = [Estimate.one_run(*x) for x in rows[["mean", "sd", "runs"]].to_numpy()]
        names = rows["quantity"]
        ends = np.transpose([(run.lower, run.upper) for run in runs])
        axes.hlines(names, *ends, color=BLUE, alpha=0.4, linewidth=7, label="95% of runs")
        axes.plot(rows["mean"], names, "|", color=BLUE, markersize=10, label="their mean")
        axes.plot(rows["printed"], names, label="printed", **_PRINTED)
        axes.set(title=f"Table {table}", xlabel="weight" if table in (2, 3) else "harmony")
        axes.set_ylim(len(rows) - 0.5, -0.5)
    return _with_legend(figure, grid[0, 0])


def _percent(shares: pd.Series) -> Estimate:
    return Estimate.mean(100 * shares, "sample")


def _bars(
    axes: Axes, x: np.ndarray, bars: list[Estimate], colour: str, label: str, width: float = 0.4
) -> None:
    value, lower, upper = np.transpose([(bar.value, bar.lower, bar.upper) for bar in bars])
    axes.bar(x, value, width, color=colour, alpha=0.75, label=label)
    axes.vlines(x, lower, upper, color="#444", linewidth=0.8)


def _with_legend(figure: Figure, axes: Axes) -> Figure:
    handles, labels = axes.get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=5, fontsize=8)
    return figure
