"""What every command that fits a model does, and its options."""

import warnings
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

import wugless as wl
from wugless.cli.results import Results

if TYPE_CHECKING:
    from wugless.models import Model

FIT = "fit.nc"
_PANEL = "Sampling"

Priors = Annotated[
    list[str] | None,
    Option(
        "--prior",
        metavar="NAME=PRIOR",
        help="Replace a prior, as in 'NAME=Normal(0, 1)'. May be repeated.",
        rich_help_panel=_PANEL,
    ),
]
ShowModel = Annotated[
    bool,
    Option(
        "--show-model", help="Print the equations and priors; fit nothing.", rich_help_panel=_PANEL
    ),
]
Draws = Annotated[int | None, Option(help="Draws per chain. Default: 800.", rich_help_panel=_PANEL)]
Tune = Annotated[int | None, Option(help="Tuning steps. Default: 250.", rich_help_panel=_PANEL)]
Chains = Annotated[int, Option(help="Number of chains.", rich_help_panel=_PANEL)]
TargetAccept = Annotated[
    float | None, Option(help="Nearer 1 for smaller steps. Default: 0.9.", rich_help_panel=_PANEL)
]


def priors_from(arguments: list[str] | None) -> dict[str, str]:
    pairs = (argument.partition("=") for argument in arguments or ())
    return {name.strip(): prior for name, _, prior in pairs}


def fit_and_publish(
    model: "Model", data: Any, results: Results, *, show_model: bool, **sampling: Any
) -> None:
    """Write the answer as COMMAND.csv, further tables by their names, the fit and the report."""
    from wugless.inference.sampling import DiagnosticsWarning

    if show_model:
        typer.echo(model.resolved(data))
        return
    results.say(f"Read {data}")
    with warnings.catch_warnings(action="ignore", category=DiagnosticsWarning):  # the report has it
        fit = wl.fit(model, data, progress=results.interactive, **sampling)
    with results.working("Checking the fit and writing the report"):
        answer, *details = fit.tables().items()
        tables = {f"{name}.csv": table for name, table in [(results.command, answer[1]), *details]}
        report = wl.report.of_fit(fit)
    results.publish(report, {**tables, FIT: fit.save})
    if not fit.diagnosis.ok:
        raise typer.Exit(3)
