"""Dates and times as people write them, turned into local clock time."""

import zoneinfo
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..errors import DataError
from .cells import plain_value
from .columns import Table

STANDARD = r"(19[7-9]|2[01]\d)\d-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?"
DAY_AND_MONTH = r"^(\d{1,2})[./-](\d{1,2})[./-](\d{4}|\d{2})(?!\d)"
CLOCK = r"(?i)^(\d\d?)(?:[:.h](\d\d)(?:[:.](\d\d(?:[.,]\d+)?))?|\.0)?\s*(?:([ap])\.?m\.?)?$"
STAMP = (
    r"(?i)^(?P<date>.*?\d)(?:,?\s+|[T_])(?P<clock>\d\d?[:.h]\d\d[\d:.,]*(?:\s*[ap]\.?m\.?)?)\s*"
    r"(?P<utc>z|utc|gmt)?(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?$"
)
UNIX_SECONDS, UNIX_MILLISECONDS, SPREADSHEET_DAYS = (3e8, 5e9), (3e11, 5e12), (25_000, 80_000)


def local_times(
    table: Table,
    role: str,
    timezone: str | None = None,
    day_first: bool | None = None,
    utc: bool = False,
    hours: Literal["needed", "wanted"] | None = None,
) -> pd.Series:
    """A column as the time that the person's own clock showed.

    A time with no offset is local already, unless `utc` says otherwise. A time with an offset keeps
    its clock. UTC and Unix times need the person's `timezone`, or a `utc_offset` column in seconds.
    Dates with no time of day take it from an `hour` column. Without one they are asked about, if
    `hours` are "needed", or are "wanted" and a spare column seems to hold them.
    """
    clock, seconds = _parse(table, role, day_first)
    table.refuse(role, clock.isna(), "not a date that can be read. Write it like 2025-03-31 14:05.")
    clock = _with_hours(table, role, clock, hours == "needed") if hours else clock
    offset = pd.Series(seconds, clock.index, float)
    offset = offset.fillna(0) if utc or "utc_offset" in table else offset
    moment = clock - pd.to_timedelta(offset.fillna(0), unit="s")
    if "utc_offset" in table:
        seconds = table.numbers("utc_offset")
        odd = ~((seconds % 900 == 0) & (np.abs(seconds) <= 14 * 3600))
        table.refuse("utc_offset", odd, "an offset is in seconds, such as -14400 for four hours behind UTC.")
        return moment + pd.to_timedelta(seconds, unit="s")
    if timezone is None:
        advice = "Give the person's zone, as in `timezone='Europe/Helsinki'`, or say `timezone='UTC'`."
        in_utc = offset.notna() & (offset == 0).all()
        table.refuse(role, in_utc, f"these times are in UTC, and time of day must be local. {advice}")
        return clock
    problem = "these times have no offset. If they are local, leave `timezone` out; if UTC, add `utc=True`."
    table.refuse(role, offset.isna(), problem)
    try:
        zone = zoneinfo.ZoneInfo(timezone)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, TypeError, OSError) as error:
        raise DataError(f"`timezone` must be a name such as 'Europe/Helsinki', not {timezone!r}.") from error
    return moment.dt.tz_localize("UTC").dt.tz_convert(zone).dt.tz_localize(None)


def _with_hours(table: Table, role: str, clock: pd.Series, needed: bool) -> pd.Series:
    dates = clock.dt.normalize()
    stamped = (clock - dates).nunique() == 1 and dates.nunique() > 2  # Some programs put noon on every date.
    timed = (clock > dates) & (not stamped)
    if "hour" in table:
        table.refuse(role, timed, "these have a time of day already. Leave `hour` out.")
        hours = _time_of_day(table["hour"])
        table.refuse("hour", hours.isna(), "not a time of day. Write it like 14 or 14:05.")
        return dates + hours
    if table.lacks("hour") and not timed.any():
        spare = {name: _time_of_day(pd.Series(cells[:200])) for name, _, cells in table.spare()}
        likely = [name for name, hours in spare.items() if hours.notna().all() and (hours > "12h").any()]
        if likely or needed:
            finding = f"the dates in {table.columns[role]!r} have no time of day. Another column may have it"
            raise table.doubt(finding, "hour", [*likely, "Hour"][0])
    return clock


def _time_of_day(cells: pd.Series) -> pd.Series:
    """Times such as 7, "07:30" or "7 pm" as the time since midnight, or NaT."""
    codes, texts = pd.factorize(cells.astype(str), use_na_sentinel=False)
    parts = pd.Series(texts).str.strip().str.replace(",", ".").str.lower().str.extract(CLOCK)
    hour, minute, second = parts[0].astype(float), *(parts[n].astype(float).fillna(0) for n in (1, 2))
    real = (hour <= np.where(parts[3] == "a", 12, 24)) & (minute < 60) & (second < 61)
    hour = hour.where(parts[3].isna(), hour % 12 + 12 * (parts[3] == "p")).where(real)
    microseconds = (1e6 * (3600 * hour + 60 * minute + second)).round()
    return pd.to_timedelta(microseconds, unit="us").dt.as_unit("us").take(codes).reset_index(drop=True)


def _parse(table: Table, role: str, day_first: bool | None) -> tuple[pd.Series, Any]:
    """The clock as it is written, and its offset from UTC in seconds, or NaN where that is not known."""
    column = table[role].reset_index(drop=True)
    if pd.api.types.is_datetime64_any_dtype(column):
        clock = column.dt.tz_localize(None)
        return clock, (clock - column.dt.tz_convert(None)).dt.total_seconds() if column.dt.tz else np.nan
    text = column.astype(str).fillna("").str.strip()
    if isinstance(plain_value(column.iloc[0]), float):
        numbers = pd.Series(table.numbers(role))
        rounded = text.str.match(r"\d[.,]\d{1,7}[Ee]")
        table.refuse(role, rounded, "a spreadsheet has rounded these times. Go back to the original file.")
        for span, unit in ((UNIX_SECONDS, "s"), (UNIX_MILLISECONDS, "ms")):
            if span[0] < numbers[0] < span[1]:
                return pd.to_datetime(numbers.where(numbers.between(*span)), unit=unit), 0
        if SPREADSHEET_DAYS[0] < numbers[0] < SPREADSHEET_DAYS[1]:
            days = numbers.where(numbers.between(*SPREADSHEET_DAYS))
            return pd.to_datetime(days, unit="D", origin="1899-12-30").dt.round("s"), np.nan
    if text.str.fullmatch(STANDARD).all():
        return pd.to_datetime(text, format="ISO8601", errors="coerce").dt.as_unit("us"), np.nan
    codes, texts = pd.factorize(text)
    parts = pd.Series(texts).str.extract(STAMP).take(codes).reset_index(drop=True)
    shift = 3600 * parts["hours"].astype(float) + 60 * parts["minutes"].astype(float).fillna(0)
    offset = shift.where(parts["sign"] != "-", -shift).mask(shift.isna() & parts["utc"].notna(), 0)
    dates = _dates(table, role, parts["date"].where(parts["date"].notna(), text), day_first)
    return dates + _time_of_day(parts["clock"].where(parts["clock"].notna(), "0")), offset


def _dates(table: Table, role: str, cells: pd.Series, day_first: bool | None) -> pd.Series:
    """Dates in figures or in words. One with no year, a month above 12 or a zone such as "EST" is NaT."""
    codes, texts = pd.factorize(cells)
    text = pd.Series(texts)
    parts = text.str.extract(DAY_AND_MONTH).astype(float)
    if day_first is None:
        day_first = bool((parts[0] > 12).any())
        ambiguous = parts[0].notna() & (parts[0] != parts[1]) & (day_first == (parts[1] > 12).any())
        table.refuse(
            role, ambiguous[codes], "is the day or the month first? Say `day_first=True` or `False`."
        )
    month, day = (2, 1) if day_first else (1, 2)
    text = text.str.replace(DAY_AND_MONTH, lambda m: f"{('20' + m[3])[-4:]}-{m[month]}-{m[day]}", regex=True)
    text = text.str.replace(r"^(\d{4})[./](\d\d?)[./]", r"\1-\2-", regex=True)
    text = text.mask(text.str.contains(r"[:T]\d\d.*?(?:[-+]\d|Z|\b(?![AaPp][Mm]\b)[A-Za-z])"), "")
    worded = text.str.contains(r"(?i)[a-z]{3}|[ap]m$") & text.str.contains(r"\d{4}|\d-[A-Za-z]{3}-\d\d")
    in_figures = text.where(text.str.match(r"\d{4}.{4}"))
    dates = pd.to_datetime(in_figures, format="ISO8601", errors="coerce", utc=True).dt.as_unit("us")
    dates = dates.fillna(pd.to_datetime(text.where(worded), format="mixed", errors="coerce", utc=True))
    return dates.where(dates.dt.year.between(1970, 2200)).dt.tz_localize(None)[codes].reset_index(drop=True)
