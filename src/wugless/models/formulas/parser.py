"""From text to a syntax tree, with R's precedence (R's help page `Syntax`). Nothing is run.

An operator needs a place in `_PRECEDENCE`, and a meaning in `expressions` or in `syntax`.
"""

import re
from collections import deque
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from wugless.models.formulas.nodes import (
    Argument,
    Binary,
    Call,
    Constant,
    Name,
    Node,
    Parentheses,
    Unary,
    is_name_character,
)

# From the loosest to the tightest. %% stands for any operator between percent signs.
_PRECEDENCE = (
    ("infix", "~"),
    ("infix", "| ||"),
    ("infix", "& &&"),
    ("prefix", "!"),
    ("infix", "== != < <= > >="),
    ("infix", "+ -"),
    ("infix", "* /"),
    ("infix", "%%"),
    ("infix", ":"),
    ("prefix", "+ -"),
    ("infix", "^"),
)
_RANKS = {
    (position, operator): rank
    for rank, (position, operators) in enumerate(_PRECEDENCE)
    for operator in operators.split()
}
_TOKEN = re.compile(
    r"""(?P<space>\s+)
    | (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    | (?P<string>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")
    | (?P<backquoted>`[^`]+`)
    | (?P<symbol>%[^%]*%|\*\*|\|\||&&|[=!<>]=|[-+*/^:~|&!<>=(),])""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|.)", re.DOTALL)  # no surrogates
_ESCAPED = {"n": "\n", "t": "\t", "\\": "\\", "'": "'", '"': '"'}
_LOGICAL = {"TRUE": True, "FALSE": False}
_STRAY = {
    "`": "a backquote is not closed",
    "[": "it cannot hold square brackets; write I(column == 'level')",
    **dict.fromkeys("'\"", "a quotation mark is not closed"),
    **dict.fromkeys("‘’“”„«»", "its quotation marks must be straight ones, ' or \""),
}


class ParseError(Exception):
    """Why a text is not a formula, as the end of a sentence."""


class _Token(NamedTuple):
    kind: str
    text: str


_END = _Token("end", "")


def parse_expression(source: str) -> Node:
    """The tree of the whole of `source`."""
    tokens = deque([*_tokens(source), _END])
    tree = _expression(tokens)
    _expect(tokens, "")
    return tree


def _tokens(source: str) -> Iterator[_Token]:
    at = 0
    while at < len(source):
        found = _TOKEN.match(source, at)
        if found:
            token = _Token(str(found.lastgroup), found[0])
        else:
            token = _Token("name", "".join(takewhile(is_name_character, source[at:])))
        if not token.text:
            raise ParseError(_STRAY.get(source[at], f"'{source[at]}' is out of place"))
        at += len(token.text)
        if token.kind != "space":
            yield token


def _expression(tokens: deque[_Token], loosest: int = 0) -> Node:
    """Take an operand, and then every operator that binds at least as tightly as `loosest`."""
    left = _operand(tokens)
    while True:
        operator = tokens[0].text.replace("**", "^")
        rank = _RANKS.get(("infix", re.sub("^%.*", "%%", operator)), -1)
        if rank < loosest:
            return left
        tokens.popleft()
        groups_leftward = operator != "^"
        left = Binary(operator, left, _expression(tokens, rank + groups_leftward))


def _operand(tokens: deque[_Token]) -> Node:
    token = tokens.popleft()
    match token:
        case ("number", digits):
            return Constant(float(digits))
        case ("string", quoted):
            return Constant(_ESCAPE.sub(_unescaped, quoted[1:-1]))
        case ("backquoted", quoted):
            return Name(quoted[1:-1])
        case ("name", name) if name in _LOGICAL:
            return Constant(_LOGICAL[name])
        case ("name", name) if tokens[0].text == "(":
            return Call(name, _arguments(tokens))
        case ("name", name):
            return Name(name)
        case ("symbol", "("):
            inner = _expression(tokens)
            _expect(tokens, ")")
            return Parentheses(inner)
        case ("symbol", operator) if ("prefix", operator) in _RANKS:
            return Unary(operator, _expression(tokens, _RANKS["prefix", operator]))
    raise _out_of_place(token)


def _arguments(tokens: deque[_Token]) -> tuple[Argument, ...]:
    _expect(tokens, "(")
    arguments: list[Argument] = []
    while tokens[0].text != ")":
        if arguments:
            _expect(tokens, ",")
        keyword = ""
        if tokens[0].kind == "name" and tokens[1].text == "=":
            keyword = tokens.popleft().text
            _expect(tokens, "=")
        arguments.append(Argument(keyword, _expression(tokens)))
    _expect(tokens, ")")
    return tuple(arguments)


def _expect(tokens: deque[_Token], symbol: str) -> None:
    token = tokens.popleft()
    if token.text != symbol:
        raise _out_of_place(token)


def _out_of_place(token: _Token) -> ParseError:
    if token == _END:
        return ParseError("it ends too soon")
    return ParseError(f"'{token.text}' is out of place")


def _unescaped(escape: re.Match[str]) -> str:
    if len(escape[1]) > 1:
        return chr(int(escape[1][1:], 16))
    if escape[1] not in _ESCAPED:
        raise ParseError("a backslash between quotation marks is written twice, as in R")
    return _ESCAPED[escape[1]]
