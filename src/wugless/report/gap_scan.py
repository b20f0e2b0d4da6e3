"""The report of a scan of every cell."""

from typing import cast

import pandas as pd
from matplotlib.figure import Figure

from wugless.models.gaps.findings import key, label_findings, methods, shown
from wugless.models.gaps.model import Gaps
from wugless.models.gaps.tables import GAP, SUSPECT, TOO_FEW, UNKNOWN
from wugless.page.descriptions import DALAND, SIMULATED
from wugless.page.document import Block, Listing, Plot, Report, Section
from wugless.page.style import panels, styled
from wugless.studies.gap_scan import Scan

_NAMED = 10
_PLOTTED = 30


@styled
def of_scan(scan: Scan) -> Report:
    """The report of a search for gaps in every cell of the paradigm.

    Parameters
    ----------
    scan
        The result of `wl.studies.scan_gaps`.
    """
    table = scan.table()
    cells = scan.cells()
    first = next(iter(scan.fits.values()))
    model = cast(Gaps, first.model)
    failed = {
        cell: "; ".join(check.name for check in own.check() if not check.passed)
        for cell, own in scan.fits.items()
    }
    cells["failed checks"] = cells["cell"].map(failed).fillna("")
    warnings = [f"{c}: {own.diagnosis}" for c, own in scan.fits.items() if not own.diagnosis.ok]
    if scan.data.simulated:
        warnings.append(SIMULATED)
    labels, label_sections = label_findings(table)
    answer = [*_answer(scan, table), *labels]
    misfits = [cell for cell, names in failed.items() if names]
    if misfits:
        answer.append(f"The model fails a posterior predictive check in: {', '.join(misfits)}.")
    found = table[table["verdict"].isin([GAP, SUSPECT])]
    blocks: list[Block] = ["No cell of any lexeme is a gap or suspect."]
    if len(found):
        caption = "p_gap in every cell of the first lexemes. Grey: not fitted, or not counted."
        plot = Plot(_grid(scan, table, found["lexeme"].unique()[:_PLOTTED].tolist()), caption)
        blocks = [Listing(shown(found), key(model)), plot]
    versions = first.provenance["versions"]
    software = (
        f"Each cell had a fit of its own, by nutpie's NUTS in PyMC {versions['pymc']} (wugless "
        f"{versions['wugless']}, seed {first.seed}). The model of the first was:"
    )
    paragraph = methods(model, scan.data, "count in each cell")
    sections = [
        Section("Gaps and suspects", blocks),
        Section("Cells", [Listing(cells, "The number of lexemes with each verdict.")]),
        *label_sections,
        Section("Methods", [paragraph, software, str(model), DALAND]),
    ]
    return Report(f"Gaps in every cell: {scan.data.source}", answer, sections, warnings)


def _answer(scan: Scan, table: pd.DataFrame) -> list[str]:
    gaps = table[table["verdict"] == GAP]
    named = ", ".join(f"{r.lexeme} {r.cell} ({r.p_gap:.2f})" for r in gaps[:_NAMED].itertuples())
    more = f", and {len(gaps) - _NAMED:,} more" if len(gaps) > _NAMED else ""
    tally = table["verdict"].value_counts()
    counted = "; ".join(f"{verdict} {n:,}" for verdict, n in tally.iloc[::-1].items())
    if named:
        answer = [f"Probable gaps, with their probabilities: {named}{more}."]
    else:
        answer = ["No lexeme is shown to have a gap in any cell."]
    answer.append(f"Verdicts on {len(scan.data):,} lexemes × {len(scan.fits)} cells: {counted}.")
    if 2 * tally.get(TOO_FEW, 0) > len(table):
        answer.append("Most counts are too small to tell a gap from a rare form.")
    if scan.skipped:
        answer.append(
            "These cells were not fitted, as few lexemes or none have a count of their own there: "
            f"{', '.join(scan.skipped)}."
        )
    return answer


def _grid(scan: Scan, table: pd.DataFrame, lexemes: list[str]) -> Figure:
    rows = table[table["lexeme"].isin(lexemes) & (table["verdict"] != UNKNOWN)]
    p = rows.pivot(index="lexeme", columns="cell", values="p_gap")
    p = p.reindex(index=lexemes, columns=list(scan.data.cells))
    figure, axes = panels(height=1.7 + 0.18 * len(p), simulated=scan.data.simulated)
    image = axes.imshow(p.to_numpy(float), cmap="Reds", vmin=0, vmax=1, aspect="auto")
    axes.set_facecolor("0.85")
    axes.set_yticks(range(len(p)), [name[:20] for name in lexemes])
    axes.set_xticks(range(p.shape[1]), [cell[:20] for cell in p.columns], rotation=90)
    figure.colorbar(image, label="p_gap", fraction=0.03)
    return figure
