"""Reports on what the rule, schema and constraint learners learned."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from wugless import learners
from wugless.data.pairs.pairs import Pairs
from wugless.page.descriptions import GENERATED
from wugless.page.document import Listing, Plot, Report, Section
from wugless.page.style import BLUE, GREY, ORANGE, RED, panels, plain_log_ticks, styled

MAX_ROWS = 3_000
MAX_BARS = 30
_NAMED = 6  # rules or schemas in the answer
_NAMED_WEIGHTS = 12
_NAMED_WORDS = 5  # in a warning
_COLOURED_CHANGES = 5
_LONGEST_LABEL = 36


def of_rules(
    grammar: learners.RuleGrammar,
    rules: pd.DataFrame,
    predictions: pd.DataFrame,
    explanations: Mapping[str, pd.DataFrame],
) -> Report:
    """The report of what the Minimal Generalization Learner learned.

    Parameters
    ----------
    grammar
        What `wl.learners.MGL` learned from some pairs.
    rules
        The table from `grammar.rules()`.
    predictions
        The table from `grammar.predict(words)`.
    explanations
        For each word that is to have a section of its own, the table from `grammar.explain(word)`.
    """
    answer = [f"Learned {len(rules):,} rules from {grammar.pairs}.", *grammar.pairs.notes]
    sections = [Section(f"Why {word}", _explanation(frame)) for word, frame in explanations.items()]
    sections.append(_predictions(predictions))
    if len(rules):
        widest = rules.sort_values(["hits", "confidence"], ascending=False)
        answer.append("The rule that derives most words, for each of the commonest changes:")
        for r in widest.drop_duplicates("change").head(_NAMED).itertuples():
            stage = f" ({r.stage})" if "stage" in rules else ""
            answer.append(
                f"  {r.change} / {r.context}: {r.hits} of {r.scope} words, "
                f"confidence {r.confidence:.3f}{stage}"
            )
        caption = "Each rule's confidence against the number of words that it could apply to."
        plot = Plot(_rules_plot(widest, grammar.pairs.simulated), caption)
        sections.append(Section("Rules", [plot, _listing(widest)]))
    sections.append(_settings(grammar.learner, grammar.pairs))
    answer += _sample(predictions)
    warnings = _warnings(grammar.pairs, predictions)
    return Report("Minimal Generalization Learner", answer, sections, warnings)


def of_schemas(grammar: learners.SchemaGrammar, predictions: pd.DataFrame) -> Report:
    """The report of the product-oriented schemas that were counted in some pairs.

    Parameters
    ----------
    grammar
        What `wl.learners.Schemas` learned.
    predictions
        The table from `grammar.predict(words)`.
    """
    schemas = grammar.schemas()
    overall = schemas[schemas["context"] == "any"]
    answer = [f"Counted {len(overall):,} schemas in {grammar.pairs}.", *grammar.pairs.notes]
    answer += [
        f"  {row.schema}: {row.types} types, {row.share:.0%} of outputs with {row.affix}"
        for row in overall.head(_NAMED).itertuples()
    ]
    caption = "The outputs for which each schema is the most specific."
    plot = Plot(_schemas_plot(overall.head(MAX_BARS), grammar.pairs.simulated), caption)
    uniformity = "How readily each final segment gives way to a schema, from 0 to 1."
    sections = [
        _predictions(predictions),
        Section("Schemas", [plot, _listing(schemas)]),
        Section("Paradigm uniformity", [Listing(grammar.faithfulness(), uniformity)]),
        _settings(grammar.learner, grammar.pairs),
    ]
    answer += _sample(predictions)
    return Report("Schemas", answer, sections, _warnings(grammar.pairs, predictions))


def of_training(
    learner: learners.GLA, training: learners.Training, predictions: pd.DataFrame
) -> Report:
    """The report of runs of the Gradual Learning Algorithm.

    Parameters
    ----------
    learner
        The learner, whose settings the report states.
    training
        The result of `learner.train(tableaux)`.
    predictions
        The table from `training.predictions()`, or a learned grammar's for new words.
    """
    weights = training.weights()
    runs = len(training.final)
    heading = f"Weights, mean ± SD over {runs} runs" if runs > 1 else "Weights of one run"
    answer = [
        f"Learned from {training.tableaux}.",
        f"{heading} (decision {training.decision}, seed {training.seed}):",
    ]
    for row in weights.head(_NAMED_WEIGHTS).itertuples():
        sd = f" ± {row.sd:.1f}" if runs > 1 else ""
        answer.append(f"  {row.constraint}: {row.weight:.1f}{sd}")
    if len(weights) > _NAMED_WEIGHTS:
        answer.append(f"  … and {len(weights) - _NAMED_WEIGHTS} more")
    answer += [f"Predicted and observed frequencies differ in {training.misfit:.1%} of the data."]
    warnings = [GENERATED] if training.tableaux.simulated else []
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
    caption = (
        "Left: each run's final weights. Right: the mean weights during learning; those that do "
        "not converge are red."
    )
    sections = [
        Section("Weights", [Plot(_weights_plot(training), caption), Listing(weights), spread]),
        Section("Fit", [Plot(_fit_plot(training), "Each candidate's share, mean of the runs.")]),
        _predictions(predictions),
        Section("Settings", [f"{learner}, seed {training.seed}."]),
    ]
    return Report("Gradual Learning Algorithm", answer, sections, warnings)


def _listing(frame: pd.DataFrame) -> Listing:
    shown = frame.head(MAX_ROWS).drop(columns="segments", errors="ignore")
    cut = f"The first {MAX_ROWS:,} of {len(frame):,} rows; the CSV file has them all."
    return Listing(shown, cut if len(frame) > MAX_ROWS else "")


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
    features = f"{pairs}; features from {pairs.features.source}."
    return Section("Settings", [f"{learner}.", features, f"Segments: {' '.join(pairs.inventory)}"])


def _sample(predictions: pd.DataFrame, words: int = 4, outputs: int = 4) -> list[str]:
    inputs = predictions["input"].unique()
    shown = predictions["input"].isin(inputs[:words]) & (predictions["probability"] > 0)
    lines = []
    for word, rows in predictions[shown].groupby("input", sort=False):
        best = ", ".join(f"{r.output} {r.probability:.0%}" for r in rows[:outputs].itertuples())
        lines.append(f"  {word} → {best}")
    return [f"Predicted {len(inputs):,} words" + (", such as:" if lines else "."), *lines]


def _warnings(pairs: Pairs, predictions: pd.DataFrame) -> list[str]:
    warnings = [GENERATED] if pairs.simulated else []
    problems = {
        "The grammar has no output for": predictions["input"][predictions["source"] == "none"],
        "An unknown segment prevents a prediction for": pairs.unreadable,
    }
    for problem, words in problems.items():
        if len(words):
            named = ", ".join(words[:_NAMED_WORDS])
            ending = ", …" if len(words) > _NAMED_WORDS else "."
            warnings.append(f"{problem} {len(words)} of the words: {named}{ending}")
    return warnings


@styled
def _rules_plot(rules: pd.DataFrame, simulated: bool) -> Figure:
    figure, axes = panels(height=3.6, simulated=simulated)
    named = rules["change"].unique()[:_COLOURED_CHANGES]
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
def _weights_plot(training: learners.Training) -> Figure:
    order = np.argsort(-training.final.mean(0))
    order = order[np.unique(np.linspace(0, len(order) - 1, MAX_BARS).round().astype(int))]
    height = max(3, 1 + 0.2 * len(order))
    figure, (final, course) = panels(1, 2, height=height, simulated=training.tableaux.simulated)
    for row, c in enumerate(order):
        colour = RED if training.constraints[c] in training.drifting else BLUE
        by_run = training.final[:, c]
        final.plot(by_run, [row] * len(by_run), "o", c=colour, alpha=0.3, ms=4)
        course.plot(training.times / 1000, training.history[:, :, c].mean(0), c=colour, lw=1)
    final.set_yticks(range(len(order)), [_short(training.constraints[c]) for c in order])
    final.set(xlabel="weight")
    final.invert_yaxis()
    course.set(xlabel="data (thousands)", ylabel="weight")
    return figure


@styled
def _fit_plot(training: learners.Training) -> Figure:
    figure, axes = panels(simulated=training.tableaux.simulated)
    shares = training.predictions()
    axes.plot([0, 1], [0, 1], c=GREY, lw=0.8)
    axes.scatter(shares["observed"], shares["probability"], 20, ORANGE, alpha=0.6, lw=0)
    axes.set(xlabel="observed", ylabel="predicted", aspect="equal")
    return figure


def _short(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"
