"""``wugless power``"""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Option

import wugless as wl
from wugless.cli.options.groups import specified
from wugless.cli.options.run import Batch, with_batch
from wugless.cli.options.subjects import Responding, Stated, with_responding, with_stated


@with_batch
@with_responding
@with_stated
def power(
    subjects: Annotated[
        list[int] | None, Option(help="In each language. May be repeated. Default: 15.")
    ] = None,
    items: Annotated[
        list[int] | None, Option(help="For each subject. May be repeated. Default: 96.")
    ] = None,
    runs: Annotated[int, Option(help="Simulated experiments of each size.")] = 100,
    learner: Annotated[
        list[str] | None, Option(help="Simulate from this learner: mgl, schemas, …")
    ] = None,
    fit: Annotated[Path | None, Option(help="Simulate from a fit of wugless experiment.")] = None,
    designs: Annotated[
        bool,
        Option(
            "--designs",
            help="Find the design that best separates two learners. Default: mgl and schemas.",
        ),
    ] = False,
    *,
    stated: Stated,
    responding: Responding,
    run: Batch,
) -> None:
    """Estimate the chance that an experiment finds its effects."""
    results = run.results("power", ["power"])
    effects = specified(stated)
    settings = specified(responding)
    if bool(effects) + bool(fit) + bool(learner or designs) > 1:
        raise wl.InputError("Simulate from one source: stated effects, --fit, or learners.")
    if settings and not (learner or designs):
        raise wl.InputError(
            f"--{next(iter(settings))} is for a learner's subjects; give --learner."
        )
    if learner and len(learner) > 1 and not designs:
        raise wl.InputError("Give one --learner, or several with --designs.")
    learners = wl.learners.named_learners(learner or ("mgl", "schemas"))
    source: object
    if designs:
        source = learners
        label = " and ".join(learners)
    elif learner:
        source = learners[learner[0].lower()]
        label = f"the learner {learner[0]}"
    elif fit:
        source = wl.load(fit)
        label = f"the posterior in {fit.name}"
    else:
        source = wl.simulate.Population.stated(**effects)
        label = "stated effects" if effects else "the effects that the paper prints"
    sizes = {"subjects": subjects, "items": items, "runs": runs}
    settings |= {name: size for name, size in sizes.items() if size is not None}
    running = run.running(results, (label, designs, effects, settings))
    study: Callable = wl.studies.separating_designs if designs else wl.studies.power
    with results.progress("Simulating experiments") as progress:
        table = study(source, progress=progress, **running, **settings)
    report = wl.report.of_power(table, f"{label}, seed {running['seed']}")
    results.publish(report, {"power.csv": table})
