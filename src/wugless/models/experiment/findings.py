"""What the report says of an `Experiment` fit."""

from itertools import cycle

import pandas as pd
from matplotlib.figure import Figure

from wugless.models.core.fitted import Fitted
from wugless.models.experiment import tables as named
from wugless.models.experiment.design import ITEM_IN_LANGUAGE
from wugless.models.experiment.model import Experiment
from wugless.models.experiment.statistics import PAPER_NAMES, is_like_the_paper
from wugless.models.regression.population import OVER_NEW
from wugless.page.descriptions import KAPATSINSKI, LKJ
from wugless.page.document import Findings, Listing, Plot, Section
from wugless.page.intervals import forest_figure, number, percent
from wugless.page.response_coding import coding_section
from wugless.page.style import COLOURS, panels


def findings(model: Experiment, fit: Fitted) -> Findings:
    table = fit.table().replace({"term": named.SAVED_TERMS})
    statistics = fit.table("statistics")
    like_paper = is_like_the_paper(fit.data, model.suffix)
    if not like_paper:  # a saved fit may have the paper's names all the same
        statistics = statistics.replace({"of": {v: k for k, v in PAPER_NAMES.items()}})
    rates = fit.table("rates")
    subjects = fit.table("subjects")
    main = table.head(table["term"].tolist().index(named.SCHEMAS) + 1)
    subject_figure = _subject_figure(subjects, model.suffix, fit.simulated)
    forest = forest_figure(main, main["term"], "mean", "log-odds, or a correlation", fit.simulated)
    people = (
        "Each subject's two latent rates, with 95% intervals, and their raw rates as crosses: the "
        "paper's Figure 6, without and with binomial noise."
    )
    classical = (
        "observed and p are the paper's tests on raw rates. replicated is the same statistic in "
        "repeats of the experiment with new subjects, as the fitted model predicts them."
    )
    means = "Mean rates of new subjects, on an average item."
    if OVER_NEW in rates:
        means = "Mean rates of new subjects, on new items with the same final consonants."
    effects = "Means and 95% intervals."
    if not model.item_slopes:
        effects += " This fit takes the effect of the language to be the same for every item."
    sections = [
        Section("Rates", [Plot(subject_figure, people), Listing(rates, means)]),
        Section("Effects", [Plot(forest, effects), Listing(table)]),
        Section("The paper's statistics", [Listing(statistics, classical)]),
        Section("Subjects", [Listing(subjects)]),
        coding_section(fit.data),
    ]
    methods = (
        f"The data were {fit.data}. The choice of -{model.suffix}, and palatalization given it, "
        "were modelled jointly by logistic regression on the language, with effects of items and "
        "of subjects. A subject's use of the suffix after velars, their use of it elsewhere and "
        "their velar palatalization were allowed to correlate, under an LKJ prior (Lewandowski et "
        "al. 2009). The correlations and the ANCOVA of Kapatsinski (2010) were computed on these "
        "latent rates."
    )
    if ITEM_IN_LANGUAGE in (group.name for group in model.design(fit.data).groups):
        methods += " The effect of the language was allowed to vary by item."
    answer = _answer(table.set_index("term"), rates, model.suffix, like_paper)
    return Findings(f"Subjects: {fit.data.source}", answer, sections, methods, [KAPATSINSKI, LKJ])


def _answer(effects: pd.DataFrame, rates: pd.DataFrame, suffix: str, like_paper: bool) -> list[str]:
    own = rates[rates["measure"] == "palatalization"]
    listed = ", ".join(f"{percent(row)} in language {row.language}" for _, row in own.iterrows())
    answer = [f"Velars are palatalized before -{suffix} {listed}."]
    first, *others = own["language"]
    for other in others:
        pair = f" ({other} vs {first})"
        total, through, apart = (
            number(effects.loc[name + pair])
            for name in (named.LANGUAGE.format("palatalization"), named.INDIRECT, named.DIRECT)
        )
        answer.append(
            f"The effect of {other} against {first} is {total} in log-odds: {through} goes with "
            f"the use of -{suffix} after other consonants, and {apart} does not."
        )
    excess = effects.loc[named.SCHEMAS]
    if excess["lower"] > 0:
        verdict = "as rules and unconditional schemas predict"
    elif excess["upper"] < 0:
        verdict = "as conditional schemas predict"
    else:
        verdict = "which does not decide between the two kinds of schema"
    ci = " (the paper's k→či)" if like_paper else ""
    ki = " (k→ki)" if like_paper else ""
    overall, within, changed, unchanged = (
        number(effects.loc[name])
        for name in (named.OVERALL, named.WITHIN, named.CHANGED, named.UNCHANGED)
    )
    return [
        *answer,
        f"A subject's use of -{suffix} after other consonants correlates {overall} with their "
        f"palatalization; within a language, {within}.",
        f"That use correlates {changed} with palatalized velars{ci} and {unchanged} with unchanged "
        f"ones{ki}, {verdict}.",
    ]


def _subject_figure(subjects: pd.DataFrame, suffix: str, simulated: bool) -> Figure:
    figure, axes = panels(height=4.2, simulated=simulated)
    for (language, own), colour in zip(subjects.groupby("language"), cycle(COLOURS)):
        x = own["nonvelar_suffix"]
        y = own["palatalization"]
        thin = {"color": colour, "alpha": 0.3, "linewidth": 1}
        axes.hlines(y, own["nonvelar_suffix_lower"], own["nonvelar_suffix_upper"], **thin)
        axes.vlines(x, own["palatalization_lower"], own["palatalization_upper"], **thin)
        axes.scatter(x, y, color=colour, s=20, label=f"language {language}"[:40])
        raw = own["nonvelar_suffix_raw"], own["palatalization_raw"]
        axes.scatter(*raw, color=colour, marker="x", s=14, linewidths=0.7)
    axes.set(xlabel=f"use of -{suffix} after other consonants", ylabel="palatalization of velars")
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    figure.legend(loc="outside lower center", ncols=4)
    return figure
