"""One self-contained HTML page: the answer first, then sections of text, tables and plots.

Each part also shows itself in a notebook: `report`, `report["Checks"]`, `report.plots[0]`.
"""

import base64
import io
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from importlib.metadata import version
from pathlib import Path

import jinja2
import pandas as pd
from matplotlib.figure import Figure

from wugless.errors import unknown
from wugless.files import whole_file
from wugless.page.style import styled

PAGE_ROWS = 25
NOTEBOOK_ROWS = 12


@dataclass(frozen=True, eq=False)
class Listing:
    """A sortable table. A long one is also searchable, and shown a page at a time.

    Parameters
    ----------
    frame
        The table. Its index is not shown, and its decimals are rounded to three digits.
    caption
        What stands above it.
    """

    frame: pd.DataFrame
    caption: str = ""

    @property
    def numeric(self) -> list[bool]:
        return [dtype.kind in "iuf" for dtype in self.frame.dtypes]

    @property
    def rows(self) -> list[tuple[str, ...]]:
        columns = [map(display, column.tolist()) for _, column in self.frame.items()]
        return list(zip(*columns, strict=True))

    def __repr__(self) -> str:
        return f"{self.frame}\n{self.caption}".rstrip()

    def _repr_html_(self) -> str:
        first = Listing(self.frame.head(NOTEBOOK_ROWS)).rows
        table = pd.DataFrame(first, columns=self.frame.columns).to_html(index=False, border=0)
        if self.caption:
            table += _paragraph(self.caption)
        if len(first) < len(self.frame):
            table += _paragraph(f"{len(first)} of {len(self.frame):,} rows; .frame has them all.")
        return _inert(table)


@dataclass(frozen=True, eq=False)
class Plot:
    """A figure with its caption.

    Parameters
    ----------
    figure
        A Matplotlib figure, which the page holds as an image.
    caption
        What stands below it. This is also the image's alternative text.
    """

    figure: Figure
    caption: str

    @property
    @styled  # colours such as "C0", and some tick labels, are settled only on saving
    def png(self) -> str:
        buffer = io.BytesIO()
        with warnings.catch_warnings():  # a script that the font lacks is still in the tables
            warnings.filterwarnings("ignore", "Glyph .* missing")
            self.figure.savefig(buffer, format="png", dpi=130)
        return base64.b64encode(buffer.getvalue()).decode()

    def __repr__(self) -> str:
        return self.caption

    def _repr_png_(self) -> tuple[str, dict[str, object]]:
        return self.png, {"alt": self.caption, "width": 760}


Block = str | Listing | Plot


@dataclass(frozen=True)
class Section:
    """A heading over paragraphs, tables and plots.

    Parameters
    ----------
    heading
        The heading, by which `report[heading]` finds the section.
    blocks
        In order: a string for each paragraph, a `Listing` for each table and a `Plot` for each
        figure. A string of several lines keeps its layout.
    """

    heading: str
    blocks: Sequence[Block]

    def __getitem__(self, at: int) -> Block:
        return self.blocks[at]

    def _ipython_display_(self) -> None:
        """An output for each block, so that a plot is an image, which every viewer shows."""
        from IPython.display import display as show

        for block in self.blocks:
            if not isinstance(block, str):
                show(block)
            if not isinstance(block, Listing):
                text = block if isinstance(block, str) else block.caption
                show({"text/plain": text, "text/html": _inert(_paragraph(text))}, raw=True)


@dataclass(frozen=True)
class Findings:
    """The part of a fit's report that depends on its model.

    Parameters
    ----------
    title
        The report's title.
    answer
        The sentences that come first, and that the command prints.
    sections
        What stands before the checks, diagnostics and methods, which every report has.
    methods
        Sentences on the model, for the methods paragraph.
    references
        The works that those sentences cite.
    """

    title: str
    answer: Sequence[str]
    sections: Sequence[Section]
    methods: str = ""
    references: Sequence[str] = ()


@dataclass(frozen=True)
class Report:
    """One self-contained HTML page, which also shows itself in a notebook.

    `report["Checks"]` is a section, and `report.plots` holds every figure. All text is shown as it
    is, and never taken for markup.

    Parameters
    ----------
    title
        The page's title.
    answer
        The sentences that come first, and that the command prints.
    sections
        The rest of the page.
    warnings
        What stands above the answer. The command prints these too.
    """

    title: str
    answer: Sequence[str]
    sections: Sequence[Section]
    warnings: Sequence[str] = ()

    def __getitem__(self, heading: str) -> Section:
        for section in self.sections:
            if section.heading.casefold() == heading.casefold():
                return section
        raise unknown("section", heading, [section.heading for section in self.sections])

    @property
    def plots(self) -> list[Plot]:
        return [b for section in self.sections for b in section.blocks if isinstance(b, Plot)]

    def __repr__(self) -> str:
        return "\n".join([self.title, *self.warnings, *self.answer, self._contents])

    def _repr_html_(self) -> str:
        bold = [f"<p><b>{escape(text)}</b></p>" for text in (self.title, *self.warnings)]
        return _inert("".join([*bold, *map(_paragraph, [*self.answer, self._contents])]))

    @property
    def _contents(self) -> str:
        return f"Sections: {' · '.join(section.heading for section in self.sections)}"

    def html(self) -> str:
        """The page, with its images, styles and scripts inside it."""
        environment = jinja2.Environment(
            loader=jinja2.PackageLoader("wugless.page"), autoescape=True, trim_blocks=True
        )
        environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": ",:"}
        template = environment.get_template("page.html")
        return template.render(report=self, page_rows=PAGE_ROWS, version=version("wugless"))

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write the page to a file, which any browser opens.

        Parameters
        ----------
        path
            The file, such as "report.html".
        overwrite
            Whether to replace a file that exists.
        """
        with whole_file(path, overwrite=overwrite) as scratch:
            scratch.write_text(self.html(), encoding="utf-8")


def display(value: object) -> str:
    """A table entry as text: three significant digits, yes and no, nothing for a missing value."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None or value is pd.NA or value != value:
        return ""
    if not isinstance(value, float):
        return str(value)
    if value == 0 or 100 <= abs(value) < 1e7:
        return str(round(value))
    return f"{value:#.3g}"


def _paragraph(text: str) -> str:
    return f"<pre>{escape(text)}</pre>" if "\n" in text else f"<p>{escape(text)}</p>"


def _inert(markup: str) -> str:
    """A notebook would otherwise typeset what stands between dollar signs."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{markup}</div>'
