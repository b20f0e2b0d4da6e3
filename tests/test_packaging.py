"""The package declares what it imports, and the licences of what it holds."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from reduced import ROOT

SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
PROJECT = SETTINGS["project"]
EXTRAS = [line for extra in PROJECT["optional-dependencies"].values() for line in extra]
RUNTIME = [Requirement(line) for line in PROJECT["dependencies"] + EXTRAS]
DEVELOPMENT = [Requirement(line) for line in SETTINGS["dependency-groups"]["dev"]]
EMBEDDED = ROOT / "src/wugless/data/embedded"


def imported(folder):
    modules = set()
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                modules.add(node.module)
    own = {"wugless", *(path.stem for path in folder.iterdir())}
    return {module.partition(".")[0] for module in modules} - own - sys.stdlib_module_names


def undeclared(folder, requirements):
    declared = {canonicalize_name(requirement.name) for requirement in requirements}
    providers = packages_distributions()
    return {
        module
        for module in imported(folder)
        if declared.isdisjoint(map(canonicalize_name, providers.get(module, [module])))
    }


def test_every_import_is_declared():
    assert "pymc" in imported(ROOT / "src/wugless")
    assert not undeclared(ROOT / "src/wugless", RUNTIME)
    assert not undeclared(ROOT / "tests", RUNTIME + DEVELOPMENT)


def test_every_dependency_has_a_lower_bound_and_a_tested_version_within_its_bounds():
    lines = (ROOT / "tested-versions.txt").read_text(encoding="utf-8").splitlines()
    tested = dict(line.split("==") for line in lines if not line.startswith("#"))
    for requirement in RUNTIME:
        assert ">=" in str(requirement.specifier), requirement
        assert tested[canonicalize_name(requirement.name)] in requirement.specifier, requirement


def test_the_metadata_has_the_licences_of_the_embedded_data():
    credits = (EMBEDDED / "CREDITS.md").read_text(encoding="utf-8")
    named = {name.replace(" ", "-") for name in re.findall(r"CC BY[-A-Z]* \d\.\d", credits)}
    assert named
    assert named <= set(PROJECT["license"].split(" AND "))
    shipped = {path for pattern in PROJECT["license-files"] for path in ROOT.glob(pattern)}
    assert {EMBEDDED / "CREDITS.md", *EMBEDDED.glob("*LICENSE*")} <= shipped
