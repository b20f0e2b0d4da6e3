"""Options that many commands share, declared once as the fields of a dataclass."""

import inspect
from collections.abc import Callable, Collection
from contextvars import ContextVar
from functools import wraps
from typing import Any

from typer import Option


def panel(title: str) -> Callable[..., object]:
    """A maker of options that --help lists under this title. It takes an option's help first."""
    return lambda text, *names, **more: Option(*names, help=text, rich_help_panel=title, **more)


def specified(options: object) -> dict[str, Any]:
    """Those of a group's options that the user gave."""
    return {name: value for name, value in vars(options).items() if value not in (None, [])}


class OptionGroup[Options]:
    """Adds the options to a command, and holds their values while it runs.

    A command with a parameter of their type is also passed them.
    """

    def __init__(self, kind: type[Options]) -> None:
        self._kind = kind
        self._given: ContextVar[Options] = ContextVar(kind.__name__)

    def given(self) -> Options:
        """Those of the running command, or the defaults."""
        return self._given.get(self._kind())

    def add_to(
        self, command: Callable[..., None], *, without: Collection[str] = ()
    ) -> Callable[..., None]:
        signature = inspect.signature(command)
        own = [name for name, p in signature.parameters.items() if p.annotation is self._kind]
        added = [
            p for p in inspect.signature(self._kind).parameters.values() if p.name not in without
        ]

        @wraps(command)
        def run(**arguments: object) -> None:
            token = self._given.set(self._kind(**{p.name: arguments.pop(p.name) for p in added}))
            try:
                command(**arguments, **dict.fromkeys(own, self.given()))
            finally:
                self._given.reset(token)

        parameters = [*(p for p in signature.parameters.values() if p.name not in own), *added]
        run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {p.name: p.annotation for p in parameters}
        return run
