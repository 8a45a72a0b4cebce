"""Results as pandas tables. pandas loads only here, so that the statistics need NumPy alone."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


def frame(
    columns: Mapping[str, Any], *, index: str | None = None, zoned: bool = False
) -> pd.DataFrame:
    """A table, indexed by one of the columns. With `zoned`, its column x is marked as UTC."""
    import pandas as pd

    body = {name: values for name, values in columns.items() if name != index}
    if zoned:
        body["x"] = pd.DatetimeIndex(body["x"], tz="UTC")
    return pd.DataFrame(body, None if index is None else pd.Index(columns[index], name=index))
