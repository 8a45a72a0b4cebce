"""How values leave the sandbox: as JSON, so that nothing from it is ever unpickled."""

import contextlib
import copy
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

MAX_REPLY = 8 * 2**20


def encode(value: Any) -> Any:
    """The ``default`` hook of ``json.dumps``, for what JSON itself lacks."""
    if isinstance(value, pd.DataFrame):
        return {"__table__": {str(name): column.to_numpy() for name, column in value.items()}}
    if isinstance(value, range | np.ndarray | pd.Series | pd.Index | ExtensionArray):
        return {"__array__": np.asarray(value).tolist()}
    if isinstance(value, np.number | np.bool_):
        return value.item()
    return float(value) if hasattr(value, "__float__") else None


def decode(value: dict[str, Any]) -> Any:
    """The ``object_hook`` of ``json.loads``. It builds arrays and tables, and nothing else."""
    if "__array__" in value:
        with contextlib.suppress(ValueError):  # its rows differ in length
            return np.array(value["__array__"])
    if "__table__" in value:
        return pd.DataFrame({name: list(column) for name, column in value["__table__"].items()})
    return value


def recast(value: Any, like: Any) -> Any:
    """The value's numbers in the type and shape of ``like``, or None if they do not fit it.

    Code that was written for a list or a Series then works on numbers that came as an array.
    """
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        old = np.asarray(like, dtype=float)
        if np.ndim(value) == old.ndim == 0:
            return value
        new = np.array(value, dtype=float).reshape(old.shape)
        if isinstance(like, pd.DataFrame):
            return pd.DataFrame(new, like.index, like.columns)
        if isinstance(like, pd.Series):
            return pd.Series(new, like.index, name=like.name)
        return type(like)(new) if type(like) in (list, tuple) else new[()]
    return None


def copied(value: Any) -> Any:
    """A copy of anything that later code could change in place."""
    if isinstance(value, list | dict | np.ndarray | pd.Series | pd.DataFrame):
        with contextlib.suppress(Exception):
            return copy.deepcopy(value)
    return value
