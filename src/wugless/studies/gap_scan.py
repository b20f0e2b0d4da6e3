"""Looking for gaps in every cell of a paradigm."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from wugless.data.counts.counts import Counts
from wugless.errors import InputError
from wugless.inference.result import Fit
from wugless.inference.sampling import DiagnosticsWarning, fit
from wugless.models.gaps.model import Gaps
from wugless.models.gaps.tables import GAP, NO_GAP, SUSPECT
from wugless.seeds import resolve_seed

_FEWEST = 10
_CAREFUL: dict[str, Any] = {"draws": 800, "tune": 600, "target_accept": 0.995}


@dataclass(frozen=True, eq=False)
class Scan:
    """A fit for each cell, and the reason why each other cell has none."""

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
        tables = {cell: own.table("rates") for cell, own in self.fits.items()}
        return pd.concat(tables, names=["cell"]).reset_index("cell").reset_index(drop=True)

    def cells(self) -> pd.DataFrame:
        """For each cell: its tokens, its verdicts, and whether its fit can be trusted."""
        rows = []
        for cell, tokens in zip(self.data.cells, self.data.lower.sum(axis=0), strict=True):
            own = self.fits.get(cell)
            verdicts = own.table()["verdict"].to_numpy(str) if own else np.array([], str)
            tally = {
                name.replace(" ", "_"): (verdicts == name).sum() for name in (GAP, SUSPECT, NO_GAP)
            }
            status = ("passed" if own.diagnosis.ok else "FAILED") if own else self.skipped[cell]
            rows.append({"cell": cell, "unshared_tokens": tokens, **tally, "fit": status})
        return next(iter(self.fits.values())).labelled(pd.DataFrame(rows))


def scan_gaps(
    model: Gaps,
    data: Counts,
    *,
    seed: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    **sampling: Any,
) -> Scan:
    """Fit `model` to each cell in turn, as `fit` would with this seed.

    Each cell has its own rate of gaps, which is what guards against the number of comparisons.
    A cell that is syncretic or a homograph in nearly every lexeme is not fitted: under 10 lexemes,
    if they are also under a tenth of all, cannot show what normal use is for the rest.
    """
    seed, fits, skipped = resolve_seed(seed), {}, {}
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
            fits[cell] = _fit(spec, data, seed, sampling)
    if not fits:
        raise InputError(f"{data.source}: no lexeme has tokens of its own in two cells.")
    return Scan(data, fits, skipped)


def _fit(spec: Gaps, data: Counts, seed: int, sampling: dict[str, Any]) -> Fit:
    """A cell that still diverges gets smaller steps, which spares the user a whole new scan."""
    with warnings.catch_warnings(action="ignore", category=DiagnosticsWarning):
        own = fit(spec, data, seed=seed, **sampling)
        if own.diagnosis.divergences and all(sampling.get(name) is None for name in _CAREFUL):
            own = fit(spec, data, seed=seed, **(sampling | _CAREFUL))
    if not own.diagnosis.ok:
        warnings.warn(f"{spec.cell}: {own.diagnosis}", DiagnosticsWarning, stacklevel=3)
    return own
