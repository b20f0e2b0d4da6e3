"""Which weights the data settle, and which only the prior does."""

import numpy as np
import pandas as pd
from scipy import linalg, optimize, sparse
from scipy.sparse.csgraph import connected_components

from wugless.data.tableaux.tableaux import Tableaux
from wugless.learners.maxent.weights import Contrasts
from wugless.numerics import Bools, Floats

IDENTIFIED = "identified"
CONFOUNDED = "confounded"
UNBOUNDED = "unbounded"
INERT = "inert"
_ROUNDING = 1e-9


def identify(tableaux: Tableaux) -> pd.DataFrame:
    """Which MaxEnt weights the data can settle, and which only a prior does.

    Parameters
    ----------
    tableaux
        The candidates, their violations and their frequencies.

    Returns
    -------
    DataFrame
        Each `constraint`, its `status`, and the others that it is `confounded_with`. A constraint
        is *inert* if it never tells candidates apart, and *confounded* if a change in its weight
        can be undone exactly by changes in the others. It is *unbounded* if its weight can grow
        without end, alone or with others, while the fit only improves, so that the data give at
        most a lower limit. Otherwise it is *identified*.
    """
    data = Contrasts.of(tableaux)
    won = data.frequencies > 0
    rows = np.where(won, np.arange(len(won)), -1)
    winner = np.maximum.reduceat(rows, data.starts[:-1]).repeat(np.diff(data.starts))
    trained = winner >= 0
    margins = (data.violations - data.violations[winner])[trained]
    scale = np.abs(margins).max(axis=0, initial=0)
    margins = margins / np.where(scale, scale, 1)
    free = linalg.null_space(np.linalg.qr(margins, mode="r"), rcond=_ROUNDING)
    linked = np.abs(free @ free.T) > _ROUNDING
    family = connected_components(linked, directed=False)[1]
    status = np.select(
        [scale == 0, linked.diagonal(), _unbounded(margins, won[trained])],
        [INERT, CONFOUNDED, UNBOUNDED],
        IDENTIFIED,
    )
    names = np.array(tableaux.constraints)
    others = [
        "; ".join(names[(family == f) & (names != n)]) for n, f in zip(names, family, strict=True)
    ]
    return pd.DataFrame({"constraint": names, "status": status, "confounded_with": others})


def _unbounded(margins: Floats, won: Bools) -> Bools:
    """The widest d ≥ 0 along which winners stay level and no loser gains, by a linear program."""
    k = margins.shape[1]
    level = sparse.csr_array(np.unique(margins[won], axis=0))
    behind = sparse.csr_array(np.unique(margins[~won], axis=0))
    # The variables are d, and min(d, 1), whose sum is as large as can be.
    eye = sparse.eye_array(k)
    limits = sparse.block_array([[-behind, None], [level, None], [-level, None], [-eye, eye]])
    best = optimize.linprog(
        np.repeat([0, -1], k),
        A_ub=limits,
        b_ub=np.zeros(limits.shape[0]),
        bounds=[(0, None)] * k + [(0, 1)] * k,
    )
    return best.x[k:] > 0.5
