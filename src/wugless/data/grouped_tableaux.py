"""Tableaux with a further column, such as the subject who gave each response."""

from dataclasses import replace

import pandas as pd

from wugless.data.tableaux import Tableaux
from wugless.data.tableaux_table import tableaux_in
from wugless.data.tables import TableSource, read_table
from wugless.errors import InputError


def read_grouped_tableaux(source: TableSource, by: str) -> Tableaux:
    """A table of `input`, `output`, `frequency`, the column `by`, and constraints.

    Each group has a tableau of its own for an input. An empty label continues the one above.
    Every candidate of the input belongs to that tableau, even if only another group's rows list it.
    """
    table = read_table(source)
    groups, inputs = (table.column(name).replace("", None).ffill() for name in (by, "input"))
    if groups.isna().any():
        raise table.error(groups.index[0], f"column '{groups.name}' is empty.")
    frame = table.frame.drop(columns=groups.name).assign(**{str(inputs.name): inputs.fillna("")})
    whole = tableaux_in(replace(table, frame=frame))
    output = table.column("output" if table.find("output") else "candidate")
    given = pd.Series(table.numbers("frequency"), groups.index).fillna(0)
    counts = given.groupby([groups, inputs, output], sort=False).sum()
    spans = dict(zip(whole.inputs, whole.spans(), strict=True))
    keys = list(dict.fromkeys(zip(groups, inputs, strict=True)))
    rows = [(*key, row) for key in keys for row in range(spans[key[1]].start, spans[key[1]].stop)]
    labels = [(group, word, whole.outputs[row]) for group, word, row in rows]
    if not whole.frequencies.any():
        raise InputError(f"{table.source}: no tableau has a winner.")
    return replace(
        whole,
        inputs=tuple(word for _, word in keys),
        starts=pd.Series([0, *(spans[w].stop - spans[w].start for _, w in keys)])
        .cumsum()
        .to_numpy(),
        outputs=tuple(label[2] for label in labels),
        frequencies=counts.reindex(labels, fill_value=0).to_numpy(float),
        violations=whole.violations[[row for *_, row in rows]],
        grouping=str(groups.name),
        groups=tuple(group for group, _ in keys),
    )
