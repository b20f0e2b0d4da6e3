"""``wugless calibrate``"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import wugless as wl
from wugless.cli.options.run import Batch, with_batch
from wugless.errors import unknown

_TABLE = "calibrate.csv"


@with_batch
def calibrate(
    models: Annotated[
        list[str] | None,
        Argument(help="Models, by their commands' names. Default: all, and wrong-likelihood."),
    ] = None,
    fit: Annotated[
        Path | None, Option(help="Calibrate the model of this fit.nc, on its own predictors.")
    ] = None,
    replicates: Annotated[int, Option(help="Simulated data sets for each model.")] = 200,
    draws: Annotated[int, Option(help="Draws in each of a fit's two chains.")] = 400,
    *,
    run: Batch,
) -> None:
    """Do 95% intervals hold the truth 95% of the time? Refit models to their own simulations."""
    import pandas as pd

    from wugless.studies.calibrations import CALIBRATIONS, CONTROL

    results = run.results("calibrate", [], [_TABLE])
    names = models or ([] if fit else list(CALIBRATIONS))
    for name in names:
        if name not in CALIBRATIONS:
            raise unknown("model", name, CALIBRATIONS)
    cases = {name: CALIBRATIONS[name]() for name in names}
    if fit:
        saved = wl.load(fit)
        cases[f"{type(saved.model).__name__} in {fit.name}"] = (saved.model, saved.data)
    running = run.running(results, (list(cases), draws))
    done = {}
    for name, (model, data) in cases.items():
        with results.progress(f"Calibrating {name}") as progress:
            done[name] = wl.calibrate(
                model, data, replicates=replicates, draws=draws, progress=progress, **running
            )
    table = pd.concat({name: c.table() for name, c in done.items()}, names=["model"])
    results.publish(wl.report.of_calibrations(done), {_TABLE: table.reset_index("model")})
    if not all(calibration.ok for name, calibration in done.items() if name != CONTROL):
        raise typer.Exit(3)
