"""Results as pandas tables. pandas loads only here, so that the statistics need NumPy alone."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from lib._inputs.table import named_columns

if TYPE_CHECKING:
    import pandas as pd


def frame(
    columns: Mapping[str, Any], *, index: str | None = None, zoned: bool = False
) -> pd.DataFrame:
    """A table, indexed by one of the columns.

    Its column x becomes one for each predictor, if there are several. With `zoned`, x is in UTC.
    """
    import pandas as pd

    body: dict[str, Any] = {}
    for name, values in columns.items():
        if name == "x" and (predictors := named_columns(values)):
            body |= {f"x_{k}" if k in columns and k != "x" else k: v for k, v in predictors.items()}
        elif name != index:
            body[name] = pd.DatetimeIndex(values, tz="UTC") if zoned and name == "x" else values
    return pd.DataFrame(body, None if index is None else pd.Index(columns[index], name=index))
