"""Generated formulas and a table for them, and what R makes of both. It needs only base R."""

import os
import random
import subprocess
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

PLAIN = ["a", "b", "c", "x", "z"]
COMPUTED = [
    "factor(k)", "as.factor(k)", "relevel(factor(k), ref = 2)", "relevel(factor(k), '10')",
    "relevel(factor(a), ref = 3)", "relevel(factor(b), ref = 'жук')", "flag", "I(2 * flag)",
    "I(flag == TRUE)", "`two words`", "log(w)", "log(w, base = 2)", "log1p(w)", "sqrt(w)",
    "exp(z/10)", "abs(z)", "scale(x)", "scale(log(w))", "scale(z, scale = F)",
    "scale(center = FALSE, w)", "scale(x, 1.50, 2)", "scale(x > 0)", "I(x^2)", "I(-z**2)",
    "I(w^-0.5^2)", "I(x - z - w)", "I(x / w * z)", "I((x + 1e-4) * 100000)", "I(x >= 0.0)",
    "I(a == 'či')", "I(k != 2)", "gappy", "scale(spotty)", "spotty",
]  # fmt: skip

# As lme4 does, R takes one frame for all the variables, and then a matrix for each part.
_SCRIPT = """
icuSetCollate(locale = "root")
table <- read.csv("table.csv", check.names = FALSE)
sink("matrices.txt")
for (parts in strsplit(readLines("formulas.txt"), "\\t")) {
  formulas <- lapply(paste("y ~", parts), as.formula)
  everything <- as.formula(paste("y ~", paste0("(", parts, ")", collapse = " + ")))
  frame <- model.frame(everything, table, drop.unused.levels = TRUE)
  for (formula in formulas) {
    matrix <- model.matrix(formula, frame)
    cat(paste(colnames(matrix), collapse = "\\t"), "\\n", sep = "")
    cat(paste(sprintf("%.15g", matrix), collapse = " "), "\\n", sep = "")
  }
}
"""


class Generated(NamedTuple):
    """The fixed effects, and the left side of a group term if there is one."""

    fixed: str
    slopes: str
    slopes_first: bool

    def __str__(self) -> str:
        if not self.slopes:
            return f"y ~ {self.fixed}"
        if self.slopes_first:
            return f"y ~ ({self.slopes} | g) + {self.fixed}"
        return f"y ~ {self.fixed} + ({self.slopes} | g)"


def table(seed: int, rows: int = 200) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "y": rng.integers(2, size=rows),
            "a": rng.choice(["ki", "či", "Gi"], rows),
            "b": rng.choice(["жук", "ёж"], rows),
            "c": rng.choice(["none", "up"], rows),
            "k": rng.choice([2, 5, 10], rows),
            "flag": rng.choice(["TRUE", "FALSE"], rows),
            "two words": rng.choice(["-ik", "ek"], rows),
            "x": rng.normal(size=rows).round(8),
            "z": rng.normal(3, 2, size=rows).round(8),
            "w": (0.1 + rng.gamma(3, size=rows)).round(8),
            "gappy": rng.choice(["p", "q", "NA"], rows, p=[0.45, 0.45, 0.1]),
            "spotty": rng.normal(size=rows).round(8),
            "g": rng.choice(list("stuvw"), rows),
        }
    )
    frame.loc[:9, "spotty"] = np.nan
    frame.loc[:1, "k"] = 3  # a level that is lost with the rows that lack spotty
    return frame


def formulas(seed: int, count: int) -> list[Generated]:
    rng = random.Random(seed)

    def terms(predictors: list[str], depth: int) -> str:
        if depth == 0 or rng.random() < 0.15:
            return rng.choice(predictors)
        operator = rng.choice("+++::::**/-^")
        if operator == "^":
            return f"({' + '.join(terms(predictors, 0) for _ in range(3))})^{rng.choice([2, 3])}"
        sides = [terms(predictors, depth - 1) for _ in range(2)]
        if operator == "-":  # something is always left
            return f"({rng.choice(predictors)} * {sides[0]} + z - {rng.choice(PLAIN[:4])}:c)"
        return f" {operator} ".join(rng.choice(["{}", "({})"]).format(side) for side in sides)

    def side(size: int, depth: int) -> str:
        predictors = rng.sample(PLAIN, size) + rng.sample(COMPUTED, rng.choice([0, 1]))
        shape = rng.choice(["{}", "{}", "{}", "1 + {}", "0 + {}", "{} - 1", "-1 + {}", "{} + 0"])
        return shape.format(terms(predictors, depth))

    return [
        Generated(side(4, 3), side(2, 2) if k % 2 else "", rng.random() < 0.5) for k in range(count)
    ]


def run_r(script: str, folder: Path) -> str:
    (folder / "script.R").write_text(script, encoding="utf-8")
    return subprocess.run(
        ["Rscript", "--vanilla", "script.R"],
        cwd=folder,
        env=os.environ | {"LC_ALL": "C.UTF-8"},
        check=True,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ).stdout


def r_matrices(generated: list[Generated], folder: Path) -> list[list[pd.DataFrame]]:
    """For each formula, R's matrix of the fixed effects, and then that of any group term.

    The `folder` holds table.csv.
    """
    sides = [[side for side in (each.fixed, each.slopes) if side] for each in generated]
    (folder / "formulas.txt").write_text("".join("\t".join(s) + "\n" for s in sides), "utf-8")
    run_r(_SCRIPT, folder)
    lines = iter((folder / "matrices.txt").read_text("utf-8").splitlines())

    def matrix() -> pd.DataFrame:
        names = next(lines).split("\t")
        values = np.array(next(lines).split(), float).reshape(len(names), -1)
        return pd.DataFrame(values.T, columns=names)

    return [[matrix() for _ in each] for each in sides]
