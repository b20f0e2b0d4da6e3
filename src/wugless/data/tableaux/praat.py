"""Praat's OTGrammar and PairDistribution text files, long or short."""

import math
import re
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from wugless.data.tableaux.tableaux import Candidate, Tableaux
from wugless.data.tables.plain_text import read_text
from wugless.data.tables.rows import WORKBOOKS
from wugless.data.tables.text_file import File, first_lines, opened
from wugless.errors import InputError
from wugless.files import whole_file

DECISIONS = {
    "ot": "OptimalityTheory",
    "hg": "HarmonicGrammar",
    "linear-ot": "LinearOT",
    "positive-hg": "PositiveHG",
    "maxent": "MaximumEntropy",
}
_BINARY = b"ooBinaryFile"
_MAX_MARKS = 32_767
# Praat reads strings, <choices> and free-standing numbers, and passes over labels and ! comments.
_TOKEN = re.compile(r'"(?:[^"]|"")*"|!.*|[^\s!]+')
_DECIMAL = r"[+-]?\d+\.?\d*(?:[eE][+-]?\d+)?%?"
_NUMBER = f"{_DECIMAL}(?:/{_DECIMAL})?"


def is_praat(file: File) -> bool:
    """Whether it starts as Praat's text files do. A binary file of Praat's is refused."""
    if file.suffix in WORKBOOKS:
        return False
    with opened(file) as stream:
        if stream.read(len(_BINARY)) == _BINARY:
            raise InputError(f"{file.name} is binary. In Praat, use 'Save as text file'.")
    return "ooTextFile" in "".join(first_lines(file)[:1])


def _decimal(text: str) -> float:
    if text.endswith("%"):
        return float(text[:-1]) / 100
    return float(text)


class _Reader:
    def __init__(self, path: File, kind: str) -> None:
        self.name = path.name
        self.row = 1
        self._tokens: deque[tuple[int, str]] = deque()
        text = read_text(path)
        last = 0
        for token in _TOKEN.finditer(text):
            self.row += text.count("\n", last, token.start())
            last = token.start()
            if token[0][0] in '"<+-0123456789':
                self._tokens.append((self.row, token[0]))
        self.string()
        found, _, version = self.string().partition(" ")
        if found != kind:
            raise InputError(f"{self.name} holds a Praat {found}, where {kind} is needed.")
        self.version = int(version) if version.isdecimal() else 0

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.name}, row {self.row}: {cause}")

    def take(self, pattern: str, what: str) -> str:
        if not self._tokens:
            raise self.error(f"the file ends where {what} should follow.")
        self.row, token = self._tokens.popleft()
        if not re.fullmatch(pattern, token, re.DOTALL):
            raise self.error(f"found {token} where {what} should be. Is a row too long or short?")
        return token

    def string(self) -> str:
        return self.take('".*"', "text in quotes")[1:-1].replace('""', '"')

    def number(self) -> float:
        """Praat takes 0.3, 30% and 3/10 alike."""
        above, _, below = self.take(_NUMBER, "a number").partition("/")
        denominator = _decimal(below or "1")
        if not denominator:
            raise self.error("the number is divided by 0.")
        value = _decimal(above) / denominator
        if not math.isfinite(value):
            raise self.error("the number is too large.")
        return value

    def count(self) -> int:
        return int(self.take(r"\d{1,9}", "a whole number"))

    def finish(self) -> None:
        if self._tokens:
            self.row, token = self._tokens[0]
            raise self.error(f"{token} is more than the file's counts announce.")


def read_praat(grammar: File, distribution: File) -> Tableaux:
    """The grammar's tableaux and settings, with the distribution's weights as frequencies."""
    file = _Reader(grammar, "OTGrammar")
    strategy = file.take("<.*>", "a decision strategy")[1:-1] if file.version else DECISIONS["ot"]
    if strategy not in DECISIONS.values():
        raise file.error(f"{strategy} is not one of {', '.join(DECISIONS.values())}.")
    if file.version > 1 and file.number():
        raise file.error("a leak other than 0 is not supported.")
    names = []
    rankings = []
    plasticities = []
    for _ in range(file.count()):
        names.append(file.string())
        rankings.append(file.number())
        file.number()  # the disharmony at the last evaluation
        plasticities.append(file.number() if file.version > 1 else 1.0)
    fixed = tuple((file.count() - 1, file.count() - 1) for _ in range(file.count()))
    if any(not 0 <= constraint < len(names) for pair in fixed for constraint in pair):
        raise file.error("a fixed ranking names a constraint that the grammar does not have.")
    candidates = []
    for t in range(file.count()):
        source = file.string()
        for _ in range(file.count()):
            output = file.string()
            marks = [file.number() for _ in names]
            candidates.append(Candidate(source, output, 0, marks, file.row, str(t)))
    file.finish()
    if not Path(distribution).exists():
        raise InputError(
            f"{grammar.name} has no frequencies, and there is no {distribution}. Name its "
            "PairDistribution with --distribution."
        )
    # Of tableaux with the same input, a pair goes to the first that has its output.
    known = {candidate[:2]: candidate for candidate in reversed(candidates)}
    file = _Reader(distribution, "PairDistribution")
    for _ in range(file.count()):
        source = file.string()
        output = file.string()
        weight = file.number()
        if weight < 0:
            raise file.error(f"'{source}' → '{output}' has a negative weight.")
        if weight and (source, output) not in known:
            raise file.error(f"'{source}' → '{output}' is not a candidate in {grammar.name}.")
        if weight:
            candidates.append(known[source, output]._replace(frequency=weight))
    file.finish()
    return replace(
        Tableaux.of(names, candidates, grammar.name),
        initial=tuple(rankings),
        plasticities=tuple(plasticities),
        fixed_rankings=fixed,
        decision=next(ours for ours, theirs in DECISIONS.items() if theirs == strategy),
    )


def write_ot_grammar(
    tableaux: Tableaux,
    path: str | Path,
    *,
    weights: Sequence[float] | None = None,
    decision: str | None = None,
    overwrite: bool = False,
) -> None:
    """Write constraints and tableaux as an OTGrammar text file, for Praat.

    Parameters
    ----------
    tableaux
        Their violations must be whole numbers.
    path
        The file to write.
    weights
        One for each constraint. By default the tableaux' initial weights, or else 100.
    decision
        How a winner is decided, as in `GLA`. By default the tableaux' own way, or else "ot".
    overwrite
        Whether to replace a file that exists.
    """
    if not fits_praat(tableaux):
        raise InputError(f"Praat holds only whole numbers of violations, up to {_MAX_MARKS:,}.")
    n = len(tableaux.constraints)
    if weights is None:
        weights = tableaux.starting_weights
    settings = zip(tableaux.constraints, weights, tableaux.plasticities or [1] * n, strict=True)
    strategy = DECISIONS[decision or tableaux.decision or "ot"]
    lines = [f"<{strategy}>", "0 ! leak", f"{n} constraints"]
    for i, (name, weight, plasticity) in enumerate(settings, 1):
        lines.append(f"constraint [{i}]: {_quoted(name)} {weight} {weight} {plasticity}")
    lines += ["", f"{len(tableaux.fixed_rankings)} fixed rankings"]
    lines += [f"   {higher + 1} {lower + 1}" for higher, lower in tableaux.fixed_rankings]
    lines += ["", f"{len(tableaux)} tableaus"]
    for t, (source, span) in enumerate(zip(_inputs(tableaux), tableaux.spans(), strict=True), 1):
        lines.append(f"input [{t}]: {_quoted(source)} {span.stop - span.start}")
        rows = zip(tableaux.outputs[span], tableaux.violations[span].astype(int), strict=True)
        for c, (output, marks) in enumerate(rows, 1):
            lines.append(f"   candidate [{c}]: {_quoted(output)} {' '.join(map(str, marks))}")
    _write(tableaux, path, "OTGrammar 2", lines, overwrite)


def write_pair_distribution(
    tableaux: Tableaux, path: str | Path, *, overwrite: bool = False
) -> None:
    """Write the candidates' frequencies as a PairDistribution text file, for Praat.

    Parameters
    ----------
    tableaux
        The inputs, candidates and frequencies.
    path
        The file to write.
    overwrite
        Whether to replace a file that exists.
    """
    rows = zip(tableaux.owners, tableaux.outputs, tableaux.frequencies, strict=True)
    inputs = _inputs(tableaux)
    lines = [f"{_quoted(inputs[t])} {_quoted(output)} {n}" for t, output, n in rows]
    _write(tableaux, path, "PairDistribution", [f"{len(lines)} pairs", *lines], overwrite)


def fits_praat(tableaux: Tableaux) -> bool:
    marks = tableaux.violations
    return bool(((marks % 1 == 0) & (abs(marks) <= _MAX_MARKS)).all())


def _inputs(tableaux: Tableaux) -> list[str]:
    """Praat finds a tableau by its input, so a repeated input is numbered: CVk, CVk (2)."""
    inputs = zip(tableaux.inputs, tableaux.repeats, strict=True)
    return [f"{word} ({earlier + 1})" if earlier else word for word, earlier in inputs]


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _write(
    tableaux: Tableaux, path: str | Path, kind: str, lines: list[str], replace: bool
) -> None:
    label = "! generated data" if tableaux.simulated else ""
    header = ['File type = "ooTextFile"', f'Object class = "{kind}"', label]
    with whole_file(path, overwrite=replace) as scratch:
        scratch.write_text("\n".join([*header, *lines, ""]), encoding="utf-8")
