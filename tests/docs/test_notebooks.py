import ast
import json
import re
import shutil
from base64 import b64decode
from html import unescape
from io import BytesIO

import pandas as pd
import pytest
from matplotlib.colors import to_rgb
from matplotlib.image import imread
from reduced import ROOT, reduced, run_python  # noqa: F401

import wugless as wl
from wugless.page.document import Listing, Plot, Report, Section
from wugless.page.style import ORANGE, panels

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
LOGIC = (ast.For, ast.While, ast.If, ast.IfExp, ast.comprehension, ast.FunctionDef, ast.Lambda)


def code_cells(path):
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    return [cell for cell in cells if cell["cell_type"] == "code"]


def test_every_notebook_is_listed():
    index = (ROOT / "notebooks/README.md").read_text(encoding="utf-8")
    assert NOTEBOOKS
    assert re.findall(r"\((\S+\.ipynb)\)", index) == [path.name for path in NOTEBOOKS]


@each_notebook
@pytest.mark.usefixtures("reduced")
def test_a_notebook_runs_and_shows_what_it_has_saved(path, tmp_path):
    shutil.copytree(path.with_name("examples"), tmp_path / "examples")
    namespace = {"__name__": "__main__"}
    for cell in code_cells(path):
        value = run_python("".join(cell["source"]), namespace, f"{path.name}, {cell['id']}")
        saved = [out["data"] for out in cell["outputs"] if out["output_type"] == "execute_result"]
        if isinstance(value, Report):
            assert value.title in unescape(value._repr_html_())
        if isinstance(value, Plot):
            assert b64decode(value._repr_png_()[0]).startswith(b"\x89PNG")
            assert "".join(saved[0]["text/plain"])[:20] == repr(value)[:20]
        elif not isinstance(value, Section):
            assert bool(saved) == (value is not None)


@each_notebook
def test_a_notebook_holds_no_logic_and_uses_public_names(path):
    code = "\n".join("".join(cell["source"]) for cell in code_cells(path))
    nodes = list(ast.walk(ast.parse(code)))
    assert not [node for node in nodes if isinstance(node, LOGIC)]
    imports = {ast.unparse(n) for n in nodes if isinstance(n, ast.Import | ast.ImportFrom)}
    assert all(
        re.fullmatch(r"import arviz as az|import wugless as wl|from wugless\.\w+ import .*", i)
        for i in imports
    )
    for package, name in re.findall(r"\bwl\.(\w+)\.(\w+)", code):
        assert name in getattr(wl, package).__all__


@each_notebook
def test_a_notebook_is_saved_whole_with_plots_and_no_noise(path):
    cells = code_cells(path)
    outputs = [output for cell in cells for output in cell["outputs"]]
    assert [cell["execution_count"] for cell in cells] == list(range(1, len(cells) + 1))
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert not [o for o in outputs if o["output_type"] == "error" or o.get("name") == "stderr"]
    assert path.stat().st_size < 650_000


def test_a_report_shows_users_text_as_text():
    text = "<script>$1$</script>"
    listing = Listing(pd.DataFrame({text: [text] * 30}), text)
    report = Report(text, [text], [Section(text, [listing])], [text])
    for shown in (report._repr_html_(), listing._repr_html_()):
        assert "<script>" not in shown
        assert "&lt;script&gt;$1$" in shown
    assert "12 of 30 rows" in listing._repr_html_()


def test_a_report_gives_its_sections_and_plots(monkeypatch):
    figure, axes = panels()
    axes.plot([0, 1], [0.5, 0.5], color="C1", linewidth=50)
    plot = Plot(figure, "A caption")
    report = Report("Title", [], [Section("First", ["Words"]), Section("Checks", ["More", plot])])
    assert report["checks"][1] is plot
    assert report.plots == [plot]
    with pytest.raises(wl.InputError, match="Did you mean 'Checks'"):
        report["Check"]
    shown = []
    monkeypatch.setattr("IPython.display.display", lambda block, **_: shown.append(block))
    report["Checks"]._ipython_display_()
    assert [b if b is plot else b["text/plain"] for b in shown] == ["More", plot, "A caption"]
    image = imread(BytesIO(b64decode(plot._repr_png_()[0])))
    middle = image[image.shape[0] // 2, image.shape[1] // 2, :3]
    assert middle == pytest.approx(to_rgb(ORANGE), abs=0.01)
