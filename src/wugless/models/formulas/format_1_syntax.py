"""The formulas of format 1, whose language was not quite R's."""

import re
from dataclasses import replace

from wugless.data.tables.factors import label
from wugless.data.tables.text_file import nfc
from wugless.models.formulas.expressions import constant
from wugless.models.formulas.nodes import (
    Argument,
    Binary,
    Call,
    Constant,
    Name,
    Node,
    Parentheses,
    Unary,
    code,
    text,
    walk,
)
from wugless.models.formulas.parser import parse_expression

_TOKENS = re.compile(r"""`[^`]*`|['"][^'"]*['"]|[{}]""")
_BRACES = {"{": "I(", "}": ")"}


def translated(formula: str) -> tuple[str, dict[str, re.Pattern[str]]]:
    """The formula that means in R what this one meant, and how each predictor was named.

    The names are patterns, by the text of the predictor in the new formula.
    """
    formula = _TOKENS.sub(_token, formula)
    old = parse_expression(nfc(formula))
    predictors = [node for node in walk(old) if isinstance(node, Name | Call)]
    names = {text(_tree(node)): re.compile(_old_name(node)) for node in predictors}
    if _tree(old) != old:
        formula = code(_tree(old))
    return formula, names


def _token(found: re.Match[str]) -> str:
    """Braces were I(). Either quotation mark closed a word, and a backslash was only itself."""
    token = found[0]
    if token[0] in "'\"":
        return token[:-1].replace("\\", "\\\\") + token[0]
    return _BRACES.get(token, token)


def _tree(node: Node) -> Node:
    """True was TRUE, a^b^c was (a^b)^c, and relevel's ref was always the name of a level."""
    match node:
        case Name("True" | "False" as name):
            return Constant(name == "True")
        case Parentheses(inner):
            return Parentheses(_tree(inner))
        case Unary(operator, operand):
            return Unary(operator, _tree(operand))
        case Binary("^", a, Constant(0)):  # R has no such term
            return _tree(a)
        case Binary("^", a, Binary("^", b, c)):
            return _tree(Binary("^", Parentheses(Binary("^", a, b)), c))
        case Binary("^", a, Unary(sign, Binary("^", b, c))):
            return _tree(Binary("^", Parentheses(Binary("^", a, Unary(sign, b))), c))
        case Binary(operator, left, right):
            return Binary(operator, _tree(left), _tree(right))
        case Call(function, arguments):
            translations = [_argument(function, k, each) for k, each in enumerate(arguments)]
            return Call(function, tuple(translations))
    return node


def _argument(function: str, position: int, argument: Argument) -> Argument:
    value = _tree(argument.value)
    is_ref = argument.keyword == "ref" or (position == 1 and not argument.keyword)
    if function == "relevel" and is_ref:
        value = Constant(label(constant(value)))
    return replace(argument, value=value)


def _old_name(node: Node) -> str:
    """A pattern, since 2 and 2.0 were printed as they were typed, and so were ^ and **."""
    match node:
        case Constant(float(value)):
            return f"(?:{re.escape(str(value))}|{value:.0f})"
        case Constant(str(value)):
            return re.escape(f'"{value}"')
        case Parentheses(inner):
            return rf"\({_old_name(inner)}\)"
        case Unary(operator, operand):
            return re.escape(operator) + _old_name(operand)
        case Binary("^", left, right):
            return rf"{_old_name(left)}(?:\^| \*\* ){_old_name(right)}"
        case Binary(operator, left, right):
            return f"{_old_name(left)} ?{re.escape(operator)} ?{_old_name(right)}"
        case Call(function, arguments):
            inside = [rf"(?:\w+ = )?{_old_name(argument.value)}" for argument in arguments]
            return rf"{re.escape(function)}\({', '.join(inside)}\)"
    return re.escape(text(node))
