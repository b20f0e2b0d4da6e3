"""How often formulaic spans R's column space, given terms and columns that wugless has prepared.

The formulas are the tests' generated ones. It needs R:

    uv run --with formulaic python benchmarks/formula_libraries.py
"""

import sys
import tempfile
from pathlib import Path

import formulaic
import numpy as np
import pandas as pd
from formulaic.parser.types import Factor, Term

import wugless as wl
from wugless.models.formulas import matrices, syntax

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import r_formulas

FORMULAS = 300


def by_formulaic(text: str, path: Path) -> np.ndarray:
    formula = syntax.parse(text)
    values = matrices.fitted_values(formula, wl.models.Rates(text).prepared(path))
    labels = {name: f"v{k}" for k, name in enumerate(values)}
    frame = pd.DataFrame({labels[name]: column for name, column in values.items()})
    intercept = [Factor("1", eval_method="literal")]
    terms = [
        Term([Factor(labels[name], eval_method="lookup") for name in term] or intercept)
        for term in formula.fixed
    ]
    matrix = formulaic.Formula(terms, _ordering="none").get_model_matrix(frame, output="numpy")
    return np.asarray(matrix, float)


def rank(matrix: np.ndarray) -> int:
    lengths = np.maximum(np.linalg.norm(matrix, axis=0), 1e-300)
    return int(np.linalg.matrix_rank(matrix / lengths, 1e-9))


def main() -> None:
    generated = [each._replace(slopes="") for each in r_formulas.formulas(1, FORMULAS)]
    different = 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        r_formulas.table(1).to_csv(path, index=False)
        by_r = r_formulas.r_matrices(generated, Path(folder))
        for formula, (theirs,) in zip(generated, by_r, strict=True):
            own = by_formulaic(str(formula), path)
            different += not rank(own) == rank(theirs.values) == rank(np.hstack([own, theirs]))
    print(f"formulaic {formulaic.__version__} spans another space in {different} of {FORMULAS}.")


if __name__ == "__main__":
    main()
