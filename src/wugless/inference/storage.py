"""fit.nc: one netCDF file, without pickle. docs/fitting.md describes the format."""

import json
from dataclasses import asdict, is_dataclass
from pathlib import Path
from typing import Any, NamedTuple, get_origin, get_type_hints

import h5py
import numpy as np
import pandas as pd
import xarray as xr

from wugless import data as data_types
from wugless import models
from wugless.errors import InputError
from wugless.files import whole_file
from wugless.inference.diagnostics import Diagnosis
from wugless.models.core.model import Model

FORMAT = 2
_OWN = "wugless"  # the group that holds all that ArviZ has no name for


class Contents(NamedTuple):
    model: Model
    data: Any
    idata: xr.DataTree
    diagnosis: Diagnosis
    seed: int
    provenance: dict[str, Any]
    tables: dict[str, pd.DataFrame]


def write(contents: Contents, path: str | Path, overwrite: bool) -> None:
    if not hasattr(contents.data, "to_dataset"):
        raise InputError("Only a fit to a table from wugless.data can be saved.")
    tree = contents.idata.copy()
    tree[f"{_OWN}/data"] = contents.data.to_dataset()
    tree[f"{_OWN}/diagnostics"] = _dataset(contents.diagnosis.table)
    for name, table in contents.tables.items():
        tree[f"{_OWN}/tables/{name}"] = _dataset(table)
    record = {
        "model": type(contents.model).__name__,
        "spec": asdict(contents.model),
        "data": type(contents.data).__name__,
        "tables": list(contents.tables),
        "divergences": contents.diagnosis.divergences,
        "seed": contents.seed,
        "provenance": contents.provenance,
    }
    text = json.dumps(record, ensure_ascii=False, default=np.generic.item)
    tree.attrs = {"wugless_format": FORMAT, "wugless": text}
    with whole_file(path, overwrite=overwrite) as scratch:
        # Made in memory: HDF5 crashes the process if one of its own writes fails.
        scratch.write_bytes(bytes(tree.to_netcdf(engine="h5netcdf")))


def read(path: str | Path) -> Contents:
    if not Path(path).is_file():
        raise InputError(f"{path}: no such file.")
    try:
        with h5py.File(path) as file:  # another program's file may be too large to load
            if file.attrs["wugless_format"] > FORMAT:
                raise InputError(f"{path} was saved by a later wugless. Upgrade to open it.")
        tree = xr.load_datatree(path, engine="h5netcdf")
        record = json.loads(str(tree.attrs["wugless"]))
        own = tree.children[_OWN]
        kind = _model_class(record["model"])
        spec = record["spec"]
        data = getattr(data_types, record["data"]).from_dataset(own["data"].to_dataset())
        if tree.attrs["wugless_format"] == 1:
            spec, data = kind.from_format_1(spec, data, tree)
        return Contents(
            model=_rebuild(kind, spec),
            data=data,
            idata=xr.DataTree.from_dict(
                {k: v.dataset for k, v in tree.children.items() if k != _OWN}
            ),
            diagnosis=Diagnosis(_frame(own["diagnostics"]), record["divergences"]),
            seed=record["seed"],
            provenance=record["provenance"],
            tables={name: _frame(own[f"tables/{name}"]) for name in record["tables"]},
        )
    except InputError:
        raise
    except (OSError, LookupError, ValueError, TypeError, AttributeError, RuntimeError) as error:
        raise InputError(f"{path} is not a whole fit saved by wugless.") from error


def _model_class(name: str) -> type[Model]:
    """One of ours, or a user's own that has been imported."""
    classes: list[type] = [getattr(models, name, Model)]
    for candidate in classes:
        if candidate.__name__ == name and issubclass(candidate, Model):
            return candidate
        classes += candidate.__subclasses__()
    raise InputError(f"The fit is of a model {name}. Import its class before loading.")


def _rebuild(kind: Any, value: Any) -> Any:
    """Undo `asdict` and JSON, which flatten nested specs and turn tuples into lists."""
    if isinstance(kind, type) and is_dataclass(kind):
        hints = get_type_hints(kind)
        return kind(**{name: _rebuild(hints[name], item) for name, item in value.items()})
    return tuple(value) if get_origin(kind) is tuple else value


def _dataset(table: pd.DataFrame) -> xr.Dataset:
    """Columns go by number, since a user's name for one may not be allowed in netCDF."""
    columns = {
        f"column{k}": (
            "row",
            column.to_numpy(None if column.dtype.kind in "biuf" else str),
            {"name": name, "nullable": int(column.dtype == "Int64")},
        )
        for k, (name, column) in enumerate(table.items())
    }
    return xr.Dataset(columns)


def _frame(group: Any) -> pd.DataFrame:
    columns = (group[f"column{k}"] for k in range(len(group.data_vars)))
    return pd.DataFrame(
        {
            c.attrs["name"]: pd.array(c.values, "Int64") if c.attrs.get("nullable") else c.values
            for c in columns
        }
    )
