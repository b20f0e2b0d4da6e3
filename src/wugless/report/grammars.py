"""Reports on what the rule, schema and constraint learners learned."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from wugless.data.pairs.pairs import Pairs
from wugless.page.descriptions import GENERATED
from wugless.page.document import Listing, Plot, Report, Section
from wugless.page.style import BLUE, GREY, ORANGE, RED, panels, plain_log_ticks, styled

if TYPE_CHECKING:
    from wugless.learners import GLA, RuleGrammar, SchemaGrammar, Training

MAX_ROWS = 3_000
MAX_BARS = 30


def of_rules(
    grammar: RuleGrammar,
    rules: pd.DataFrame,
    predictions: pd.DataFrame,
    explanations: Mapping[str, pd.DataFrame],
) -> Report:
    """`rules`, `predictions` and `explanations` are the grammar's own tables."""
    answer = [f"Learned {len(rules):,} rules from {grammar.pairs}.", *grammar.pairs.notes]
    sections = [Section(f"Why {word}", _explanation(frame)) for word, frame in explanations.items()]
    sections.append(_predictions(predictions))
    if len(rules):
        widest = rules.sort_values(["hits", "confidence"], ascending=False)
        answer.append("The rule that derives most words, for each of the commonest changes:")
        answer += [
            f"  {r.change} / {r.context}: {r.hits} of {r.scope} words, "
            f"confidence {r.confidence:.3f}" + (f" ({r.stage})" if "stage" in rules else "")
            for r in widest.drop_duplicates("change").head(6).itertuples()
        ]
        caption = "Each rule's confidence against the number of words that it could apply to."
        sections.append(
            Section(
                "Rules",
                [Plot(_rules_plot(widest, grammar.pairs.simulated), caption), _listing(widest)],
            )
        )
    sections.append(_settings(grammar.learner, grammar.pairs))
    answer += _sample(predictions)
    return Report(
        "Minimal Generalization Learner", answer, sections, _warnings(grammar.pairs, predictions)
    )


def of_schemas(grammar: SchemaGrammar, predictions: pd.DataFrame) -> Report:
    schemas = grammar.schemas()
    overall = schemas[schemas["context"] == "any"]
    answer = [f"Counted {len(overall):,} schemas in {grammar.pairs}.", *grammar.pairs.notes]
    answer += [
        f"  {row.schema}: {row.types} types, {row.share:.0%} of outputs with {row.affix}"
        for row in overall.head(6).itertuples()
    ]
    plot = Plot(
        _schemas_plot(overall.head(MAX_BARS), grammar.pairs.simulated),
        "The outputs for which each schema is the most specific.",
    )
    uniformity = "How readily each final segment gives way to a schema, from 0 to 1."
    sections = [
        _predictions(predictions),
        Section("Schemas", [plot, _listing(schemas)]),
        Section("Paradigm uniformity", [Listing(grammar.faithfulness(), uniformity)]),
        _settings(grammar.learner, grammar.pairs),
    ]
    answer += _sample(predictions)
    return Report("Schemas", answer, sections, _warnings(grammar.pairs, predictions))


def of_training(learner: GLA, training: Training, predictions: pd.DataFrame) -> Report:
    weights, runs = training.weights(), len(training.final)
    answer = [
        f"Learned from {training.tableaux}.",
        f"Weights, mean ± SD over {runs} runs" * (runs > 1) + "Weights of one run" * (runs == 1)
        + f" (decision {training.decision}, seed {training.seed}):",
    ]  # fmt: skip
    answer += [
        f"  {row.constraint}: {row.weight:.1f}" + f" ± {row.sd:.1f}" * (runs > 1)
        for row in weights.head(12).itertuples()
    ]
    answer += [f"  … and {len(weights) - 12} more"] * (len(weights) > 12)
    answer.append(
        f"Predicted and observed frequencies differ in {training.misfit:.1%} of the data."
    )
    warnings = [GENERATED] * training.tableaux.simulated
    if not training.converged:
        warnings.append(
            f"The weights did not converge. Still moving steadily at the end: "
            f"{', '.join(training.drifting)}. Their values depend on how long learning ran. More "
            "data may settle them; if not, this grammar and update rule cannot fit the data."
        )
    spread = (
        "The spread is between runs on the same data: it shows the algorithm's own randomness, "
        "not how well the data determine the weights. Each run's probabilities come from "
        f"{training.draws:,} evaluations of each tableau."
    )
    sections = [
        Section(
            "Weights",
            [
                Plot(
                    _weights_plot(training),
                    "Left: each run's final weights. Right: the mean weights during learning; "
                    "those that do not converge are red.",
                ),
                Listing(weights),
                spread,
            ],
        ),
        Section("Fit", [Plot(_fit_plot(training), "Each candidate's share, mean of the runs.")]),
        _predictions(predictions),
        Section("Settings", [f"{learner}, seed {training.seed}."]),
    ]
    return Report("Gradual Learning Algorithm", answer, sections, warnings)


def _listing(frame: pd.DataFrame) -> Listing:
    cut = f"The first {MAX_ROWS:,} of {len(frame):,} rows; the CSV file has them all."
    return Listing(
        frame.head(MAX_ROWS).drop(columns="segments", errors="ignore"),
        cut if len(frame) > MAX_ROWS else "",
    )


def _explanation(rules: pd.DataFrame) -> list[Listing]:
    evidence = ["examples", "exceptions"]
    brief = rules.drop(columns=["best", "reliability", "impugned", "segments"])
    return [
        Listing(brief[rules["best"]], "The best rule for each output."),
        Listing(brief.drop(columns=evidence), "Every rule that applies, best first."),
    ]


def _predictions(predictions: pd.DataFrame) -> Section:
    return Section("Predictions", [_listing(predictions)])


def _settings(learner: object, pairs: Pairs) -> Section:
    return Section(
        "Settings",
        [
            f"{learner}.",
            f"{pairs}; features from {pairs.features.source}.",
            f"Segments: {' '.join(pairs.inventory)}",
        ],
    )


def _sample(predictions: pd.DataFrame, words: int = 4) -> list[str]:
    inputs = predictions["input"].unique()
    shown = predictions[
        predictions["input"].isin(inputs[:words]) & (predictions["probability"] > 0)
    ]
    lines = [
        f"  {word} → " + ", ".join(f"{r.output} {r.probability:.0%}" for r in rows[:4].itertuples())
        for word, rows in shown.groupby("input", sort=False)
    ]
    return [f"Predicted {len(inputs):,} words" + (", such as:" if lines else "."), *lines]


def _warnings(pairs: Pairs, predictions: pd.DataFrame) -> list[str]:
    warnings = [GENERATED] * pairs.simulated
    problems = {
        "The grammar has no output for": predictions["input"][predictions["source"] == "none"],
        "An unknown segment prevents a prediction for": pairs.unreadable,
    }
    for problem, words in problems.items():
        if len(words):
            ending = ", …" if len(words) > 5 else "."
            warnings.append(f"{problem} {len(words)} of the words: {', '.join(words[:5])}{ending}")
    return warnings


@styled
def _rules_plot(rules: pd.DataFrame, simulated: bool) -> Figure:
    figure, axes = panels(height=3.6, simulated=simulated)
    named = rules["change"].unique()[:5]
    rest = rules[~rules["change"].isin(named)]
    size = float(np.clip(3000 / len(rules), 5, 25))
    if len(rest):
        axes.scatter(rest["scope"], rest["confidence"], size, GREY, alpha=0.4, lw=0, label="others")
    for number, change in enumerate(named):
        own = rules[rules["change"] == change]
        axes.scatter(
            own["scope"], own["confidence"], size, f"C{number}", alpha=0.6, lw=0, label=change
        )
    axes.set(xscale="log", xlabel="scope (words)", ylabel="confidence")
    plain_log_ticks(axes.xaxis)
    figure.legend(loc="outside right center", markerscale=(36 / size) ** 0.5)
    return figure


@styled
def _schemas_plot(schemas: pd.DataFrame, simulated: bool) -> Figure:
    figure, axes = panels(height=1 + 0.22 * len(schemas), simulated=simulated)
    axes.barh(range(len(schemas)), schemas["types"], color=BLUE)
    axes.set_yticks(range(len(schemas)), [_short(name) for name in schemas["schema"]])
    axes.set(xlabel="types")
    axes.invert_yaxis()
    return figure


@styled
def _weights_plot(training: Training) -> Figure:
    order = np.argsort(-training.final.mean(0))
    order = order[np.unique(np.linspace(0, len(order) - 1, MAX_BARS).round().astype(int))]
    figure, (final, course) = panels(
        1, 2, height=max(3, 1 + 0.2 * len(order)), simulated=training.tableaux.simulated
    )
    for row, c in enumerate(order):
        colour = RED if training.constraints[c] in training.drifting else BLUE
        final.plot(
            training.final[:, c], [row] * len(training.final), "o", c=colour, alpha=0.3, ms=4
        )
        course.plot(training.times / 1000, training.history[:, :, c].mean(0), c=colour, lw=1)
    final.set_yticks(range(len(order)), [_short(training.constraints[c]) for c in order])
    final.set(xlabel="weight")
    final.invert_yaxis()
    course.set(xlabel="data (thousands)", ylabel="weight")
    return figure


@styled
def _fit_plot(training: Training) -> Figure:
    figure, axes = panels(simulated=training.tableaux.simulated)
    shares = training.predictions()
    axes.plot([0, 1], [0, 1], c=GREY, lw=0.8)
    axes.scatter(shares["observed"], shares["probability"], 20, ORANGE, alpha=0.6, lw=0)
    axes.set(xlabel="observed", ylabel="predicted", aspect="equal")
    return figure


def _short(label: str) -> str:
    return label if len(label) <= 36 else label[:35] + "…"
