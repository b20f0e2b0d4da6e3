"""Which weights the data settle, and which only the prior does."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import linalg, optimize, sparse
from scipy.sparse.csgraph import connected_components

from wugless.data.tableaux.tableaux import Tableaux
from wugless.learners.maxent.weights import Contrasts
from wugless.numerics import Floats

IDENTIFIED, CONFOUNDED, UNBOUNDED, INERT = "identified", "confounded", "unbounded", "inert"


def identify(tableaux: Tableaux) -> pd.DataFrame:
    """Each constraint's `status`, and the others that it is `confounded_with`.

    inert: it never tells candidates apart. confounded: a change in its weight can be undone
    exactly by changes in the others. unbounded: it can grow without end, alone or with others,
    and the fit only improves, so the data give at most a lower limit.
    """
    data = Contrasts.of(tableaux)
    firsts, sizes, won = data.starts[:-1], np.diff(data.starts), data.frequencies > 0
    winner = np.maximum.reduceat(np.where(won, np.arange(len(won)), -1), firsts).repeat(sizes)
    trained = winner >= 0
    margins = (data.violations - data.violations[winner])[trained]
    scale = np.abs(margins).max(axis=0, initial=0)
    margins = margins / np.where(scale, scale, 1)
    free = linalg.null_space(np.linalg.qr(margins, mode="r"), rcond=1e-9)
    linked = np.abs(free @ free.T) > 1e-9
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


def _unbounded(margins: Floats, won: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The widest d ≥ 0 along which winners stay level and no loser gains, by a linear program."""
    k = margins.shape[1]
    level, behind = (sparse.csr_array(np.unique(margins[rows], axis=0)) for rows in (won, ~won))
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
