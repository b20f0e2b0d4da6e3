"""From a formula's text to its terms. formulae parses it; nothing in it is run as Python."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from formulae import expr
from formulae.parser import ParseError, Parser
from formulae.scanner import ScanError, Scanner

from wugless.errors import InputError

MAX_LENGTH = 2000
MAX_TERMS = 300

# The predictors that are multiplied together. The intercept has none.
type Term = tuple[str, ...]


@dataclass(frozen=True)
class Varying:
    """(terms | group), or (terms || group) if not `correlated`."""

    terms: list[Term]
    group: Term
    correlated: bool


class _RScanner(Scanner):
    def scan_token(self) -> None:
        for text, kind in (("^", "STAR_STAR"), ("||", "PIPE")):
            if self.code.startswith(text, self.current):
                self.current += len(text)
                return self.add_token(kind)
        return super().scan_token()


class Formula:
    """`predictors` holds the syntax tree of each by its text, in order of first mention.

    The algebra of terms is R's (Wilkinson & Rogers 1973). formulae's own differs from it.
    """

    def __init__(self, tree: Any) -> None:
        self.response = tree.left
        self.predictors: dict[str, Any] = {}
        self.varying: list[Varying] = []
        self.offsets: list[Any] = []
        self.fixed = self._sum(tree.right, top=True)
        if not self.fixed:
            raise InputError("The formula needs an intercept or another fixed effect.")

    @property
    def used(self) -> set[str]:
        """The predictors that make columns, unlike those that only group the rows."""
        terms = [*self.fixed, *(term for varying in self.varying for term in varying.terms)]
        return {name for term in terms for name in term}

    def _sum(self, node: Any, top: bool = False) -> list[Term]:
        terms = [frozenset[str]()]
        for plus, part in _summands(node):
            if isinstance(part, expr.Literal) and part.value in (0, 1):
                plus, named = plus == bool(part.value), [frozenset[str]()]
            elif top and plus and _operator(part) in ("|", "||"):
                inner = self._sum(part.left)
                for group in self._ordered(self._terms(part.right)):
                    self.varying.append(Varying(inner, group, _operator(part) == "|"))
                continue
            elif top and plus and isinstance(part, expr.Call) and text(part.callee) == "offset":
                self.offsets += part.args
                continue
            else:
                named = self._terms(part)
            terms = _union(terms, named) if plus else [t for t in terms if t not in named]
        return self._ordered(terms)

    def _ordered(self, terms: list[frozenset[str]]) -> list[Term]:
        return sorted((tuple(p for p in self.predictors if p in term) for term in terms), key=len)

    def _terms(self, node: Any) -> list[frozenset[str]]:
        if isinstance(node, expr.Grouping):
            return self._terms(node.expression)
        if isinstance(node, expr.Variable | expr.QuotedName | expr.Call):
            self.predictors.setdefault(text(node), node)
            return [frozenset([text(node)])]
        operator = _operator(node)
        if operator in ("^", "**") and type(getattr(node.right, "value", None)) is int:
            terms = base = self._terms(node.left)
            for _ in range(min(node.right.value, len(base)) - 1):
                terms = _union(terms, [a | b for a in terms for b in base])
            return terms
        if operator not in ("+", "-", ":", "*", "/"):
            raise InputError(f"'{text(node)}' cannot be a term. Arithmetic goes inside I().")
        left, right = self._terms(node.left), self._terms(node.right)
        products = [a | b for a in left for b in right]
        if operator == "-":
            return [term for term in left if term not in right]
        if operator == "/":
            return _union(left, [term.union(*left) for term in right])
        return _union(
            *{"+": [left, right], ":": [products], "*": [left, right, products]}[operator]
        )


@cache
def parse(formula: str) -> Formula:
    if len(formula) > MAX_LENGTH:
        raise InputError(f"The formula is longer than the limit of {MAX_LENGTH} characters.")
    try:
        parser = Parser(_RScanner(formula).scan(add_intercept=False))
        tree = parser.parse()
        if not parser.at_end():
            raise ParseError(f"'{parser.peek().lexeme}' is out of place")
        if _operator(tree) != "~":
            raise ParseError("it needs a response, as in y ~ x + (1 | subject)")
        return Formula(tree)
    except (ScanError, ParseError) as error:
        cause = str(error).rstrip(".").replace("Don't know how to parse ''", "it ends too soon")
    except IndexError:
        cause = "a backquote is not closed"
    except RecursionError:
        cause = "it is nested too deeply"
    raise InputError(f"Cannot read the formula '{formula}': {cause}.")


def text(node: Any) -> str:
    """An expression as R prints it."""
    match node:
        case expr.Variable() if node.level is None:
            return str(node.name.lexeme)
        case expr.QuotedName():
            return str(node.expression.lexeme[1:-1])
        case expr.Literal():
            return f'"{node.value}"' if isinstance(node.value, str) else str(node.value)
        case expr.Grouping():
            return f"({text(node.expression)})"
        case expr.Unary():
            return f"{node.operator.lexeme}{text(node.right)}"
        case expr.Binary():
            space = "" if _operator(node) in ("^", "/", ":") else " "
            return space.join([text(node.left), node.operator.lexeme, text(node.right)])
        case expr.Assign():
            return f"{text(node.name)} = {text(node.value)}"
        case expr.Call():
            return f"{text(node.callee)}({', '.join(map(text, node.args))})"
    raise InputError("A formula cannot hold square brackets. Write I(column == 'level').")


def _operator(node: Any) -> str | None:
    return node.operator.lexeme if isinstance(node, expr.Binary) else None


def _summands(node: Any, plus: bool = True) -> list[tuple[bool, Any]]:
    if isinstance(node, expr.Unary):
        return _summands(node.right, plus == (node.operator.lexeme == "+"))
    if isinstance(node, expr.Grouping) and _operator(node.expression) != "-":
        return _summands(node.expression, plus)
    if (operator := _operator(node)) in ("+", "-"):
        return _summands(node.left, plus) + _summands(node.right, plus == (operator == "+"))
    return [(plus, node)]


def _union(*parts: list[frozenset[str]]) -> list[frozenset[str]]:
    terms = list(dict.fromkeys(term for part in parts for term in part))
    if len(terms) > MAX_TERMS:
        raise InputError(f"The formula expands to more than the limit of {MAX_TERMS} terms.")
    return terms
