"""The size of the source without its docstrings, and how tightly it is packed.

Usage: source_size.py [FOLDER ...]. The default is src/wugless.
"""

import ast
import sys
from collections import Counter
from pathlib import Path

DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef)


def counted(text):
    counts = Counter(lines=len(text.splitlines()))
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, DOCUMENTED) and ast.get_docstring(node):
            counts["lines"] -= node.body[0].end_lineno - node.body[0].lineno + 1
            counts["docstrings with parameters"] += "Parameters\n" in ast.get_docstring(node)
        if isinstance(node, ast.Assign):
            sides = (node.targets[0], node.value)
            counts["a, b = x, y"] += all(isinstance(side, ast.Tuple) for side in sides)
        if isinstance(node, ast.arguments) and node.kwarg:
            counts["**keywords"] += 1
        counts["conditional expressions"] += isinstance(node, ast.IfExp)
        counts[":="] += isinstance(node, ast.NamedExpr)
        counts["Any"] += isinstance(node, ast.Name) and node.id == "Any"
    return counts


for folder in sys.argv[1:] or [Path(__file__).parents[1] / "src/wugless"]:
    total = Counter()
    for file in Path(folder).rglob("*.py"):
        total.update(counted(file.read_text(encoding="utf-8")))
    print(folder, *(f"{name}: {number:,}" for name, number in sorted(total.items())), sep="\n  ")
