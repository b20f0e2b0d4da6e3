"""``wugless maxent``"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wugless as wl
from wugless.cli.options import grammar_data as given
from wugless.cli.options.fitting import Fitting, with_fitting
from wugless.cli.options.tables import table_file, with_table_options


@with_table_options
@with_fitting
def maxent(
    source: Annotated[
        str,
        Argument(metavar="TABLEAUX", help="An OTSoft, Praat or CSV file, or an embedded set."),
    ],
    faithful: Annotated[
        list[str] | None,
        Option(
            metavar="CONSTRAINT",
            help="One that takes the prior for faithfulness, or 'none'. May be repeated. "
            "Default: those that start with Ident, Max, Dep or Faith.",
        ),
    ] = None,
    by: Annotated[
        str | None, Option(help="Let weights vary by 'word', or by a column such as subject.")
    ] = None,
    varying: Annotated[
        list[str] | None,
        Option(
            metavar="CONSTRAINT", help="One whose weight varies. May be repeated. Default: all."
        ),
    ] = None,
    map_only: Annotated[
        bool, Option("--map-only", help="Find the most probable weights; sample nothing.")
    ] = False,
    distribution: Annotated[
        Path | None, Option(help="An OTGrammar's PairDistribution. Default: of the same name.")
    ] = None,
    keep_untrained: Annotated[
        bool, Option(help="Predict tableaux with no winner, or else refuse them.")
    ] = True,
    *,
    fitting: Fitting,
) -> None:
    """Weight constraints in a MaxEnt grammar, with uncertainty. --prior takes their names too."""
    results = fitting.fit_results("maxent", ["weights", "predictions", "variation", "groups"])
    if by and by.lower() != "word":
        data = wl.data.read_grouped_tableaux(table_file(source), by)
    else:
        data = given.tableaux_from(source, distribution, keep_untrained)
    own = fitting.priors
    kinds = [name for name in wl.models.MaxEnt.default_priors if name not in data.constraints]
    model = wl.models.MaxEnt(
        priors={name: own.pop(name) for name in kinds if name in own},
        constraint_priors=own,
        faithful=tuple(name for name in faithful or ["auto"] if name != "none"),
        by=by and by.lower(),
        varying=tuple(varying or ()),
    )
    if map_only and not fitting.show_model:
        if by:
            raise wl.InputError("Variation needs sampling: leave out --map-only or --by.")
        from wugless.inference.unused_priors import refuse_unused_priors

        refuse_unused_priors(model.resolved(data), data)
        results.say(f"Read {data}")
        weights = model.map_table(data)
        weights = weights.assign(generated="yes") if data.simulated else weights
        results.publish(wl.report.of_map(data, weights), {"weights.csv": weights})
        return
    fitting.publish(model, data, results)
