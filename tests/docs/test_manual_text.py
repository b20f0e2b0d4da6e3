"""The manual's links lead somewhere, and its reference page matches the program."""

import json
import re
from types import ModuleType
from urllib.parse import unquote

import pytest
import typer.main
from reduced import ROOT

import wugless as wl
from wugless.cli.app import app

TEXTS = [
    *sorted(ROOT.glob("*.md")),
    *sorted(ROOT.glob("docs/*.md")),
    *sorted(ROOT.glob("notebooks/*.md")),
    *sorted(ROOT.glob("notebooks/*.ipynb")),
]
REFERENCE = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
PACKAGES = {"wl": wl} | {
    f"wl.{name}": value for name in wl.__all__ if isinstance(value := getattr(wl, name), ModuleType)
}


def prose(path):
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".ipynb":
        cells = json.loads(text)["cells"]
        text = "\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")
    return re.sub(r"(?ms)^```.*?^```", "", text)


def anchors(path):
    """As GitHub makes them."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(path))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("path", TEXTS, ids=lambda path: str(path.relative_to(ROOT)))
def test_relative_links_resolve(path):
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(path))):
        file, _, anchor = unquote(link).partition("#")
        target = path.parent / file if file else path
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert not broken


def every_command(command, name):
    if not hasattr(command, "commands"):
        return [name]
    return [
        c for word, sub in command.commands.items() for c in every_command(sub, f"{name} {word}")
    ]


def test_the_reference_names_every_command_and_no_other():
    listed = re.findall(r"(?m)^\| `(wugless(?: [a-z-]+)+)", REFERENCE)
    assert sorted(listed) == sorted(every_command(typer.main.get_command(app), "wugless"))


@pytest.mark.parametrize("package", PACKAGES)
def test_the_reference_names_every_public_name_and_no_other(package):
    section = REFERENCE.split(f"### `{package}`\n")[1].split("\n#")[0]
    listed = re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\|([^|]*)", section)))
    public = {name for name in PACKAGES[package].__all__ if f"{package}.{name}" not in PACKAGES}
    assert set(listed) == public


@pytest.mark.parametrize("path", TEXTS, ids=lambda path: str(path.relative_to(ROOT)))
def test_names_in_the_prose_are_public(path):
    for package, name in re.findall(r"`(wl(?:\.[a-z]+)??)\.(\w+)\b(?!\.)", prose(path)):
        assert name in PACKAGES[package].__all__, f"{package}.{name}"
