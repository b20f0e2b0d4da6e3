"""``wugless gaps``"""

from typing import Annotated

from typer import Exit, Option

import wugless as wl
from wugless.cli.options import shared as options
from wugless.cli.options.fitting import Fitting, diagnosed_in_report, with_fitting
from wugless.cli.options.sources import with_source_options
from wugless.cli.results import Results


@with_source_options
@with_fitting
def gaps(
    counts: options.CountsSources = None,
    cell: Annotated[str, Option(help="The cell that may be a gap, or 'all'.")] = "1sg",
    by: Annotated[
        str | None,
        Option(help="Column to pool the rate of gaps by, or 'none'. Default: stem_final, if any."),
    ] = None,
    attribute: Annotated[
        list[str] | None,
        Option(
            help="A column that also predicts normal use, or 'none'. May be repeated. Numbers get "
            "a slope; write 'factor(NAME)' if they are labels. "
            "Default: aspect, reflexive, gender and animacy, if any."
        ),
    ] = None,
    depth: Annotated[float, Option(help="The share of normal use that a gap keeps.")] = 0.02,
    floor: options.SourceFloor = None,
    cells: options.Cells = None,
    min_tokens: options.MinTokens = 36,
    max_third: options.MaxThird = 0.85,
    max_share: options.MaxShare = 0.02,
    *,
    fitting: Fitting,
) -> None:
    """Find paradigm gaps: the probability, for each lexeme, that a cell is one."""
    from wugless.models.gaps.attributes import column_of

    scan = cell.casefold() == "all"
    tables = ["gaps", "rates", "cells"] if scan else ["gaps", "rates"]
    results = fitting.fit_results("gaps", tables)
    if scan and fitting.sensitivity:
        raise wl.InputError("--sensitivity takes one cell at a time.")
    attributes = tuple(name for name in attribute or ["auto"] if name != "none")
    named = [column_of(name) for name in (by, *attributes) if name not in (None, "auto", "none")]
    data = options.counts_from(counts, floor=floor, cells=cells, attributes=named)
    model = wl.models.Gaps(
        cell=data.cells[0] if scan else cell,
        by=None if by == "none" else (by or "auto"),
        attributes=attributes,
        depth=depth,
        rule=wl.data.GapRule(min_tokens, max_third, max_share),
        priors=fitting.priors,
    )
    if scan and not fitting.show_model:
        _scan(model, data, results, fitting)
    else:
        fitting.publish(model, data, results)


def _scan(model: wl.models.Gaps, data: wl.data.Counts, results: Results, fitting: Fitting) -> None:
    fits = {cell: f"fit-{k}.nc" for k, cell in enumerate(data.cells, 1)}
    results.refuse_to_replace(list(fits.values()))
    results.say(f"Read {data}")
    with diagnosed_in_report(), results.progress("Fitting each cell") as progress:
        scan = wl.scan_gaps(model, data, progress=progress, **fitting.sampling)
    with results.working("Checking the fits and writing the report"):
        cells = scan.cells().assign(file=[fits[c] if c in scan.fits else "" for c in data.cells])
        tables = {"gaps.csv": scan.table(), "rates.csv": scan.rates(), "cells.csv": cells}
        report = wl.report.of_scan(scan)
    results.publish(report, {**tables, **{fits[c]: own.save for c, own in scan.fits.items()}})
    if not scan.ok:
        raise Exit(3)
