"""The data sets that the course uses."""

from __future__ import annotations

from importlib.resources import files
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lib._frames import frame
from lib._inputs.checks import one_of

if TYPE_CHECKING:
    import pandas as pd

SOURCES = {
    "wages": "Wages1 in the R package Ecdat (GPL >= 2), from Verbeek (2004)",
    "mcycle": "mcycle in the R package MASS (GPL-2 or GPL-3), from Silverman (1985)",
    "traffic": "Fatalities in the R package AER (GPL-2 or GPL-3), from Stock and Watson (2007)",
    "huron": "LakeHuron in R's datasets (GPL-2 or GPL-3), from Brockwell and Davis (1991)",
    "senate": "CFT15 in the R package stevedata (GPL-2), from Cattaneo and others (2015)",
    "drinking": "mm_mlda in the R package stevedata (GPL-2), from Carpenter and Dobkin (2009)",
    "ozone": "airquality in R's datasets (GPL-2 or GPL-3), from Chambers and others (1983)",
    "concrete": "Concrete Compressive Strength (CC BY 4.0), from Yeh (1998)",
    "co2": "co2 in statsmodels (public domain), from Keeling and Whorf (2004)",
    "nile": "nile in statsmodels (public domain), from Cobb (1978)",
    "engel": "engel in statsmodels (public domain), from Koenker and Bassett (1982)",
}


def load_dataset(name: str) -> pd.DataFrame:
    """Load a bundled data set. Its source and terms are in ``.attrs["source"]``.

    Parameters
    ----------
    name
        One of these:

        - ``"wages"``: 3,294 US workers, with hourly ``wage`` in 1980 dollars, years of ``school``
          and of ``exper``, and ``sex``.
        - ``"mcycle"``: 133 readings of head acceleration (``accel``, in g) against milliseconds
          after a simulated motorcycle crash (``times``).
        - ``"traffic"``: road ``deaths`` per 100,000 people, ``beer_tax`` in dollars a case and
          ``income`` per person, for each US ``state`` of 48 and each ``year`` from 1982 to 1988.
        - ``"huron"``: Lake Huron's ``level`` in feet, for each ``year`` from 1875 to 1972.
        - ``"senate"``: 1,297 US Senate elections, with the Democrat's ``margin`` of victory in
          points, the party's share in the seat's next election (``next_vote``), ``year``,
          ``state`` and its ``population``.
        - ``"drinking"``: US death rates at 48 values of ``age`` from 19 to 23: all ``deaths``,
          those by motor ``vehicle``, and those from ``internal`` causes.
        - ``"ozone"``: 111 days in New York in 1973, with ``ozone`` in parts per billion,
          ``temperature`` in °F, ``wind`` in miles per hour and ``sun`` in langleys. ``day`` is 1 on
          1 May.
        - ``"concrete"``: 1,030 tests of ``strength`` in megapascals, at an ``age`` in days. The
          ingredients, in kg per cubic metre, are ``cement``, ``slag``, ``ash``, ``water``,
          ``plasticiser``, ``gravel`` and ``sand``. Rows with the same recipe share a ``mix``.
        - ``"co2"``: carbon dioxide at Mauna Loa in ``ppm``, for each month from 1990 to 2001.
          ``date`` is the month's first day, as text.
        - ``"nile"``: the Nile's ``flow`` at Aswan, in hundreds of millions of cubic metres, for
          each ``year`` from 1871 to 1970.
        - ``"engel"``: ``income`` and spending on ``food`` of 235 Belgian households, in francs.

    Examples
    --------
    >>> lib.load_dataset("wages").shape
    (3294, 4)
    """
    table = frame(load_arrays(name))
    table.attrs["source"] = SOURCES[name]
    return table


def load_arrays(name: str) -> dict[str, NDArray[Any]]:
    """The columns of a data set from `load_dataset`, as NumPy arrays, with no need of pandas.

    Examples
    --------
    >>> lib.load_arrays("wages")["school"].shape
    (3294,)
    """
    one_of(name, "name", SOURCES)
    lines = (files("lib") / "data" / f"{name}.csv").read_text("utf-8").splitlines()
    table = np.genfromtxt(lines, delimiter=",", names=True, dtype=None)
    columns = {column: table[column].copy() for column in table.dtype.names or ()}
    # In a browser NumPy's own integers have 32 bits, and would overflow where a notebook's do not.
    return {k: v.astype(np.int64) if v.dtype.kind == "i" else v for k, v in columns.items()}
