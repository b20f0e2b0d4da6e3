"""``wugless maxent``"""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wugless as wl
from wugless.cli import fitting, options
from wugless.cli import grammar_data as given
from wugless.cli.results import Results
from wugless.cli.table_options import table_file, with_table_options

_TABLES = ("weights", "predictions", "variation", "groups")
_PRIOR = re.compile(r"\s*(.*\S)\s*=\s*(\w+\s*\(.*\))\s*")


@with_table_options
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
    prior: fitting.Priors = None,
    show_model: fitting.ShowModel = False,
    draws: fitting.Draws = None,
    tune: fitting.Tune = None,
    chains: fitting.Chains = 4,
    target_accept: fitting.TargetAccept = None,
    out: options.Out = None,
    overwrite: options.Overwrite = False,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    quiet: options.Quiet = False,
) -> None:
    """Weight constraints in a MaxEnt grammar, with uncertainty. --prior takes their names too."""
    names = [*(f"{name}.csv" for name in _TABLES), fitting.FIT]
    results = Results("maxent", names, out, overwrite, quiet)
    if by and by.lower() != "word":
        data = wl.data.read_grouped_tableaux(table_file(source), by)
    else:
        data = given.tableaux_from(source, distribution, keep_untrained)
    # Split at the last = before the distribution: a constraint's own name may hold one.
    own = {m[1]: m[2] for text in prior or () if (m := _PRIOR.fullmatch(text))}
    own |= fitting.priors_from([text for text in prior or () if not _PRIOR.fullmatch(text)])
    kinds = [name for name in wl.models.MaxEnt.default_priors if name not in data.constraints]
    model = wl.models.MaxEnt(
        priors={name: own.pop(name) for name in kinds if name in own},
        constraint_priors=own,
        faithful=tuple(name for name in faithful or ["auto"] if name != "none"),
        by=by and by.lower(),
        varying=tuple(varying or ()),
    )
    if map_only and not show_model:
        if by:
            raise wl.InputError("Variation needs sampling: leave out --map-only or --by.")
        results.say(f"Read {data}")
        weights = model.map_table(data)
        weights = weights.assign(generated="yes") if data.generated else weights
        results.publish(wl.report.of_map(data, weights), {"weights.csv": weights})
        return
    sampling = {"draws": draws, "tune": tune, "chains": chains, "target_accept": target_accept}
    fitting.fit_and_publish(
        model, data, results, show_model=show_model, answer="weights", seed=seed, jobs=jobs,
        **sampling,
    )  # fmt: skip
