"""``wugless power``"""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import wugless as wl
from wugless.cli import options
from wugless.cli.option_groups import with_option_groups


def _stated(text: str) -> Any:
    return Option(help=text, rich_help_panel="Stated effects (default: the paper's)")


def _learner(text: str) -> Any:
    return Option(help=text, rich_help_panel="A learner's subjects")


@dataclass(frozen=True, kw_only=True)
class Stated:
    palatalization: Annotated[
        tuple[float, float] | None, _stated("Of velars, in each language. Default: 0.67 0.38.")
    ] = None
    nonvelar_suffix: Annotated[
        tuple[float, float] | None, _stated("Use of -i after other consonants. Default: 0.3 0.67.")
    ] = None
    velar_suffix: Annotated[
        tuple[float, float] | None, _stated("Use of -i after velars. Default: 0.5 0.85.")
    ] = None
    palatalization_sd: Annotated[
        float | None, _stated("Between subjects, in log-odds. Default: 2.5.")
    ] = None
    suffix_sd: Annotated[float | None, _stated("The same for use of -i. Default: 1.3.")] = None
    correlation: Annotated[float | None, _stated("Of a subject's two rates. Default: -0.65.")] = None


@dataclass(frozen=True, kw_only=True)
class Responding:
    lapse: Annotated[float | None, _learner("The share of random responses. Default: 0.05.")] = None
    temperature: Annotated[float | None, _learner("Under 1 sharpens choices. Default: 1.")] = None
    spread: Annotated[float | None, _learner("Between subjects, in log-odds. Default: 0.5.")] = None


@with_option_groups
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
        Option("--designs", help="Find the design that best separates two learners. Default: mgl and schemas."),
    ] = False,
    scheduler: options.Scheduler = None,
    *,
    stated: Stated,
    responding: Responding,
    run: options.Run,
) -> None:
    """Estimate the chance that an experiment finds its effects."""
    results = run.results("power", ["power"])
    effects, settings = ({k: v for k, v in asdict(g).items() if v is not None} for g in (stated, responding))
    if bool(effects) + bool(fit) + bool(learner or designs) > 1:
        raise wl.InputError("Simulate from one source: stated effects, --fit, or learners.")
    if settings and not (learner or designs):
        raise wl.InputError(f"--{next(iter(settings))} is for a learner's subjects; give --learner.")
    if learner and len(learner) > 1 and not designs:
        raise wl.InputError("Give one --learner, or several with --designs.")
    learners = {name: wl.learners.named(name) for name in learner or ("mgl", "schemas")}
    source: Any
    if designs:
        source, label = learners, " and ".join(learners)
    elif learner:
        source, label = learners[learner[0]], f"the learner {learner[0]}"
    elif fit:
        source, label = wl.load(fit), f"the posterior in {fit.name}"
    else:
        source = wl.simulate.Population.stated(**effects)
        label = "stated effects" if effects else "the effects that the paper prints"
    settings |= {k: v for k, v in {"subjects": subjects, "items": items, "runs": runs}.items() if v is not None}
    checkpoint, seed = results.checkpoint((label, designs, effects, settings), run.seed)
    study: Any = wl.studies.separating_designs if designs else wl.studies.power
    with results.progress("Simulating experiments") as progress:
        running = {"jobs": run.jobs, "scheduler": scheduler, "checkpoint": checkpoint}
        table = study(source, seed=seed, progress=progress, **running, **settings)
    results.publish(wl.report.of_power(table, f"{label}, seed {seed}"), {"power.csv": table})
