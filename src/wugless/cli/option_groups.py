"""Options that many commands share, declared once as the fields of a dataclass."""

import inspect
from collections.abc import Callable, Collection
from contextvars import ContextVar
from functools import wraps
from typing import Any


class OptionGroup[Options]:
    """Adds the options to a command, and holds their values while it runs."""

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
        added = [
            p for p in inspect.signature(self._kind).parameters.values() if p.name not in without
        ]

        @wraps(command)
        def run(**arguments: Any) -> None:
            token = self._given.set(self._kind(**{p.name: arguments.pop(p.name) for p in added}))
            try:
                command(**arguments)
            finally:
                self._given.reset(token)

        parameters = [*signature.parameters.values(), *added]
        run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {p.name: p.annotation for p in parameters}
        return run
