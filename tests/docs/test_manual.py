"""Every Python block and wugless command of the manual is run, a page at a time, in order."""

import re
import shlex

import pytest
from example_files import supply
from reduced import ROOT, reduced, run_python  # noqa: F401

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


def commands(script):
    """The arguments of each call of wugless. Other programs are not run."""
    for line in script.replace("\\\n", " ").splitlines():
        words = shlex.shlex(line, posix=True, punctuation_chars="&;")
        words.whitespace_split = True
        call = []
        for word in [*words, ";"]:
            if word not in ("&&", ";"):
                call.append(word)
                continue
            call = call[2:] if call[:2] == ["uv", "run"] else call
            if call[:1] == ["wugless"]:
                yield call[1:]
            call = []


def steps(page):
    """Python code as text, and commands as lists."""
    for language, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language in ("python", "py"):
            yield code
        elif language in ("sh", "bash", "shell"):
            yield from commands(code)


def test_commands_are_read_as_a_shell_reads_them():
    script = "make gaps # or: wugless no\nuv run wugless a 'b && #' && wugless c \\\n --d=e # f\n"
    assert list(commands(script)) == [["a", "b && #"], ["c", "--d=e"]]


@pytest.mark.usefixtures("reduced")
@pytest.mark.parametrize("page", [p for p in PAGES if any(steps(p))], ids=lambda page: page.stem)
def test_a_page_runs_as_written(page, cli):
    """At this size a fit may fail its diagnostics, which is status 3."""
    supply(page.stem, " ".join(map(str, steps(page))))
    namespace = {"__name__": "__main__"}
    for step in steps(page):
        if isinstance(step, str):
            run_python(step, namespace, page.name)
        else:
            outcome = cli(*step)
            assert outcome.status in (0, 3), f"wugless {shlex.join(step)}\n{outcome.err}"
