"""Looking for gaps in every cell of a paradigm."""

import warnings
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from wugless.data.counts.counts import Counts
from wugless.errors import InputError
from wugless.inference.result import Fit
from wugless.inference.sampling import DiagnosticsWarning, fit
from wugless.models.gaps.model import Gaps
from wugless.models.gaps.tables import GAP, NO_GAP, SUSPECT
from wugless.runner import Progress
from wugless.seeds import resolve_seed
from wugless.studies.stacking import stack

_FEWEST = 10


@dataclass(frozen=True, eq=False)
class Scan:
    """The result of `scan_gaps`. `ok` says whether all its fits passed their diagnostics.

    Parameters
    ----------
    data : Counts
        The table that was scanned.
    fits : dict of str to Fit
        The fit of each cell that has one.
    skipped : dict of str to str
        Why each other cell has none.
    """

    data: Counts
    fits: dict[str, Fit]
    skipped: dict[str, str]

    @property
    def ok(self) -> bool:
        return all(own.diagnosis.ok for own in self.fits.values())

    def table(self) -> pd.DataFrame:
        """Every lexeme in every fitted cell, the likeliest gaps first."""
        table = pd.concat([own.table() for own in self.fits.values()])
        return table.sort_values("p_gap", ascending=False, kind="stable", ignore_index=True)

    def rates(self) -> pd.DataFrame:
        """The rates of gaps in every fitted cell."""
        return stack({cell: own.table("rates") for cell, own in self.fits.items()}, "cell")

    def cells(self) -> pd.DataFrame:
        """For each cell: its tokens, its verdicts, and whether its fit can be trusted."""
        rows = []
        for cell, tokens in zip(self.data.cells, self.data.lower.sum(axis=0), strict=True):
            if cell in self.fits:
                verdicts = self.fits[cell].table()["verdict"].tolist()
                status = "passed" if self.fits[cell].diagnosis.ok else "FAILED"
            else:
                verdicts = []
                status = self.skipped[cell]
            tally = {v.replace(" ", "_"): verdicts.count(v) for v in (GAP, SUSPECT, NO_GAP)}
            rows.append({"cell": cell, "unshared_tokens": tokens, **tally, "fit": status})
        return next(iter(self.fits.values())).labelled(pd.DataFrame(rows))


def scan_gaps(
    model: Gaps,
    data: Counts,
    *,
    seed: int | None = None,
    draws: int | None = None,
    tune: int | None = None,
    chains: int = 4,
    target_accept: float | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Scan:
    """Look for gaps in every cell, by fitting a model to each in turn.

    Each cell has its own rate of gaps, which is what guards against the number of comparisons.
    A cell that is syncretic or a homograph in nearly every lexeme is not fitted: under 10 lexemes,
    if they are also under a tenth of all, cannot show what normal use is for the rest.

    Parameters
    ----------
    model : Gaps
        The model. Its `cell` is replaced by each cell.
    data : Counts
        The counts by lexeme and cell.
    seed : int, optional
        Each cell is fitted as `wl.fit` would with this seed.
    draws, tune, chains, target_accept, jobs
        As for `wl.fit`. If none of `draws`, `tune` and `target_accept` is given, a cell whose fit
        diverges is fitted again with smaller steps.
    progress : callable, optional
        Called before each cell with the number of cells done, and their total.
    """
    sample = partial(fit, seed=resolve_seed(seed), chains=chains, jobs=jobs)
    if draws is None and tune is None and target_accept is None:
        # A cell that still diverges gets smaller steps, which spares the user a whole new scan.
        attempts = [sample, partial(sample, draws=800, tune=600, target_accept=0.995)]
    else:
        attempts = [partial(sample, draws=draws, tune=tune, target_accept=target_accept)]
    fits = {}
    skipped = {}
    for k, cell in enumerate(data.cells):
        if progress:
            progress(k, len(data.cells))
        spec = replace(model, cell=cell)
        rows = spec.informative(data)
        if not rows.any():
            skipped[cell] = "none: no lexeme has a count of its own here and tokens elsewhere"
        elif rows.sum() < min(_FEWEST, len(data) / _FEWEST):
            skipped[cell] = f"none: only {rows.sum()} of the lexemes can be fitted here"
        elif not data.lower[rows, k].any():
            skipped[cell] = "none: no lexeme is attested here, so there is no normal use"
        else:
            fits[cell] = _fit(spec, data, attempts)
    if not fits:
        raise InputError(f"{data.source}: no lexeme has tokens of its own in two cells.")
    return Scan(data, fits, skipped)


def _fit(spec: Gaps, data: Counts, attempts: list[partial[Fit]]) -> Fit:
    """The first of the attempts that has no divergences, or else the last."""
    with warnings.catch_warnings(action="ignore", category=DiagnosticsWarning):
        for attempt in attempts:
            own = attempt(spec, data)
            if not own.diagnosis.divergences:
                break
    if not own.diagnosis.ok:
        warnings.warn(f"{spec.cell}: {own.diagnosis}", DiagnosticsWarning, stacklevel=3)
    return own
