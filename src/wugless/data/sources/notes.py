"""The wording that the readers' messages share."""

from collections.abc import Collection

_EXAMPLES = 5


def examples(names: Collection[str]) -> str:
    """The first few of them, with commas between."""
    text = ", ".join(name[:60] for name in list(names)[:_EXAMPLES])
    if len(names) > _EXAMPLES:
        return text + ", …"
    return text


def number_of(count: int, noun: str) -> str:
    """'1 form', or '1,200 forms'."""
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {noun}s"
