"""The contexts of rules, and how they are filed so that few need comparing.

Two contexts differ only from the point where their literal segments part. So a context is filed
under every pair of prefixes of its two sides (a *node*), with just what comes next on each side
(two *stubs*). Contexts with the same stubs at a node behave alike there.
"""

from collections.abc import Iterator

from wugless.data.phonology.segments import NaturalClass, Word

# Reading outward from the change: literal segments, at most one class, and whether anything may
# follow. If nothing may, the word ends there.
type Side = tuple[Word, NaturalClass | None, bool]
type Context = tuple[Side, Side]
type Node = tuple[Word, Word]
# A segment, a class or neither, and whether there is more beyond it.
type Stub = tuple[str | None, NaturalClass | None, bool]

ANYTHING: Side = ((), None, True)


def word_context(word: Word, start: int, end: int) -> Context:
    """The context of word[start:end], which fits this word only."""
    return (word[:start][::-1], None, False), (word[end:], None, False)


def filings(context: Context) -> Iterator[tuple[Node, tuple[Stub, Stub]]]:
    right = _cuts(context[1])
    for left_literal, left_stub in _cuts(context[0]):
        for right_literal, right_stub in right:
            yield (left_literal, right_literal), (left_stub, right_stub)


def _cuts(side: Side) -> list[tuple[Word, Stub]]:
    literal, natural_class, variable = side
    last = len(literal) - (natural_class is None and not variable)
    cuts: list[tuple[Word, Stub]] = [
        (literal[:i], (segment, None, i < last)) for i, segment in enumerate(literal)
    ]
    cuts.append((literal, (None, natural_class, variable)))
    return cuts
