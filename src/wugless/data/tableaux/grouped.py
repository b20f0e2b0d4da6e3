"""Tableaux with a further column, such as the subject who gave each response."""

from dataclasses import replace

import numpy as np
import pandas as pd

from wugless.data.tableaux.reading import continued, tableau_keys, tableaux_in
from wugless.data.tableaux.tableaux import TABLEAU, Tableaux
from wugless.data.tables.table import TableSource, read_table


def read_grouped_tableaux(source: TableSource, by: str) -> Tableaux:
    """Read tableaux in which each group, such as a subject, has frequencies of its own.

    Each group has its own tableau for an input. Every candidate of the input belongs to that
    tableau, even if only another group's rows list it.

    Parameters
    ----------
    source
        A file or DataFrame with `input`, `output`, `frequency`, the column `by`, and constraints.
    by
        The column that names the groups. An empty entry continues the one above.
    """
    table = read_table(source)
    groups = continued(table, by)
    keys = tableau_keys(table, groups)
    # The tableaux that the groups share are numbered in the order in which they first appear.
    shared = keys.groupby(["input", TABLEAU], sort=False).ngroup()
    frame = table.frame.drop(columns=groups.name)
    frame[table.column("input").name] = keys["input"]
    frame[table.find(TABLEAU) or TABLEAU] = shared.astype(str)
    whole = tableaux_in(replace(table, frame=frame))

    output = table.column("output" if table.find("output") else "candidate")
    given = pd.Series(table.numbers("frequency"), groups.index).fillna(0)
    counts = given.groupby([groups, shared, output], sort=False).sum()
    own = list(dict.fromkeys(zip(groups, shared, strict=True)))
    rows = [(group, t, row) for group, t in own for row in range(*whole.starts[t : t + 2])]
    labels = [(group, t, whole.outputs[row]) for group, t, row in rows]
    sizes = np.diff(whole.starts)[[t for _, t in own]]
    return replace(
        whole,
        inputs=tuple(whole.inputs[t] for _, t in own),
        starts=np.cumsum([0, *sizes]),
        outputs=tuple(output for *_, output in labels),
        frequencies=counts.reindex(labels, fill_value=0).to_numpy(float),
        violations=whole.violations[[row for *_, row in rows]],
        grouping=str(groups.name),
        groups=tuple(group for group, _ in own),
    )
