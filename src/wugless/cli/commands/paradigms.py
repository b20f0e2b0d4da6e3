"""``wugless paradigms``"""

from dataclasses import replace
from typing import Annotated, Literal

from typer import Option

import wugless as wl
from wugless.cli.options import shared as options
from wugless.cli.options.fitting import Fitting, with_fitting
from wugless.cli.options.sources import with_source_options
from wugless.seeds import resolve_seed


@with_source_options
@with_fitting
def paradigms(
    counts: options.CountsSources = None,
    centre: Annotated[
        Literal["mean", "mode"],
        Option(help="mean infers h⁰ and the concentration; mode is the paper's learner."),
    ] = "mean",
    beta: Annotated[float, Option(help="Strength of analogy in the paper's learner.")] = 1.25,
    analogy: Annotated[
        Literal["random", "phonological"] | None,
        Option(help="Whether h⁰ depends on stem_final. Default: phonological, if there is one."),
    ] = None,
    kappa: Annotated[
        int | None, Option(min=1, help="Lexemes sampled for the paper's h⁰. Default: all.")
    ] = None,
    cell: Annotated[
        str | None, Option(help="The cell to check for gaps. Default: 1sg, or else the first.")
    ] = None,
    floor: options.SourceFloor = None,
    cells: options.Cells = None,
    min_tokens: options.MinTokens = 36,
    max_third: options.MaxThird = 0.85,
    max_share: options.MaxShare = 0.02,
    *,
    fitting: Fitting,
) -> None:
    """Estimate each lexeme's paradigm: the paper's MAP beside the full posterior."""
    results = fitting.fit_results("paradigms", ["paradigms", "distances", "changes"])
    data = options.counts_from(counts, floor=floor, cells=cells)
    seed = resolve_seed(fitting.seed)
    model = wl.models.Paradigms(
        centre=centre,
        analogy=analogy,
        beta=beta,
        kappa=kappa,
        kappa_seed=seed,
        cell=cell,
        rule=wl.data.GapRule(min_tokens, max_third, max_share),
        priors=fitting.priors,
    )
    replace(fitting, seed=seed).publish(model, data, results)
