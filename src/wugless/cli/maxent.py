"""``wugless maxent``"""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wugless as wl
from wugless.cli import fitting, options
from wugless.cli import grammar_data as given
from wugless.cli.results import Results

_TABLES = ("weights", "predictions", "variation", "groups")
_PRIOR = re.compile(r"\s*(.*\S)\s*=\s*(\w+\s*\(.*\))\s*")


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
    distribution: Annotated[
        Path | None, Option(help="An OTGrammar's PairDistribution. Default: of the same name.")
    ] = None,
    keep_untrained: given.KeepUntrained = False,
    encoding: given.Encoding = "utf-8",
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
        data = wl.data.read_grouped_tableaux(source, by)
    else:
        data = given.tableaux_from(source, distribution, keep_untrained, encoding)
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
    sampling = {"draws": draws, "tune": tune, "chains": chains, "target_accept": target_accept}
    fitting.fit_and_publish(
        model, data, results, show_model=show_model, answer="weights", seed=seed, jobs=jobs,
        **sampling,
    )  # fmt: skip
