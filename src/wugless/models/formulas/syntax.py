"""From a formula's text to its terms, by the algebra of R's `terms()`.

References
----------
Wilkinson & Rogers (1973), Applied Statistics 22: 392–399.
"""

from dataclasses import dataclass
from functools import cache
from itertools import accumulate

from wugless.data.tables.text_file import nfc
from wugless.errors import InputError
from wugless.models.formulas.nodes import (
    Binary,
    Call,
    Constant,
    Name,
    Node,
    Parentheses,
    Unary,
    children,
    code,
    text,
)
from wugless.models.formulas.parser import ParseError, parse_expression

MAX_LENGTH = 2000
MAX_TERMS = 300
MAX_DEPTH = 100
MAX_NESTED_CALLS = 8  # each scale() or relevel() computes its argument twice

# The predictors that are multiplied together. The intercept has none.
type Term = tuple[str, ...]
type _Terms = list[frozenset[str]]


@dataclass(frozen=True)
class Varying:
    """(terms | group), or (terms || group) if not `correlated`."""

    terms: list[Term]
    group: Term
    correlated: bool


class Formula:
    """A formula as lme4 reads it.

    Attributes
    ----------
    text
        The formula as R prints it.
    response, offsets
        The left side, and what stands inside each offset().
    predictors
        The syntax tree of every predictor and grouping, by its text.
    fixed, varying
        The terms of the fixed effects, and the group terms.
    """

    def __init__(self, tree: Binary) -> None:
        self.text = code(tree)
        self.response = _shallow(tree.left)
        self.predictors: dict[str, Node] = {}
        self.varying: list[Varying] = []
        self.offsets: list[Node] = []
        self.fixed = _Sum(self, top=True).terms(tree.right)
        if not self.fixed:
            raise InputError("The formula needs an intercept or another fixed effect.")

    @property
    def used(self) -> set[str]:
        """The predictors that make columns, unlike those that only group the rows."""
        terms = [*self.fixed, *(term for varying in self.varying for term in varying.terms)]
        return {name for term in terms for name in term}


class _Sum:
    """The fixed effects (the `top`), or one side of a group term, as it is being expanded.

    Each has its own intercept, and names an interaction in its own order of first mention.
    """

    def __init__(self, formula: Formula, top: bool = False) -> None:
        self.formula = formula
        self.top = top
        self.intercept = True
        self.mentioned: list[str] = []

    def terms(self, node: Node) -> list[Term]:
        """The intercept, then main effects, then interactions of two, and so on."""
        expanded = self._expand(node, adding=True, summand=self.top)
        terms = [tuple(sorted(term, key=self.mentioned.index)) for term in expanded]
        if self.intercept:
            terms.append(())
        return sorted(terms, key=len)

    def _expand(self, node: Node, adding: bool, summand: bool = False) -> _Terms:
        """`adding` is false under a minus. A `summand` is added directly to the fixed effects."""
        match node:
            case Constant(0 | 1 as value):
                self.intercept = adding == bool(value)
                return []
            case Parentheses(Binary("|" | "||") as bar) if summand:
                self._add_groups(bar)
                return []
            case Call("offset", arguments) if summand and arguments:
                self.formula.offsets += map(_shallow, children(node))
                return []
            case Name() | Call():
                return [frozenset([self._mention(node)])]
            case Parentheses(inner) | Unary("+", inner):
                return self._expand(inner, adding, summand)
            case Unary("-", operand):
                self._expand(operand, not adding)
                return []
            case Binary("+", left, right):
                first = self._expand(left, adding, summand)
                return _union(first, self._expand(right, adding, summand))
            case Binary("-", left, right):
                first = self._expand(left, adding, summand)
                removed = self._expand(right, not adding)
                return [term for term in first if term not in removed]
            case Binary("^", left, Constant(float(power))) if power >= 1 and power % 1 == 0:
                return _power(self._multiplicand(left, adding), int(power))
            case Binary(":" | "*" | "/" as operator, left, right):
                first = self._multiplicand(left, adding)
                return _product(operator, first, self._multiplicand(right, adding))
            case Binary("|" | "||"):
                raise ParseError("a group term is added in parentheses, as in x + (1 | subject)")
        raise _not_a_term(node)

    def _multiplicand(self, node: Node, adding: bool) -> _Terms:
        """R accepts 1 * a and -a:b, but they lose every term, which nobody means."""
        if isinstance(node, Constant | Unary):
            raise _not_a_term(node)
        return self._expand(node, adding)

    def _mention(self, node: Node) -> str:
        name = text(_shallow(node))
        if name == ".":
            raise ParseError("name the predictors in place of '.'")
        if self.formula.predictors.setdefault(name, node) != node:
            raise InputError(f"Two predictors would be called {name}. Rename the column.")
        self.mentioned.append(name)
        return name

    def _add_groups(self, bar: Binary) -> None:
        terms = _Sum(self.formula).terms(bar.left)
        groups = [group for group in _Sum(self.formula).terms(bar.right) if group]
        if not groups:
            raise ParseError(f"({code(bar)}) names no grouping")
        self.formula.varying += [Varying(terms, group, bar.operator == "|") for group in groups]


@cache
def parse(formula: str) -> Formula:
    """The meaning of a formula, in whichever Unicode form it was typed."""
    if len(formula) > MAX_LENGTH:
        raise InputError(f"The formula is longer than the limit of {MAX_LENGTH} characters.")
    try:
        depths = accumulate((mark == "(") - (mark == ")") for mark in formula)
        if max(depths, default=0) > MAX_DEPTH:
            raise ParseError("it is nested too deeply")
        tree = parse_expression(nfc(formula))
        if not (isinstance(tree, Binary) and tree.operator == "~"):
            raise ParseError("it needs a response, as in y ~ x + (1 | subject)")
        return Formula(tree)
    except ParseError as error:
        cause = str(error)
    except RecursionError:
        cause = "it is nested too deeply"
    raise InputError(f"Cannot read the formula '{formula}': {cause}.")


def _shallow(node: Node) -> Node:
    """The node, if it can be computed without exhausting Python's stack or the user's patience."""
    layer = [node]
    for _ in range(MAX_DEPTH):
        layer = [child for parent in layer for child in children(parent)]
    if layer or _nested_calls(node) > MAX_NESTED_CALLS:
        raise ParseError("it is nested too deeply")
    return node


def _nested_calls(node: Node) -> int:
    return isinstance(node, Call) + max(map(_nested_calls, children(node)), default=0)


def _not_a_term(node: Node) -> InputError:
    return InputError(f"'{text(node)}' cannot be a term. Arithmetic goes inside I().")


def _product(operator: str, left: _Terms, right: _Terms) -> _Terms:
    """a:b is the interaction, a*b is a + b + a:b, and a/b is a + a:b."""
    if operator == "/":
        return _union(left, [term.union(*left) for term in right])
    interactions = _union([a | b for a in left for b in right])
    if operator == "*":
        return _union(left, right, interactions)
    return interactions


def _power(base: _Terms, power: int) -> _Terms:
    terms = base
    for _ in range(min(power, MAX_TERMS) - 1):
        longer = _product(":", base, terms)
        if longer == terms:
            break
        terms = longer
    return terms


def _union(*parts: _Terms) -> _Terms:
    terms = list(dict.fromkeys(term for part in parts for term in part))
    if len(terms) > MAX_TERMS:
        raise InputError(f"The formula expands to more than the limit of {MAX_TERMS} terms.")
    return terms
