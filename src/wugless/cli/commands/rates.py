"""``wugless rates``"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wugless as wl
from wugless.cli.options.fitting import Fitting, Predict, with_fitting
from wugless.cli.options.tables import table_file, with_table_options


@with_table_options
@with_fitting
def rates(
    table: Annotated[Path, Argument(help="A table with a row for each trial, or for each count.")],
    formula: Annotated[
        str, Option(help="As in lme4: 'y ~ x + (1 + x | subject)', or 'cbind(yes, no) ~ …'.")
    ],
    overdispersion: Annotated[
        bool, Option("--overdispersion", help="Add an effect for each row of counts.")
    ] = False,
    keep: Annotated[
        list[str] | None,
        Option(
            metavar="GROUPING",
            help="Give rates for this grouping's own levels, not for new ones. May be repeated.",
        ),
    ] = None,
    predict: Predict = None,
    *,
    fitting: Fitting,
) -> None:
    """Fit a hierarchical logistic regression to trials or counts."""
    results = fitting.fit_results(
        "rates", ["effects", "rates", "contrasts", "groups", "predictions"]
    )
    model = wl.models.Rates(
        formula, overdispersion=overdispersion, keep=tuple(keep or ()), priors=fitting.priors
    )
    fitting.publish(model, table_file(table), results, predict and table_file(predict))
