"""``wugless gaps``"""

from typing import Annotated

from typer import Option

import wugless as wl
from wugless.cli import fitting, options
from wugless.cli.results import Results
from wugless.cli.table_options import with_table_options


@with_table_options
def gaps(
    counts: options.CountsSource = "rnc-verbs",
    cell: options.Cell = "1sg",
    by: Annotated[
        str | None,
        Option(help="Column to pool the rate of gaps by, or 'none'. Default: stem_final, if any."),
    ] = None,
    attribute: Annotated[
        list[str] | None,
        Option(
            help="A column that also predicts normal use, or 'none'. May be repeated. "
            "Default: aspect and reflexive, if any."
        ),
    ] = None,
    depth: Annotated[float, Option(help="The share of normal use that a gap keeps.")] = 0.02,
    floor: options.Floor = 1,
    cells: options.Cells = None,
    min_tokens: options.MinTokens = 36,
    max_third: options.MaxThird = 0.85,
    max_share: options.MaxShare = 0.02,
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
    """Find paradigm gaps: the probability, for each lexeme, that a cell is one."""
    results = Results("gaps", ["gaps.csv", "rates.csv", fitting.FIT], out, overwrite, quiet)
    attributes = tuple(name for name in attribute or ["auto"] if name != "none")
    data = options.counts_from(counts, floor=floor, cells=cells, attributes=(by or "", *attributes))
    model = wl.models.Gaps(
        cell=cell,
        by=None if by == "none" else by or "auto",
        attributes=attributes,
        depth=depth,
        rule=wl.data.GapRule(min_tokens, max_third, max_share),
        priors=fitting.priors_from(prior),
    )
    sampling = {"draws": draws, "tune": tune, "chains": chains, "target_accept": target_accept}
    fitting.fit_and_publish(
        model, data, results, show_model=show_model, seed=seed, jobs=jobs, **sampling
    )
