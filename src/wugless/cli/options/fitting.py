"""What every command that fits a model does, and its options."""

import warnings
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

import wugless as wl
from wugless.cli.options.groups import OptionGroup, panel
from wugless.cli.options.run import Run
from wugless.cli.results import Results

FIT = "fit.nc"

Predict = Annotated[
    Path | None, Option(help="A table of new rows to predict, laid out as the data are.")
]


_sampling = panel("Sampling")


@dataclass(frozen=True, kw_only=True)
class Fitting(Run):
    prior: Annotated[
        list[str] | None,
        _sampling("Replace a prior: 'NAME=Normal(0, 1)'. May be repeated.", metavar="NAME=PRIOR"),
    ] = None
    show_model: Annotated[
        bool, _sampling("Print the equations and priors; fit nothing.", "--show-model")
    ] = False
    sensitivity: Annotated[
        bool, _sampling("Also say what depends on the priors.", "--sensitivity")
    ] = False
    draws: Annotated[int | None, _sampling("Draws per chain. Default: 800.")] = None
    tune: Annotated[int | None, _sampling("Tuning steps. Default: 250.")] = None
    chains: Annotated[int, _sampling("Number of chains.")] = 4
    target_accept: Annotated[
        float | None, _sampling("Nearer 1 for smaller steps. Default: 0.9.")
    ] = None

    @property
    def priors(self) -> dict[str, str]:
        """Split at the last = before the distribution: a constraint's name may hold one."""
        priors = {}
        for text in self.prior or ():
            head, bracket, parameters = text.rpartition("(") if "(" in text else (text, "", "")
            name, _, family = head.rpartition("=")
            name = name.strip() or text
            if name in priors:
                raise wl.InputError(f"--prior gives '{name}' two priors. Keep one.")
            priors[name] = family + bracket + parameters
        return priors

    @property
    def sampling(self) -> dict[str, Any]:
        """Arguments for `wl.fit`."""
        names = ("draws", "tune", "chains", "target_accept", "seed", "jobs")
        return {name: getattr(self, name) for name in names}

    def fit_results(self, command: str, tables: Sequence[str]) -> Results:
        """The first of the `tables` names the answer."""
        more = ["sensitivity"] if self.sensitivity else []
        return self.results(command, [*tables, *more], [FIT])

    def publish(
        self, model: wl.models.Model, data: object, results: Results, predict: object = None
    ) -> None:
        """Fit, and write the tables, the fit and the report."""
        from wugless.inference.unused_priors import refuse_unused_priors

        data = model.prepared(data)
        if self.show_model:
            model = model.resolved(data)
            refuse_unused_priors(model, data)
            typer.echo(model)
            return
        if predict is not None:
            results.refuse_to_replace(["predictions.csv"])
        results.say(f"Read {data}")
        with diagnosed_in_report():
            fit = wl.fit(model, data, progress=results.interactive, **self.sampling)
        with results.working("Checking the fit and writing the report"):
            (_, answer), *details = fit.tables().items()
            tables = {results.names[0]: answer} | {f"{name}.csv": table for name, table in details}
            if self.sensitivity:
                tables["sensitivity.csv"] = fit.sensitivity()
            report = wl.report.of_fit(fit, sensitivity=self.sensitivity)
        try:
            if predict is not None:
                tables["predictions.csv"] = fit.predict(predict)
        finally:  # a bad row to predict must not cost the fit
            results.publish(report, {**tables, FIT: fit.save})
        if not fit.diagnosis.ok:
            raise typer.Exit(3)


def diagnosed_in_report() -> AbstractContextManager[None]:
    """Silence the warning of a fit that fails its diagnostics, since the report gives it."""
    from wugless.inference.sampling import DiagnosticsWarning

    return warnings.catch_warnings(action="ignore", category=DiagnosticsWarning)


with_fitting = OptionGroup(Fitting).add_to
