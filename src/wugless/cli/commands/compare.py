"""``wugless compare``"""

from typing import Annotated

import typer
from typer import Argument, Option

import wugless as wl
from wugless.cli.options import grammar_data as given
from wugless.cli.options import shared as options
from wugless.cli.options.fitting import Fitting, diagnosed_in_report, with_fitting
from wugless.cli.options.groups import panel, specified
from wugless.cli.options.subjects import Responding, with_responding
from wugless.cli.options.tables import side_file, with_table_options
from wugless.cli.results import Content
from wugless.seeds import resolve_seed

TABLE = "compare.csv"
TRIALS = "simulated-trials.csv"
LEARNERS = "mgl, mgl-summed, mgl-two-stages, schemas, conditional-schemas, harmonic-grammar or gla"


_simulated = panel("Simulated experiments")


@with_table_options
@with_fitting
@with_responding
def compare(
    sources: Annotated[
        list[str] | None,
        Argument(
            metavar="[TRIALS | FIT FIT...]",
            help="Trials, or saved fits. Default: simulated-experiment.",
        ),
    ] = None,
    learner: Annotated[
        list[str] | None,
        Option(help=f"{LEARNERS}. May be repeated. Default: mgl, schemas and harmonic-grammar."),
    ] = None,
    training: Annotated[
        list[str] | None,
        Option(metavar="LANGUAGE=PAIRS", help="What a language's subjects were taught. Repeat it."),
    ] = None,
    constraints: Annotated[
        str, Option(help="A CSV file of constraints, or auto, general or specific.")
    ] = "general",
    features: given.Features = None,
    simulate: Annotated[
        str | None, _simulated("Compare on one experiment made by this one.", metavar="LEARNER")
    ] = None,
    recovery: Annotated[
        int | None, _simulated("How often the true learner wins, in N each.", metavar="N")
    ] = None,
    subjects: Annotated[int, _simulated("Subjects for each language.")] = 15,
    items: Annotated[int, _simulated("Novel words for each subject.")] = 96,
    *,
    responding: Responding,
    fitting: Fitting,
) -> None:
    """Rank rules, schemas and Harmonic Grammar by how well they predict the same responses."""
    from wugless.learners.named import RIVALS

    sources = sources or []
    seed = resolve_seed(fitting.seed)
    rules = given.constraints_from(constraints)
    learners = wl.learners.named_learners(learner or RIVALS, rules)
    names = [TABLE, *(f"fit-{name}.nc" for name in learners)]
    if simulate:
        names.append(TRIALS)
    results = fitting.results("compare", [], names)
    if fitting.sensitivity:
        raise wl.InputError("For a learner's sensitivity, use wl.load(its fit).sensitivity().")
    if fitting.show_model:
        typer.echo(wl.models.Responding(priors=fitting.priors))
        return
    if simulate is None and recovery is None:
        sources = sources or options.embedded("trials")[:1]
    if [bool(sources), simulate is not None, recovery is not None].count(True) != 1:
        raise wl.InputError("Give one of: a table of trials, saved fits, --simulate or --recovery.")
    if training and len(sources) != 1:
        raise wl.InputError("--training goes with a table of trials.")
    saved = len(sources) > 1 or any(source.endswith(".nc") for source in sources)
    if fitting.priors and (saved or recovery is not None):
        raise wl.InputError("--prior would have no effect: saved fits and --recovery fit nothing.")
    people = {"subjects": subjects, **specified(responding), "seed": seed}
    if recovery is not None:
        with results.working("Simulating experiments"):
            table = wl.studies.learner_recovery(learners, items=items, runs=recovery, **people)
        settings = ", ".join(f"{name} {n}" for name, n in {"items": items, **people}.items())
        results.publish(wl.report.of_recovery(table, f"Settings: {settings}."), {TABLE: table})
        return
    files: dict[str, Content] = {}
    if saved:
        ranking = wl.studies.rank_fits({source: wl.load(source) for source in sources})
    else:
        if simulate:
            (true,) = wl.learners.named_learners([simulate], rules).values()
            design = wl.data.paper_design(items)
            trials = wl.simulate.experiment(true, design, **people)
            taught = design.languages
            files[TRIALS] = trials.table()
        else:
            trials = options.trials_from(sources[0])
            taught = _training(training or [], features)
        results.say(f"Read {trials}")
        with diagnosed_in_report():
            ranking = wl.studies.compare_learners(
                trials,
                learners,
                taught,
                priors=fitting.priors,
                progress=results.interactive,
                **fitting.sampling | {"seed": seed},
            )
        files |= {f"fit-{name}.nc": fit.save for name, fit in ranking.fits.items()}
    with results.working("Checking the fits and writing the report"):
        report = wl.report.of_ranking(ranking)
    results.publish(report, {TABLE: ranking.table, **files})
    if not ranking.table["trusted"].all():
        raise typer.Exit(3)


def _training(arguments: list[str], features: str | None) -> dict[str, wl.data.Pairs]:
    taught = {}
    for text in arguments:
        label, _, source = (part.strip() for part in text.partition("="))
        if not label or not source:
            raise wl.InputError(f"--training {text}: write LANGUAGE=PAIRS, as in I=mine.csv.")
        if source in options.embedded("pairs"):
            taught[label] = given.pairs_from(source, features)
        else:  # --column and --sheet are for the trials
            table = side_file(features) if features else None
            taught[label] = wl.data.read_pairs(side_file(source), features=table)
    return taught
