"""Dates and times as people write them, turned into local clock time."""

import re
import zoneinfo
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..arrays import factorized
from ..errors import DataError
from .columns import Table, plain_value

NUMERIC_DATE = r"^(\d{1,2})[./-](\d{1,2})[./-](\d{4}|\d{2})(?!\d)"
ZONE = r"(?i)^(.*\d:\d\d(?:[.,]\d+)?(?:\s*[ap]m)?)\s*(z|utc|gmt|(?:utc|gmt)?[-+]\d\d?(?::?\d\d)?)$"
CLOCK = re.compile(r"(?i)(\d\d?)(?:[:.](\d\d)(?:[:.](\d\d(?:\.\d+)?))?|\.0)?\s*(?:([ap])\.?m\.?)?")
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
    clock, offset = _parse(table, role, day_first)
    if hours is not None:
        clock = _with_hours(table, role, clock, hours)
    table.refuse(
        role, clock.isna().to_numpy(), "not a date that can be read. Write it like 2025-03-31 14:05."
    )
    if utc or "utc_offset" in table:
        offset = offset.fillna(0)
    moment = clock - pd.to_timedelta(offset.fillna(0), unit="s")
    if "utc_offset" in table:
        seconds = table.numbers("utc_offset")
        odd = ~((seconds % 900 == 0) & (np.abs(seconds) <= 14 * 3600))
        table.refuse("utc_offset", odd, "an offset is in seconds, such as -14400 for four hours behind UTC.")
        return moment + pd.to_timedelta(seconds, unit="s")
    if timezone is None:
        if (offset == 0).all():
            table.refuse(
                role,
                np.ones(len(clock), bool),
                "these times are in UTC, and time of day must be local. Give the person's zone, such as "
                "`timezone='Europe/Helsinki'`, or `timezone='UTC'` if they are local already.",
            )
        return clock
    table.refuse(
        role,
        offset.isna().to_numpy(),
        "these times have no offset. If they are local, leave `timezone` out; if UTC, add `utc=True`.",
    )
    try:
        zone = zoneinfo.ZoneInfo(timezone)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, TypeError, OSError) as error:
        raise DataError(f"`timezone` must be a name such as 'Europe/Helsinki', not {timezone!r}.") from error
    return moment.dt.tz_localize("UTC").dt.tz_convert(zone).dt.tz_localize(None)


def _with_hours(table: Table, role: str, clock: pd.Series, hours: str) -> pd.Series:
    dates = clock.dt.normalize()
    timed = (clock > dates).to_numpy()
    if (clock - dates).nunique() == 1 and dates.nunique() > 2:  # Some programs stamp every date with noon.
        timed = np.zeros_like(timed)
    if "hour" in table:
        table.refuse(role, timed, "these have a time of day already. Leave `hour` out.")
        codes, cells = factorized(table["hour"])
        seconds = np.array([*map(_seconds_of_day, cells), np.nan])[codes]
        table.refuse("hour", np.isnan(seconds), "not a time of day. Write it like 14 or 14:05.")
        return dates + pd.to_timedelta(seconds, unit="s")
    if table.lacks("hour") and not timed.any() and clock.notna().all():
        spare = {
            name: np.array([_seconds_of_day(c) for c in cells[:200]]) for name, _, cells in table.spare()
        }
        likely = [name for name, seconds in spare.items() if seconds.max(initial=0) > 12 * 3600]
        if likely or hours == "needed":
            table.refuse(
                role,
                ~timed,
                "these dates have no time of day. If another column has it, name that, as in "
                f"`hour={[*likely, 'Hour'][0]!r}`. To read them as they are, say `hour=False`.",
            )
    return clock


def _seconds_of_day(cell: Any) -> float:
    """A time such as 7, "07:30" or "7 pm" as seconds since midnight, or NaN."""
    if not (found := CLOCK.fullmatch(str(cell).strip())):
        return np.nan
    hour, minute, second = (float(part or 0) for part in found.groups()[:3])
    if hour > (12 if found[4] else 24) or minute > 59 or second >= 61:
        return np.nan
    return 3600 * (hour % 12 + 12 * (found[4] in "pP") if found[4] else hour) + 60 * minute + second


def _parse(table: Table, role: str, day_first: bool | None) -> tuple[pd.Series, pd.Series]:
    """The clock as it is written, and its offset from UTC in seconds where that is known."""
    column = table[role].reset_index(drop=True)
    unknown = pd.Series(np.nan, column.index)
    if pd.api.types.is_datetime64_any_dtype(column):
        clock = column.dt.tz_localize(None)
        return clock, unknown if column.dt.tz is None else (
            clock - column.dt.tz_convert(None)
        ).dt.total_seconds()
    if isinstance(plain_value(column.iloc[0]), float):
        numbers = pd.Series(table.numbers(role))
        rounded = (
            column.astype(str).str.contains(r"^\s*\d[.,]\d{1,7}E", case=False).to_numpy(bool, na_value=False)
        )
        table.refuse(role, rounded, "a spreadsheet has rounded these times. Go back to the original file.")
        for span, unit in ((UNIX_SECONDS, "s"), (UNIX_MILLISECONDS, "ms")):
            if span[0] < numbers[0] < span[1]:
                return pd.to_datetime(numbers.where(numbers.between(*span)), unit=unit), unknown.fillna(0)
        if SPREADSHEET_DAYS[0] < numbers[0] < SPREADSHEET_DAYS[1]:
            days = numbers.where(numbers.between(*SPREADSHEET_DAYS))
            return pd.to_datetime(days, unit="D", origin="1899-12-30").dt.round("s"), unknown
    codes, texts = pd.factorize(column.astype(str).fillna("").str.strip())
    text = pd.Series(texts)
    zones = text.str.extract(ZONE)
    text, offsets = zones[0].fillna(text), zones[1].map(_offset_seconds, na_action="ignore").astype(float)
    if (parts := text.str.extract(NUMERIC_DATE).astype(float))[0].notna().any():
        if day_first is None:
            first, second = (parts[0] > 12).any(), (parts[1] > 12).any()
            if first == second:
                ambiguous = (parts[0].notna() & (parts[0] != parts[1])).to_numpy()[codes]
                table.refuse(
                    role, ambiguous, "is the day or the month first? Say `day_first=True` or `False`."
                )
            day_first = bool(first)
        order = (2, 1) if day_first else (1, 2)
        text = text.str.replace(
            NUMERIC_DATE, lambda m: f"{('20' + m[3])[-4:]}-{m[order[0]]}-{m[order[1]]}", regex=True
        )
    text = text.str.replace(
        r"^(\d{4}[-./]\d+[-./]\d+),? (\d\d?)[.:](\d\d)(?:[.:](?=\d\d\b))?", _colons, regex=True
    )
    text = text.str.replace(r"^(\d{4})[./](\d\d?)[./]", r"\1-\2-", regex=True)
    clock = _clock(text.where(text.str.match(r"\d{4}") & (text.str.len() > 7)), "ISO8601")
    # Month names and "2:05 PM". A text with no year, or with a month above 12, is left unread.
    worded = text.str.contains(r"(?i)[a-z]{3}|[ap]m$") & text.str.contains(r"\d{4}|\d-[A-Za-z]{3}-\d\d")
    if (rest := clock.isna() & worded).any():
        clock = clock.where(~rest, _clock(text.where(rest), "mixed"))
    return clock.take(codes).reset_index(drop=True), offsets.take(codes).reset_index(drop=True)


def _colons(found: re.Match[str]) -> str:
    """A time as "14:05", from "14.05" or ", 14:05"."""
    return f"{found[1]} {found[2]}:{found[3]}" + ":" * (not found[0][-1].isdigit())


def _clock(text: pd.Series, form: str) -> pd.Series:
    """Times with no zone. A zone that is still in the text, such as "EST", leaves it unread."""
    text = text.mask(text.str.contains(r":\d\d.*?(?:[-+]\d|\b(?![AaPp][Mm]\b)[A-Za-z])", na=False))
    clock = pd.to_datetime(text, format=form, errors="coerce", utc=True).dt.tz_localize(None)
    return clock.where(clock.dt.year.between(1970, 2200)).dt.as_unit("us")


def _offset_seconds(zone: str) -> float:
    found = re.search(r"([-+])(\d\d?):?(\d\d)?$", zone)
    return int(found[1] + "1") * (3600 * int(found[2]) + 60 * int(found[3] or 0)) if found else 0
