"""``wugless learn …``"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

import wugless as wl
from wugless.cli.options import grammar_data as given
from wugless.cli.options import shared as options
from wugless.cli.options.groups import panel
from wugless.cli.options.run import Run, with_run
from wugless.cli.options.tables import with_table_options
from wugless.cli.results import Content, Results

if TYPE_CHECKING:
    import pandas as pd

app = typer.Typer(help="Learn a grammar: rules, schemas or constraints.", no_args_is_help=True)

PairsSource = Annotated[
    str,
    Argument(
        metavar="PAIRS", help="A CSV file of input and output, a .in file, or an embedded set."
    ),
]
Test = Annotated[
    Path | None,
    Option(help="Words to predict, one a line. Default: the data's test words, or its inputs."),
]
Outputs = Annotated[
    Literal["phonemic", "phonetic"], Option(help="For Russian: whether [ɨ] is told from /i/.")
]
Temperature = Annotated[float, Option(help="Under 1 sharpens the choice among outputs.")]
Stages = Annotated[int, Option(help="1: affix and stem are chosen together. 2: the affix first.")]
Retrieve = Annotated[
    bool, Option(help="Whether a test word that was learned is retrieved whole, not derived.")
]
PREDICTIONS = ("predictions.csv", "alternations.csv")
_praat = panel("Praat's settings")


@app.command()
@with_table_options
@with_run
def mgl(
    source: PairsSource,
    features: given.Features = None,
    test: Test = None,
    explain: Annotated[
        list[str] | None, Option(metavar="WORD", help="Show the rules that compete for a word.")
    ] = None,
    confidence: Annotated[float, Option(help="Level of a rule's lower limit.")] = 0.75,
    impugn: Annotated[
        float | None, Option(metavar="LEVEL", help="Impugn rules, with upper limits at this level.")
    ] = None,
    doppelgangers: Annotated[
        bool, Option("--doppelgangers", help="Try each context with the rival changes too.")
    ] = False,
    choice: Annotated[
        Literal["best", "summed"], Option(help="An output competes with its best rule, or all.")
    ] = "best",
    temperature: Temperature = 1.0,
    stages: Stages = 1,
    outputs: Outputs = "phonemic",
    retrieve: Retrieve = True,
    *,
    run: Run,
) -> None:
    """Learn rules with the Minimal Generalization Learner. It draws nothing at random."""
    names = ["rules.csv", *PREDICTIONS, *(["explanations.csv"] if explain else [])]
    results = run.results("learn mgl", [], names)
    learner = wl.learners.MGL(
        confidence=confidence,
        impugn=impugn,
        doppelgangers=doppelgangers,
        choice=choice,
        temperature=temperature,
        stages=stages,
    )
    pairs = given.pairs_from(source, features, test, phonetic=outputs == "phonetic")
    results.say(f"Read {pairs}")
    for word in explain or ():
        pairs.spelling.read(word)
    with results.working("Learning rules"):
        grammar = learner.learn(pairs)
        files = {"rules.csv": grammar.rules(), **_predictions(grammar, retrieve, results)}
        reasons = {word: grammar.explain(word) for word in explain or ()}
        report = wl.report.of_rules(grammar, files["rules.csv"], files["predictions.csv"], reasons)
    if reasons:
        import pandas as pd

        files["explanations.csv"] = pd.concat(reasons, names=["input"]).reset_index(level=0)
    for word, frame in reasons.items():
        results.say(f"\nThe best rule for each output of {word}:")
        for rule in frame[frame["best"]].itertuples():
            line = f"  {rule.output}   {rule.change} / {rule.context}   {rule.hits}/{rule.scope}"
            line += f", confidence {rule.confidence:.3f}"
            if stages == 2:
                line += f" ({rule.stage})"
            if getattr(rule, "illicit", False):
                line += " (illicit)"
            results.say(f"{line}\n      as in {rule.examples}")
    results.publish(report, files)


@app.command()
@with_table_options
@with_run
def schemas(
    source: PairsSource,
    features: given.Features = None,
    test: Test = None,
    conditional: Annotated[
        bool, Option("--conditional", help="Use conditional schemas, which the paper rejects.")
    ] = False,
    uniformity: Annotated[float, Option(help="Strength of paradigm uniformity; 0 is none.")] = 1.0,
    context: Annotated[
        str, Option(help="Count schemas by these features of the penultimate segment: syl,back.")
    ] = "",
    temperature: Temperature = 1.0,
    outputs: Outputs = "phonemic",
    retrieve: Retrieve = True,
    *,
    run: Run,
) -> None:
    """Count product-oriented schemas (Network Theory). It draws nothing at random."""
    results = run.results("learn schemas", [], ["schemas.csv", *PREDICTIONS])
    learner = wl.learners.Schemas(
        conditional=conditional,
        uniformity=uniformity,
        context=_listed(context),
        temperature=temperature,
    )
    pairs = given.pairs_from(source, features, test, phonetic=outputs == "phonetic")
    results.say(f"Read {pairs}")
    with results.working("Counting schemas"):
        grammar = learner.learn(pairs)
        files = {"schemas.csv": grammar.schemas(), **_predictions(grammar, retrieve, results)}
        report = wl.report.of_schemas(grammar, files["predictions.csv"])
    results.publish(report, files)


@app.command()
@with_table_options
@with_run
def gla(
    source: Annotated[
        str,
        Argument(
            metavar="TABLEAUX",
            help="An OTSoft, CSV or Praat OTGrammar file, or an embedded set. "
            "With --constraints, pairs.",
        ),
    ],
    distribution: Annotated[
        Path | None, Option(help="Praat's PairDistribution. Default: the one of the same name.")
    ] = None,
    keep_untrained: given.KeepUntrained = False,
    runs: Annotated[int, Option(help="Learners, each with its own random numbers.")] = 30,
    initial: Annotated[
        list[str] | None,
        Option(metavar="[NAME=]WEIGHT", help="Initial weight of one constraint, or of all (100)."),
    ] = None,
    faithfulness: Annotated[
        float | None, Option(help="Initial weight of Ident, Max, Dep and Faith constraints.")
    ] = None,
    stages: Stages = 1,
    suffixes: Annotated[str, Option(help="For two stages: what candidates end in, as i,a.")] = "",
    test_noise: Annotated[
        float | None, Option(help="Noise for the predictions. Default: as in learning.")
    ] = None,
    decision: Annotated[
        Literal["ot", "hg", "linear-ot", "positive-hg", "maxent"] | None,
        _praat("Stochastic OT or a Harmonic Grammar. Default: the file's own, or ot."),
    ] = None,
    noise: Annotated[float, _praat("Evaluation noise.")] = 2.0,
    update: Annotated[
        Literal["symmetric-all", "weighted-uncancelled", "demotion-only"], _praat("Update rule.")
    ] = "symmetric-all",
    plasticity: Annotated[float, _praat("Initial plasticity.")] = 1.0,
    replications: Annotated[int, _praat("Data at each plasticity.")] = 100_000,
    decrement: Annotated[float, _praat("Each plasticity is this times the last.")] = 0.1,
    plasticities: Annotated[int, _praat("Number of plasticities.")] = 4,
    spreading: Annotated[float, _praat("Relative plasticity spreading.")] = 0.1,
    chews: Annotated[int, _praat("Times that each datum is learned from.")] = 1,
    honour_rankings: Annotated[bool, _praat("Keep an OTGrammar's fixed rankings.")] = True,
    constraints: Annotated[
        str | None,
        Option(help="Learn from pairs, with a CSV of constraints, or auto, general or specific."),
    ] = None,
    features: given.Features = None,
    test: Test = None,
    *,
    run: Run,
) -> None:
    """Weight constraints with the Gradual Learning Algorithm. Exit status 3: no convergence."""
    from wugless.data.tableaux.praat import fits_praat

    praat = ("learned.OTGrammar", "learned.PairDistribution")
    names = ["weights.csv", "runs.csv", *PREDICTIONS, *praat]
    results = run.results("learn gla", [], names)
    by_name = _weights(initial or [])
    learner = wl.learners.GLA(
        decision=decision,
        noise=noise,
        update=update,
        plasticity=plasticity,
        replications=replications,
        decrement=decrement,
        plasticities=plasticities,
        spreading=spreading,
        chews=chews,
        honour_rankings=honour_rankings,
        initial=by_name.pop("", None),
        faithfulness=faithfulness,
        initial_weights=by_name,
        stages=stages,
        suffixes=_listed(suffixes),
        test_noise=test_noise,
        constraints=given.constraints_from(constraints),
    )
    files: dict[str, Content]
    with results.working("Learning weights"):
        if constraints or source in options.embedded("pairs"):
            pairs = given.pairs_from(source, features, test)
            results.say(f"Read {pairs}")
            grammar = learner.learn(pairs, seed=run.seed, runs=runs, jobs=run.jobs)
            training = grammar.training
            files = {**_predictions(grammar, retrieve=True, results=results)}
        elif features or test:
            raise wl.InputError("--features and --test are for pairs, which need --constraints.")
        else:
            tableaux = given.tableaux_from(source, distribution, keep_untrained)
            results.say(f"Read {tableaux}")
            training = learner.train(tableaux, runs=runs, seed=run.seed, jobs=run.jobs)
            files = {"predictions.csv": training.predictions()}
        report = wl.report.of_training(learner, training, files["predictions.csv"])
    files |= {"weights.csv": training.weights(), "runs.csv": training.runs()}
    learned = training.stages.tableaux
    if fits_praat(learned):
        files[praat[0]] = training.write_praat
        files[praat[1]] = lambda path: wl.data.write_pair_distribution(learned, path)
    else:
        results.say("No Praat files are written: Praat holds only whole numbers of violations.")
    results.publish(report, files)
    if not training.converged:
        raise typer.Exit(3)


def _predictions(
    grammar: wl.learners.Grammar, retrieve: bool, results: Results
) -> dict[str, pd.DataFrame]:
    words = grammar.pairs.tests
    if not words:
        results.say("There are no test words, so the inputs are predicted as if they were new.")
        words = tuple(dict.fromkeys(grammar.pairs.columns["input"]))
        retrieve = False
    return {
        "predictions.csv": grammar.predict(words, retrieve=retrieve),
        "alternations.csv": grammar.alternations(words, retrieve=retrieve),
    }


def _listed(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))


def _weights(settings: list[str]) -> dict[str, float]:
    """By constraint; the weight for all is under the empty name."""
    weights = {}
    for setting in settings:
        name, _, weight = setting.rpartition("=")
        try:
            weights[name.strip()] = float(weight)
        except ValueError:
            raise wl.InputError(f"--initial {setting}: write a number, or NAME=number.") from None
    return weights
