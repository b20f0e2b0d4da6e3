"""The syntax tree of an R expression, and its text as R prints it."""

import json
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

_UNSPACED = ("^", "/", ":")
_RESERVED = ("TRUE", "FALSE", "NULL", "NA", "NaN", "Inf", "if", "else", "for", "in", "while",
             "repeat", "next", "break", "function")  # fmt: skip


@dataclass(frozen=True)
class Name:
    """A column."""

    name: str


@dataclass(frozen=True)
class Constant:
    """A number, a word in quotes, TRUE or FALSE."""

    value: float | str | bool


@dataclass(frozen=True)
class Parentheses:
    inner: Node


@dataclass(frozen=True)
class Unary:
    operator: str
    operand: Node


@dataclass(frozen=True)
class Binary:
    operator: str
    left: Node
    right: Node


@dataclass(frozen=True)
class Argument:
    """`keyword` is empty for an argument that is given by position."""

    keyword: str
    value: Node


@dataclass(frozen=True)
class Call:
    function: str
    arguments: tuple[Argument, ...]


type Node = Name | Constant | Parentheses | Unary | Binary | Call


def children(node: Node) -> list[Node]:
    match node:
        case Parentheses(inner) | Unary(_, inner):
            return [inner]
        case Binary(_, left, right):
            return [left, right]
        case Call(_, arguments):
            return [argument.value for argument in arguments]
    return []


def walk(node: Node) -> Iterator[Node]:
    """The node and all that are under it, from left to right."""
    yield node
    for child in children(node):
        yield from walk(child)


def text(node: Node) -> str:
    """What to call an expression: a column's own name, or else its `code`."""
    if isinstance(node, Name):
        return node.name
    return code(node)


def code(node: Node) -> str:
    """An expression as R prints it in the name of an effect."""
    match node:
        case Name(name):
            return name if _is_syntactic(name) else f"`{name}`"
        case Constant(bool(value)):
            return str(value).upper()
        case Constant(str(value)):
            return json.dumps(value, ensure_ascii=False)
        case Constant(value):
            return _number(float(value))
        case Parentheses(inner):
            return f"({code(inner)})"
        case Unary(operator, operand):
            return operator + code(operand)
        case Binary(operator, left, right):
            space = "" if operator in _UNSPACED else " "
            return space.join([code(left), operator, code(right)])
        case Call(function, arguments):
            return f"{function}({', '.join(map(_argument, arguments))})"


def is_name_character(character: str) -> bool:
    """A letter, a combining mark or a digit of any script, a point or an underscore."""
    return character in "._" or unicodedata.category(character)[0] in "LMN"


def _is_syntactic(name: str) -> bool:
    """Whether R takes the name without backquotes."""
    starts_well = name[0] != "_" and not name.removeprefix(".")[:1].isdigit()
    return starts_well and all(map(is_name_character, name)) and name not in _RESERVED


def _argument(argument: Argument) -> str:
    if argument.keyword:
        return f"{argument.keyword} = {code(argument.value)}"
    return code(argument.value)


def _number(value: float) -> str:
    """To 15 digits, and in scientific notation where that is shorter: 1000, but 1e+05."""
    rounded = float(f"{value:.15g}")
    fixed = np.format_float_positional(rounded, trim="-")
    scientific = np.format_float_scientific(rounded, trim="-", exp_digits=2)
    return min(fixed, scientific, key=len)
