"""What a model may ask of its own fit. `wl.Fit` is the class that has it."""

from typing import Any, Protocol

import pandas as pd
import xarray as xr


class Fitted(Protocol):
    """A fit, as far as a model's findings need it."""

    @property
    def data(self) -> Any: ...

    @property
    def simulated(self) -> bool: ...

    def draws(self, n: int | None = None) -> xr.Dataset: ...

    def table(self, name: str = ...) -> pd.DataFrame: ...

    def tables(self) -> dict[str, pd.DataFrame]: ...
