"""``wugless simulate …``"""

from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

import wugless as wl
from wugless.cli.commands import simulate_palatalization
from wugless.cli.options import shared as options
from wugless.cli.options.groups import panel
from wugless.cli.options.run import Batch, draws_for, with_batch
from wugless.cli.options.sources import with_source_options

app = typer.Typer(help="Simulate generations of learners.", no_args_is_help=True)
app.command()(simulate_palatalization.palatalization)

_TABLES = ("lifetimes", "histograms", "survival", "cells", "spread", "persistence", "claims")
_learning = panel("Learning (repeat an option to sweep over it)")
_community = panel("Community")


@app.command()
@with_source_options
@with_batch
def gaps(
    counts: Annotated[
        str | None,
        Argument(help="A table of counts, or an embedded set. Default: rnc-verbs, or the fit's."),
    ] = None,
    beta: Annotated[list[float] | None, _learning("Strength of analogy. Default: 0.25.")] = None,
    kappa: Annotated[list[int] | None, _learning("Lexemes sampled for h⁰. Default: 30.")] = None,
    analogy: Annotated[
        list[str] | None, _learning("random (the default), phonological or unnormalised.")
    ] = None,
    learner: Annotated[list[str] | None, _learning("map (the default), mean or sample.")] = None,
    centre: Annotated[list[str] | None, _learning("mode (the default) or mean.")] = None,
    paper_grid: Annotated[
        bool, Option("--paper-grid", help="Run the 17 conditions of the paper's Table 3.")
    ] = False,
    runs: Annotated[int, Option(help="Runs of each condition.")] = 10,
    fit: Annotated[Path | None, Option(help="Start from draws of a paradigms fit.nc.")] = None,
    ranges: Annotated[
        Literal["draw", "point"],
        Option(help="Draw ranged counts in each run, or use point values."),
    ] = "draw",
    lexeme: Annotated[list[str] | None, Option(help="Plot its path. May be repeated.")] = None,
    cell: options.Cell = "1sg",
    floor: options.SourceFloor = None,
    cells: options.Cells = None,
    agents: Annotated[int, _community("Adults, and children, in a generation.")] = 50,
    tokens: Annotated[int, _community("Tokens that each adult says.")] = 100_000,
    p: Annotated[float, _community("Probability that a child hears an adult.")] = 0.2,
    generations: Annotated[int, _community("Generations in a run.")] = 10,
    seed_tokens: Annotated[int, _community("Tokens that the first adults heard.")] = 1_000_000,
    network: Annotated[
        Path | None,
        _community("A CSV file with the columns adult and child; replaces --agents and --p."),
    ] = None,
    observe: Annotated[
        Literal["output", "input", "speaker"],
        options.rule_option("Whose counts: the adults' pooled, each child's, or each adult's."),
    ] = "output",
    threshold: Annotated[
        Literal["scaled", "literal"] | None,
        options.rule_option("How --min-tokens is read. Default: scaled; literal for --paper-grid."),
    ] = None,
    min_tokens: options.MinTokens = 36,
    max_third: options.MaxThird = 0.85,
    max_share: options.MaxShare = 0.02,
    *,
    run: Batch,
) -> None:
    """Do gaps persist? The social network model of Daland, Sims & Pierrehumbert (2007)."""
    results = run.results("simulate gaps", _TABLES)
    given = {"beta": beta, "kappa": kappa, "analogy": analogy, "learner": learner, "centre": centre}
    conditions = _conditions({name: values for name, values in given.items() if values}, paper_grid)
    settings: dict[str, Any] = {
        "agents": agents, "tokens": tokens, "p": p, "generations": generations,
        "seed_tokens": seed_tokens, "network": network, "cell": cell, "observe": observe,
        "threshold": threshold or ("literal" if paper_grid else "scaled"), "ranges": ranges,
        "rule": wl.data.GapRule(min_tokens, max_third, max_share), "lexemes": lexeme or (),
    }  # fmt: skip
    fitted = None if fit is None else wl.load(fit)
    if fitted and not isinstance(fitted.model, wl.models.Paradigms):
        raise wl.InputError(f"{fit} is not a fit from wugless paradigms.")
    if fitted and (floor or ranges == "point"):
        raise wl.InputError("--floor and --ranges do not apply to --fit, whose draws settle both.")
    if fitted and counts is None:
        data = fitted.data.select([c.strip() for c in cells.split(",")]) if cells else fitted.data
    else:
        data = options.counts_from([counts] if counts else None, floor=floor, cells=cells)
    results.say(f"Read {data}")
    running = run.running(results, (repr(data), fit, conditions, settings))
    if fitted:
        settings["start"] = fitted.latent(draws_for(runs), seed=running["seed"])
    with results.progress("Simulating") as progress:
        sweep = wl.simulate.sweep(
            data, conditions, runs=runs, progress=progress, **running, **settings
        )
    with results.working("Writing the report"):
        tables = sweep.tables()
        if paper_grid:
            tables["lifetimes"] = wl.studies.table3(sweep)
            tables["claims"] = wl.studies.table3_claims(sweep)
        report = wl.report.of_sweep(sweep, paper=paper_grid)
    results.publish(report, {f"{name}.csv": table for name, table in tables.items()})


def _conditions(given: dict[str, list], paper_grid: bool) -> list[wl.simulate.Learning]:
    """Every combination of the values given."""
    combinations = product(*(dict.fromkeys(values) for values in given.values()))
    conditions = [wl.simulate.Learning(**dict(zip(given, c, strict=True))) for c in combinations]
    if not paper_grid:
        return conditions
    if len(conditions) > 1 or {"beta", "kappa"} & set(given) or given.get("analogy") == ["random"]:
        raise wl.InputError(
            "--paper-grid sets β, κ and the analogy itself. It takes one --learner, one --centre, "
            "and --analogy unnormalised in place of phonological."
        )
    return wl.studies.paper_grid(given.get("analogy", ["phonological"])[0], conditions[0])
