"""What the report says of a `Paradigms` fit."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from wugless.models.core.draws import summary
from wugless.models.core.fitted import Fitted
from wugless.models.paradigms.model import Paradigms
from wugless.page.descriptions import DALAND, describe_counts, describe_rule
from wugless.page.document import Block, Findings, Listing, Plot, Section
from wugless.page.style import panels, plain_log_ticks

_PRIOR = (
    "The paper's prior is Dirichlet(β·h⁰ + 1). Its posterior mean is the MAP with one more token "
    "in every cell, which weighs more where tokens are few. The mean also allows for ranges, which "
    "the MAP replaces by their point values."
)


def findings(model: Paradigms, fit: Fitted) -> Findings:
    table = fit.table()
    distances = fit.table("distances")
    changes = fit.table("changes")
    threshold = f"{100 * model.rule.max_share:g}%"
    key = (
        f"map is the paper's estimate at β = {model.beta:g}, from count and the plug-in h0. mean, "
        "lower and upper describe the posterior share, which allows for the count's range. "
        "prior_mean is the share expected before the lexeme's own tokens are seen."
    )
    scatter = Plot(
        _share_figure(table[table["cell"] == model.cell], model, fit.simulated),
        f"Each lexeme's {model.cell} share by the two estimates. Dotted lines mark {threshold}.",
    )
    distance = Plot(
        _distance_figure(distances, threshold, str(model.cell), fit.simulated),
        "The distance is half the sum, over cells, of the difference between MAP and mean.",
    )
    rare = (
        f"rare: a {model.cell} share under {threshold}. gaps: rare, and eligible under the "
        f"paper's rule ({describe_rule(model.rule)})."
    )
    changed = "Lexemes that are rare by one estimate only. The eligible ones change gap status."
    paper: list[Block] = [_PRIOR, distance, Listing(distances, rare), Listing(changes, changed)]
    sections = [
        Section("Paradigms", [Listing(table, key), scatter]),
        Section("The paper's prior: MAP against posterior", paper),
    ]
    answer = [_fitted(model, fit), *_contrast(distances, changes, str(model.cell), threshold)]
    methods = _methods(model, fit)
    return Findings(f"Paradigms: {fit.data.source}", answer, sections, methods, [DALAND])


def _fitted(model: Paradigms, fit: Fitted) -> str:
    if model.centre == "mode":
        return f"The paper's learner, at β = {model.beta:g}, with {model.analogy} analogy."
    mean, lower, upper = summary(fit.draws()["concentration"].values).values()
    return (
        f"Lexemes' paradigms have a concentration of {mean:.3g} (95%: {lower:.3g} to {upper:.3g}) "
        "around h⁰: the prior is worth that many tokens. This describes the corpus, and is not a "
        "learner's β."
    )


def _contrast(
    distances: pd.DataFrame, changes: pd.DataFrame, cell: str, threshold: str
) -> list[str]:
    lines = [f"Under the paper's prior, lexemes with a {cell} share under {threshold}:"]
    for beta, row in distances.groupby("beta").sum(numeric_only=True).astype(int).iterrows():
        changed = (changes["eligible"] & (changes["beta"] == beta)).sum()
        lines.append(
            f"β = {beta:g}: {row['rare_by_map']:,} by MAP and {row['rare_by_mean']:,} by posterior "
            f"mean; gaps {row['gaps_by_map']:,} and {row['gaps_by_mean']:,} "
            f"({changed:,} change status)."
        )
    return lines


def _methods(model: Paradigms, fit: Fitted) -> str:
    if model.centre == "mode":
        prior = (
            f"the prior of Daland, Sims & Pierrehumbert (2007), Dirichlet({model.beta:g}·h⁰ + 1)"
        )
    else:
        pooled = ", partially pooled by stem class," if model.analogy == "phonological" else ""
        prior = f"a Dirichlet prior whose mean{pooled} and concentration were inferred"
    return (
        f"{describe_counts(fit.data)} Each lexeme's counts were modelled as multinomial, with "
        f"{prior}. Counts known only as ranges were drawn within them, and each paradigm was then "
        "drawn from its conjugate posterior. The MAP is that of Daland, Sims & Pierrehumbert "
        f"(2007), with β = {model.beta:g} and {model.analogy} analogy over "
        f"{model.kappa or 'all'} other lexemes."
    )


def _share_figure(rows: pd.DataFrame, model: Paradigms, simulated: bool) -> Figure:
    figure, axes = panels(height=4.4, simulated=simulated)
    least = 1e-4
    points = axes.scatter(
        100 * rows["map"].clip(lower=least),
        100 * rows["mean"].clip(lower=least),
        c=rows["total"].clip(1, 10_000),
        norm="log",
        s=7,
        linewidths=0,
    )
    axes.axline((1, 1), (10, 10), color="k", linewidth=0.6)
    for line in (axes.axhline, axes.axvline):
        line(100 * model.rule.max_share, color="k", linestyle=":", linewidth=0.8)
    axes.set(xscale="log", yscale="log", xlabel="the paper's MAP, %", ylabel="posterior mean, %")
    bar = figure.colorbar(points, label="tokens of the lexeme")
    plain_log_ticks(axes.xaxis, axes.yaxis, bar.ax.yaxis)
    return figure


def _distance_figure(distances: pd.DataFrame, threshold: str, cell: str, simulated: bool) -> Figure:
    figure, (distance, rare) = panels(1, 2, simulated=simulated)
    for beta, rows in distances.groupby("beta"):
        distance.plot(rows["tokens"], rows["mean_distance"], "o-", label=f"β = {beta:g}", ms=4)
    distance.set(xlabel="tokens of the lexeme", ylabel="mean distance", ylim=(0, None))
    distance.legend()
    sums = distances.groupby("beta").sum(numeric_only=True)
    at = np.arange(len(sums))
    rare.bar(at - 0.2, sums["rare_by_map"], 0.4, label="MAP")
    rare.bar(at + 0.2, sums["rare_by_mean"], 0.4, label="posterior mean")
    rare.set_xticks(at, [f"β = {beta:g}" for beta in sums.index])
    rare.set_ylabel(f"lexemes with {cell} under {threshold}")
    rare.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1))
    return figure
