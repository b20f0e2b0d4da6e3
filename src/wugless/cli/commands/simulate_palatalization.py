"""``wugless simulate palatalization``"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wugless as wl
from wugless.cli.commands.compare import LEARNERS
from wugless.cli.options import grammar_data as given
from wugless.cli.options.run import Batch, draws_for, with_batch
from wugless.cli.options.tables import with_table_options


@with_table_options
@with_batch
def palatalization(
    sources: Annotated[
        list[str] | None,
        Argument(
            metavar="[PAIRS]...",
            help="Lexicons: files or embedded sets, or LABEL=PAIRS. "
            "Default: the Russian verbs and diminutives.",
        ),
    ] = None,
    learner: Annotated[str, Option(help=f"{LEARNERS}.")] = "mgl",
    temperature: Annotated[
        float | None, Option(help="Under 1 sharpens the learner's choice among outputs.")
    ] = None,
    constraints: Annotated[
        str, Option(help="For the last two learners: a CSV file, or auto, general or specific.")
    ] = "auto",
    fit: Annotated[
        Path | None, Option(help="Start from draws of a loans or experiment fit.nc.")
    ] = None,
    generations: Annotated[int, Option(help="Generations in a run.")] = 12,
    loans: Annotated[
        float, Option(help="Loans in a generation, as a share of the first lexicon.")
    ] = 0.1,
    tokens: Annotated[
        float,
        Option(help="Tokens heard for each word of the first lexicon; fewer, more forgetting."),
    ] = 20,
    avoidance: Annotated[
        float, Option(help="How far a failing suffix is shunned, 0 to 1; also run with 0.")
    ] = 1,
    control: Annotated[bool, Option(help="Also run with no velar loans.")] = True,
    runs: Annotated[int, Option(help="Runs of each condition.")] = 8,
    features: given.Features = None,
    test: Annotated[
        Path | None, Option(help="Stems to model loans on, one a line. Default: the lexicon's own.")
    ] = None,
    *,
    run: Batch,
) -> None:
    """Does palatalization wear away, as loans come in and rare words go? (Kapatsinski 2010)"""
    results = run.results("simulate palatalization", ["palatalization", "claims"])
    (speaker,) = wl.learners.named_learners([learner], given.constraints_from(constraints)).values()
    if temperature is not None:
        speaker = replace(speaker, temperature=temperature)  # type: ignore[type-var]
    plain = wl.simulate.Turnover(generations=generations, loans=loans, tokens=tokens)
    variants = [replace(plain, avoidance=avoidance), replace(plain, velar_loans=not control)]
    conditions = list(dict.fromkeys([plain, *variants]))
    if (features or test) and not sources:
        raise wl.InputError("--features and --test need the lexicons to be named.")
    lexicons = {}
    for text in sources or ():
        label, _, source = (text, "", "") if Path(text).exists() else text.partition("=")
        lexicons[label] = given.pairs_from(source or label, features, test)
    fitted = None if fit is None else wl.load(fit)
    running = run.running(results, (repr(lexicons), speaker, conditions, fit, runs))
    start = fitted.latent(draws_for(runs), seed=running["seed"]) if fitted else None
    with results.progress("Simulating") as progress:
        history = wl.simulate.palatalization(
            lexicons, speaker, conditions, runs=runs, start=start, progress=progress, **running
        )
    origin = f" Generation 0 spoke by draws of a fit to {fitted.data}." if fitted else ""
    with results.working("Writing the report"):
        report = wl.report.of_palatalization(history, f"{speaker}. {plain}. {runs} runs.{origin}")
    claims = wl.studies.palatalization_claims(history)
    results.publish(report, {"palatalization.csv": history, "claims.csv": claims})
