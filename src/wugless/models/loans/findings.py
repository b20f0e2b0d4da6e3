"""What the report says of a `Loans` fit."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from wugless.models.core.fitted import Fitted
from wugless.models.loans.model import Loans
from wugless.models.loans.population import FAILURE, USE
from wugless.models.loans.statistics import CUT
from wugless.models.regression.population import OVER_NEW
from wugless.page.descriptions import KAPATSINSKI
from wugless.page.document import Findings, Listing, Plot, Section
from wugless.page.intervals import MAX_ROWS, forest, number, percent
from wugless.page.style import BLUE, GREY, ORANGE, panels, plain_log_ticks

_MOST_SUFFIXES = 4  # in the plot of words
_POPULATION = "The intervals are about the population of stems that these were drawn from."
_THESE_STEMS = (
    "The intervals take these stems' mix of sounds as given, and a rank correlation is about "
    "these words only. For the population, fit the model again."
)


def findings(model: Loans, fit: Fitted) -> Findings:
    tables = fit.tables()
    rates = tables["rates"]
    words = tables["words"]
    failure = rates[rates["measure"] == FAILURE]
    use = rates[(rates["measure"] == USE) & (rates["by"] == "final")]
    use = use[use["suffix"].isin(failure["suffix"])]
    overall = (f"-{r.suffix} {percent(r)}" for _, r in failure[failure["by"] == "all"].iterrows())
    answer = [f"Palatalization fails before {', before '.join(overall)}."]
    for suffix, own in use[use["rate"] < 1].groupby("suffix", sort=False):
        shares = ", ".join(f"{row.level} {percent(row)}" for _, row in own.iterrows())
        answer.append(f"Use of -{suffix} by final consonant: {shares}.")
    if model.prediction:
        answer.append(
            f"The predictions' temperature is {number(tables['temperature'].iloc[0], 'median')}. "
            "If it is under 1, speakers differ between words more than the learner does."
        )
    whom = _POPULATION if OVER_NEW in rates else _THESE_STEMS
    tests = (
        "observed and p are the paper's tests, on raw shares, and for failure only on words with "
        f"over {CUT} tokens. posterior is the model's estimate of the same, from all the stems. "
        f"{whom}"
    )
    caption = f"Mean rates with 95% intervals. {whom}"
    rate_plot = Plot(_rate_figure(use, failure, fit.simulated), caption)
    word_plot = Plot(
        _word_figure(words.dropna(subset=FAILURE), fit.simulated),
        "Each word's rate of failure with its 95% interval, and its raw share. Words with few "
        "tokens lean on the others. The paper drops those left of the dotted line.",
    )
    key = "In log-odds. A suffix is set against the rest of its word class."
    sections = [
        Section("Rates", [rate_plot, Listing(rates)]),
        Section("Effects", [Listing(fit.table(), key)]),
        Section("The paper's tests", [Listing(tables["tests"], tests)]),
        Section("Words", [word_plot, Listing(words)]),
    ]
    context = "the final and penultimate segments"
    if model.prediction:
        context = "a learner's predicted log-odds"
    methods = (
        f"The data were {fit.data}. Each form's count was modelled as Poisson-lognormal, censored "
        "below its source's floor, so that suffix choice is multinomial and palatalization given "
        "the suffix binomial. Choice was regressed on the final and penultimate segments, and "
        f"palatalization on the suffix and {context}, with stems and words partially pooled. No "
        "stem was dropped. The tests of Kapatsinski (2010) are given for comparison."
    )
    return Findings(f"Loanwords: {fit.data.source}", answer, sections, methods, [KAPATSINSKI])


def _rate_figure(use: pd.DataFrame, failure: pd.DataFrame, simulated: bool) -> Figure:
    figure, both = panels(1, 2, height=1 + 0.18 * min(len(failure), MAX_ROWS), simulated=simulated)
    tables = {"use of the suffix": use, "failure to palatalize": failure}
    for axes, (unit, table) in zip(both, tables.items(), strict=True):
        forest(axes, table, "-" + table["suffix"] + ": " + table["level"], "rate", unit)
    return figure


def _word_figure(words: pd.DataFrame, simulated: bool) -> Figure:
    groups = list(words.groupby("suffix", sort=False))[:_MOST_SUFFIXES]
    figure, row = panels(
        1, len(groups), height=2.8, simulated=simulated, sharey=True, squeeze=False
    )
    for axes, (suffix, own) in zip(row[0], groups, strict=True):
        plain = own["plain"].astype(float)
        tokens = plain + own["palatalized"].astype(float)
        axes.vlines(tokens + 1, own["failure_lower"], own["failure_upper"], color=BLUE, alpha=0.3)
        axes.scatter(tokens + 1, own[FAILURE], s=9, color=BLUE, label="posterior")
        raw = plain / tokens.replace(0, np.nan)
        axes.scatter(tokens + 1, raw, s=12, marker="x", linewidths=0.7, color=ORANGE, label="raw")
        axes.axvline(CUT + 1.5, color=GREY, linestyle=":")
        axes.set(xscale="log", xlabel="tokens + 1", title=f"-{suffix}"[:20])
        plain_log_ticks(axes.xaxis)
    row[0, 0].set_ylabel("failure")
    figure.legend(*row[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure
