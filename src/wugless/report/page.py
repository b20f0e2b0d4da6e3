"""One self-contained HTML page: the answer first, then sections of text, tables and plots."""

import base64
import io
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

import jinja2
import pandas as pd

from wugless.files import whole_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PAGE_ROWS = 25


@dataclass(frozen=True, eq=False)
class Listing:
    """A sortable table. A long one is also searchable, and shown a page at a time."""

    frame: pd.DataFrame
    caption: str = ""

    @property
    def numeric(self) -> list[bool]:
        return [dtype.kind in "iuf" for dtype in self.frame.dtypes]

    @property
    def rows(self) -> list[tuple[str, ...]]:
        columns = [map(display, column.tolist()) for _, column in self.frame.items()]
        return list(zip(*columns, strict=True))


@dataclass(frozen=True, eq=False)
class Plot:
    """A figure. The caption is also its alternative text."""

    figure: "Figure"
    caption: str

    @property
    def png(self) -> str:
        buffer = io.BytesIO()
        with warnings.catch_warnings():  # a script that the font lacks is still in the tables
            warnings.filterwarnings("ignore", "Glyph .* missing")
            self.figure.savefig(buffer, format="png", dpi=130)
        return base64.b64encode(buffer.getvalue()).decode()


Block = str | Listing | Plot


@dataclass(frozen=True)
class Section:
    """A heading over paragraphs, tables and plots."""

    heading: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Report:
    """`warnings` stand above the `answer`; the command line prints both. All text is escaped."""

    title: str
    answer: Sequence[str]
    sections: Sequence[Section]
    warnings: Sequence[str] = field(default=())

    def html(self) -> str:
        environment = jinja2.Environment(
            loader=jinja2.PackageLoader("wugless.report"), autoescape=True, trim_blocks=True
        )
        environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": ",:"}
        template = environment.get_template("page.html")
        return template.render(report=self, page_rows=PAGE_ROWS, version=version("wugless"))

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        with whole_file(path, overwrite=overwrite) as scratch:
            scratch.write_text(self.html(), encoding="utf-8")


def display(value: object) -> str:
    """A table entry as text: three significant digits, yes and no, nothing for a missing value."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None or value is pd.NA or value != value:
        return ""
    if isinstance(value, float):
        return f"{value:.0f}" if 100 <= abs(value) < 1e7 else f"{value:#.3g}" if value else "0"
    return str(value)
