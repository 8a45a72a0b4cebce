"""The ways to read a cell. Each gives a float (for a date, microseconds since 1970), or NaN."""

import re
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from math import isfinite, nan

MISSING = {
    "",
    "na",
    "n/a",
    "n.a.",
    "nan",
    "null",
    "none",
    "#n/a",
    "#div/0!",
    ".",
    "..",
    "-",
    "–",
    ":",
}
NEVER_LABELS = {"NA", "<NA>", "N/A", "n/a", "#N/A", "NaN", "NULL"}  # "None" or "-" may be an answer
SPACES = " \u00a0\u2009\u202f"
NUMBER = {
    mark: re.compile(
        rf"[-−+]?(?=\{mark}?\d)(?:[1-9]\d{{0,2}}(?:[{group}'’{SPACES}]\d{{3}})+"
        rf"|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}|\d*)"  # the first of these is India's 12,34,567
        rf"(?:\{mark}\d*)?(?:[eE][+-]?\d+)?"
    )
    for mark, group in [(".", ","), (",", r"\.")]
}
PLAIN = {m: str.maketrans({**dict.fromkeys(".,'’" + SPACES), m: ".", "−": "-"}) for m in ".,"}
ORDERS = ["Ymd", "dmY", "mdY", "dmy", "mdy", "ymd", "Ym", "mY"]
ORDERS += [order.replace("m", month) for order in [*ORDERS, "my"] for month in "bB"]
TIME = re.compile(r"[ T,]+([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?([AP]M)?$", re.I)
PERIOD = re.compile(r"(?=.*?(\d{4}))(?:\d{4}[- ]?([QM])(\d\d?)|(Q)(\d)[- /]?\d{4})", re.I)
MICROSECOND = timedelta(microseconds=1)


def number(mark: str, unit: str, cell: str) -> float:
    if unit == "%" and not cell.endswith("%"):
        return nan  # Is a bare 3 among percentages 3% or 300%?
    cell = "".join(part.strip() for part in cell.split(unit, 1)) if unit else cell
    if cell == "-" and unit not in "%":  # A spreadsheet's accounting format shows 0 as $ -.
        return 0
    if cell.endswith(("-", ")")):  # Accountants write -5 as (5) or 5-.
        cell = re.sub(r"^\((.*)\)$|^(.*\d)-$", r"-\1\2", cell)
    value = float(cell.translate(PLAIN[mark])) if NUMBER[mark].fullmatch(cell) else nan
    return value / 100 if unit == "%" else value


def date(spelling: str, cell: str) -> float:
    """A date in this format, or "ISO8601". A time of day may follow, though the format has none."""
    if spelling == "ISO8601" or re.search("%[HIXc]", spelling) or not (time := TIME.search(cell)):
        return _moment(spelling, cell)
    hours = int(time[1]) % 12 + 12 * (time[4][0] in "Pp") if time[4] else int(time[1])
    seconds = hours * 3600 + int(time[2]) * 60 + float(time[3] or 0)
    return _moment(spelling, cell[: time.start()]) + round(seconds * 1e6)


@lru_cache(1000)
def date_formats(cell: str) -> list[str]:
    """Each order of day, month and year, in this cell's own punctuation, that can read it."""
    if isfinite(date("ISO8601", cell)):
        return ["ISO8601"]
    marks = [*re.findall(r"[-./,\s]+", TIME.sub("", cell)), ""]
    orders = [order for order in ORDERS if len(order) == len(marks)]
    spellings = ["".join(map("%{}{}".format, order, marks, strict=False)) for order in orders]
    return [spelling for spelling in spellings if isfinite(date(spelling, cell))]


def is_fiscal_year(cell: str) -> bool:
    return (int(cell[:4]) + 1) % 100 == int(cell[5:])


@lru_cache(10_000)
def _moment(spelling: str, text: str) -> float:
    try:
        if spelling != "ISO8601":
            moment = datetime.strptime(text, spelling)
        elif period := PERIOD.fullmatch(text):  # 2020 Q2 and 2020M04 start on 1 April.
            year, unit, count = filter(None, period.groups())
            moment = datetime(int(year), int(count) * 3 - 2 if unit in "Qq" else int(count), 1)
        else:
            moment = datetime.fromisoformat(text if text[4:5] == "-" else "")
    except ValueError, re.error:
        return nan
    since = moment - datetime(1970, 1, 1, tzinfo=UTC if moment.tzinfo else None)
    return nan if spelling == "%Y" and not 1500 <= moment.year <= 2200 else since / MICROSECOND
