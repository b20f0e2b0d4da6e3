"""How a table's predictors become a regression's columns. `models.formulas` makes and uses it."""

import json
from typing import NamedTuple, Self


class Column(NamedTuple):
    """The product of its `parts`, and so the intercept if it has none.

    A part is a predictor with a level, which is 1 in the rows of that level and else 0, or with
    None, which is the predictor's own numbers.
    """

    name: str
    parts: tuple[tuple[str, str | None], ...]


class Block(NamedTuple):
    """The columns whose effects vary over the values of the predictors in `grouping`."""

    name: str
    grouping: tuple[str, ...]
    columns: tuple[Column, ...]
    correlated: bool = True


class Coding(NamedTuple):
    """The columns of one `formula`.

    `successes` are the levels of the response that count as such, where they are not the usual.
    """

    formula: str
    fixed: tuple[Column, ...] = ()
    blocks: tuple[Block, ...] = ()
    response: str = ""
    successes: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    def to_json(self) -> str:
        return json.dumps(self._asdict(), ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> Self:
        fields = json.loads(text)
        blocks = tuple(
            Block(name, tuple(grouping), _columns(columns), correlated)
            for name, grouping, columns, correlated in fields["blocks"]
        )
        return cls(
            formula=fields["formula"],
            fixed=_columns(fields["fixed"]),
            blocks=blocks,
            response=fields["response"],
            successes=tuple(fields["successes"]),
            notes=tuple(fields["notes"]),
        )


def _columns(saved: list) -> tuple[Column, ...]:
    return tuple(Column(name, tuple(map(tuple, parts))) for name, parts in saved)
