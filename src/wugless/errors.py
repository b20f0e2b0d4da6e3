"""The one error that blames the input rather than the program."""

from collections.abc import Iterable
from difflib import get_close_matches

_MOST_LISTED = 20


class InputError(ValueError):
    """Bad data or an impossible setting. The command line prints it and exits with status 2."""


def unknown(kind: str, name: object, known: Iterable[object]) -> InputError:
    """The error for a name that is not among the known ones, with the nearest of them."""
    names = [str(k) for k in known]
    near = get_close_matches(str(name), names, n=1)
    hint = f" Did you mean '{near[0]}'?" if near else ""
    listed = ", ".join(names[:_MOST_LISTED]) + (", …" if len(names) > _MOST_LISTED else "")
    return InputError(f"Unknown {kind} '{name}'.{hint} Choose from: {listed or '(none)'}.")
