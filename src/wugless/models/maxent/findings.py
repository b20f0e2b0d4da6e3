"""What the report says of a `MaxEnt` fit."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from wugless.data.tableaux.tableaux import Tableaux
from wugless.learners.maxent.identification import CONFOUNDED, IDENTIFIED, INERT, UNBOUNDED
from wugless.learners.maxent.weights import Contrasts
from wugless.models.core.fitted import Fitted
from wugless.models.maxent.model import NEARLY, MaxEnt
from wugless.page.descriptions import GOLDWATER
from wugless.page.document import Findings, Listing, Plot, Section
from wugless.page.style import BLUE, GREY, ORANGE, panels

_SHOWN = 12
_DRAWN = 40
_LISTED = 5_000


def findings(model: MaxEnt, fit: Fitted) -> Findings:
    weights = fit.table()
    predictions = fit.table("predictions")
    key = (
        "map is the most probable set of weights; mean, sd, lower and upper describe the "
        "posterior. Only the prior sets an inert weight, the upper end of an unbounded one, and "
        "how confounded ones share their work."
    )
    plot = Plot(
        _figure(weights, predictions, fit.simulated),
        "Left: posterior means and 95% intervals, grey where the prior has a say; a cross is the "
        "MAP. Right: each candidate's observed share against its probability.",
    )
    more = f"The first {_LISTED:,} candidates." if len(predictions) > _LISTED else ""
    if model.by:
        key += f" These are the population's weights, about which each {model.by}'s own vary."
        more += f" The probabilities are each {model.by}'s own, and not the population's."
    sections = [
        Section("Weights", [plot, Listing(weights, key)]),
        Section("Candidates", [Listing(predictions.head(_LISTED), more.strip())]),
    ]
    methods = (
        "Constraint weights of a Maximum Entropy grammar (Goldwater & Johnson 2003) were inferred "
        "from the candidates' frequencies, with Normal priors cut off at 0."
    )
    if model.by:
        tables = [
            Listing(fit.table("variation"), f"The standard deviation of a weight by {model.by}."),
            Listing(fit.table("groups").head(_LISTED), f"Each {model.by}'s own weights."),
        ]
        sections.insert(1, Section(f"Variation by {model.by}", tables))
        methods += f" Weights were allowed to vary by {model.by}, with partial pooling."
    answer = [*answer_lines(fit.data, weights, model.by), *caveats(fit.data, weights)]
    return Findings(f"MaxEnt weights: {fit.data.source}", answer, sections, methods, [GOLDWATER])


def answer_lines(data: Tableaux, weights: pd.DataFrame, by: str | None = None) -> list[str]:
    fit = Contrasts.of(data).log_likelihood(weights["map"].to_numpy())
    pooled = f", which ignores variation by {by}," if by else ""
    which = f"The {_SHOWN} heaviest weights" if len(weights) > _SHOWN else "The weights"
    sampled = "mean" in weights
    if sampled:
        which += ", with 95% intervals"
    lines = [f"The log-likelihood at the MAP{pooled} is {fit:.3f}. {which}:"]
    for row in weights.nlargest(_SHOWN, "mean" if sampled else "map").to_dict("records"):
        line = f"  {row['constraint']}: MAP {row['map']:.2f}"
        if sampled:
            line += f", mean {row['mean']:.2f} ({row['lower']:.2f} to {row['upper']:.2f})"
        if row["status"] != IDENTIFIED:
            line += f", {row['status']}"
        lines.append(line)
    return lines


def caveats(data: Tableaux, weights: pd.DataFrame) -> list[str]:
    lines = []
    for status, can in ((CONFOUNDED, "cannot"), (NEARLY, "can hardly")):
        rows = weights.loc[weights["status"] == status, ["constraint", "confounded_with"]]
        families = (", ".join(sorted([name, *rest.split("; ")])) for name, rest in rows.to_numpy())
        if len(rows):
            lines.append(f"The data {can} tell these apart: {'; '.join(dict.fromkeys(families))}.")
    for status, verb in ((UNBOUNDED, "set no upper limit on"), (INERT, "say nothing of")):
        names = weights.loc[weights["status"] == status, "constraint"]
        if len(names):
            lines.append(f"The data {verb}: {', '.join(names)}.")
    untrained = (data.totals == 0).sum()
    if untrained:
        lines.append(f"Tableaux with no winner, which are only predicted: {untrained}.")
    if (data.frequencies % 1).any():
        lines.append(
            "Some frequencies are fractions. They were taken as numbers of tokens: if they are "
            "proportions, the intervals mean nothing until you give the counts."
        )
    return lines


def _figure(weights: pd.DataFrame, predictions: pd.DataFrame, simulated: bool) -> Figure:
    shown = weights.nlargest(_DRAWN, "mean")[::-1]
    height = max(3.2, 0.2 * len(shown) + 0.8)
    figure, (left, right) = panels(1, 2, height=height, simulated=simulated)
    at = np.arange(len(shown))
    colours = np.where(shown["status"] == IDENTIFIED, BLUE, GREY)
    left.hlines(at, shown["lower"], shown["upper"], colors=colours)
    left.scatter(shown["mean"], at, c=colours, s=20)
    left.scatter(shown["map"], at, c=ORANGE, marker="x", s=20)
    left.set_yticks(at, [name[:30] for name in shown["constraint"]])
    left.set_xlabel("weight")
    right.axline((0, 0), slope=1, color=GREY, linewidth=0.8)
    right.scatter(predictions["mean"], predictions["observed"], s=12, alpha=0.4, linewidths=0)
    right.set(xlabel="probability", ylabel="observed share", box_aspect=1)
    return figure
