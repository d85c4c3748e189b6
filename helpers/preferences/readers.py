"""Reading liked pages, category maps, watch data and ratings.

Each reader takes its `source`, `header`, `encoding`, `sheet` and `aliases` as `read_gaze` does, and your
columns' names by keyword. False says that there is no such column.
"""

from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..errors import DataError, check_one_of
from ..tables.cells import blank
from ..tables.columns import Table
from ..tables.doubts import reread, settled, without_codes
from ..tables.files import Reading
from ..tables.names import folded
from ..tables.sources import Column, Rows, Sources, chosen_rows, if_given, read_columns
from ..tables.times import local_times

HOURS = {"hours": 1, "minutes": 1 / 60, "seconds": 1 / 3600}
KILOMETRES = {"km": 1, "m": 1e-3, "miles": 1.609344}
MEASURES = ("sleep", "deep_sleep", "distance")


def read_likes(
    source: Sources, *, user: str | None = None, page: str | None = None, **how: Unpack[Reading]
) -> pd.DataFrame:
    """Read liked pages as `user` and `page`. A page that someone likes twice counts once.

    >>> read_likes(pd.DataFrame({"who": ["a", "a"], "page": ["Jazz Club", "jazz club"]}), user="who")
      user       page
    0    a  Jazz Club
    """
    table = read_columns(source, {"user": user, "page": page}, ("user", "page"), how)
    likes = pd.DataFrame({role: table.named(role) for role in ("user", "page")})
    return settled(likes.drop_duplicates(ignore_index=True))


def read_categories(
    source: Sources, *, name: str | None = None, category: str | None = None, **how: Unpack[Reading]
) -> pd.Series:
    """Read a map from each `name` to its `category`. A name with an empty category is left out.

    >>> read_categories(pd.DataFrame({"page": ["Jazz Club"], "category": ["music"]}), name="page").to_dict()
    {'Jazz Club': 'music'}
    """
    given = {"name": name, "category": category}
    table = read_columns(source, given, given, how)
    table = table.rows(~blank(table["category"]))
    names, categories = table.named("name"), table.named("category", few=True)
    pairs = pd.DataFrame({"name": folded(names), "category": categories})
    table.refuse("name", pairs.duplicated("name") & ~pairs.duplicated(), "it has two categories.")
    return settled(pd.Series(categories, names, name="category")[~pairs.duplicated().to_numpy()])


def read_daily(
    source: Sources,
    *,
    user: str | None = None,
    date: str | None = None,
    sleep: Column = None,
    deep_sleep: Column = None,
    distance: Column = None,
    sleep_unit: str = "hours",
    distance_unit: str = "km",
    missing: Any = None,
    timezone: str | None = None,
    utc: bool = False,
    day_first: bool | None = None,
    **how: Unpack[Reading],
) -> pd.DataFrame:
    """Read a watch's days as `user`, `date`, and any of `sleep`, `deep_sleep` (hours) and `distance` (km).

    A sleep or distance of 0 means that the watch was not worn, and becomes NaN. Copied rows count once.
    `sleep_unit` is "hours", "minutes" or "seconds", and `distance_unit` is "km", "m" or "miles".
    UTC and Unix times need a `timezone`; `utc` says that times with no offset are UTC; and
    `day_first` settles dates such as 01/02/2025. `missing` is as in `read_ratings`.

    >>> raw = pd.DataFrame({"user": "a", "date": ["2025-03-01", "2025-03-02"], "asleep": [450, 0]})
    >>> read_daily(raw, sleep="asleep", sleep_unit="minutes")["sleep"].tolist()
    [7.5, nan]
    """
    check_one_of("sleep_unit", sleep_unit, HOURS)
    check_one_of("distance_unit", distance_unit, KILOMETRES)
    given = {"user": user, "date": date, "sleep": sleep, "deep_sleep": deep_sleep, "distance": distance}
    table = read_columns(source, given, ("user", "date"), how)
    if not any(role in table for role in MEASURES):
        raise DataError(f"{table.name} needs a column of `sleep=`, `deep_sleep=` or `distance=`.")
    dates = local_times(table, "date", timezone, day_first, utc).dt.normalize()
    days = pd.DataFrame({"user": table.named("user"), "date": dates})
    for role in filter(table.__contains__, MEASURES):
        factor, most = (KILOMETRES[distance_unit], 300) if role == "distance" else (HOURS[sleep_unit], 24)
        values = without_codes(table, role, missing) * factor
        tiny = np.any(values > 0) and np.nanmax(values) < (0.5 if role == "sleep" else 0.05)
        unit = "`distance_unit`" if role == "distance" else "`sleep_unit`"
        problem = f"no day is like this. Check {unit}, or give a mark of no data as `missing=`."
        table.refuse(role, (values < 0) | (values > most) | tiny, problem)
        days[role] = values if role == "deep_sleep" else np.where(values == 0, np.nan, values)
    if "sleep" in days and "deep_sleep" in days:
        table.refuse("deep_sleep", days["deep_sleep"] > days["sleep"], "more than all the sleep.")
        days["deep_sleep"] = days["deep_sleep"].where(days["sleep"].notna() | (days["deep_sleep"] > 0))
    return _once(table, days, ["user", "date"], "a person has two different rows for this day. Keep one.")


def read_hourly(
    source: Sources,
    *,
    user: str | None = None,
    time: str | None = None,
    hour: Column = None,
    steps: Column = None,
    asleep: Column = None,
    missing: Any = None,
    timezone: str | None = None,
    utc: bool = False,
    day_first: bool | None = None,
    **how: Unpack[Reading],
) -> pd.DataFrame:
    """Read a watch's hours as `user`, local `time`, and `steps`, minutes `asleep` or both.

    If `time` holds only dates, name the column of hours with `hour`. The other options are those of
    `read_daily`.

    >>> raw = pd.DataFrame({"user": "a", "time": ["2025-07-01T06:00Z"], "steps": [900]})
    >>> read_hourly(raw, timezone="Europe/Helsinki")["time"].dt.hour.tolist()
    [9]
    """
    given = {"user": user, "time": time, "steps": steps, "asleep": asleep}
    table = read_columns(source, given | if_given(hour=hour), ("user", "time"), how)
    if "steps" not in table and "asleep" not in table:
        raise DataError(f"{table.name} needs a column of `steps=` or of minutes `asleep=`.")
    times = local_times(table, "time", timezone, day_first, utc, hours="needed")
    hours = pd.DataFrame({"user": table.named("user"), "time": times})
    for role, most in (("steps", 30_000), ("asleep", 60)):
        if role in table:
            hours[role] = values = without_codes(table, role, missing)
            problem = f"an hour holds from 0 to {most:,}. Give a mark of no data as `missing=`."
            table.refuse(role, (values < 0) | (values > most), problem)
    again = hours.duplicated(["user", "time"]) & ~hours.duplicated()
    if again.sum() <= 0.01 * len(again) + 1:  # An early hour may come twice when the clocks go back.
        again &= times.dt.hour >= 4
    table.refuse("time", again, "a person has different rows for this time. Keep one, or add them up.")
    return settled(hours.drop_duplicates(ignore_index=True))


def read_ratings(
    source: Sources,
    *,
    user: str | None = None,
    item: str | None = None,
    rating: str | None = None,
    device: Column = None,
    missing: Any = None,
    only: Rows = None,
    skip: Rows = None,
    **how: Unpack[Reading],
) -> pd.DataFrame:
    """Read ratings as `user`, `item`, `device` if there is one, and `rating`. Empty ratings are left out.

    So are those that equal `missing`, a mark or a list of marks. A value that stands apart from the
    scale, such as 9 among 1 to 5, is asked about, unless `missing` is ``[]``.

    >>> read_ratings(pd.DataFrame({"user": [1, 2], "film": "007", "rating": ["4,5", ""]}), item="film")
       user item  rating
    0     1  007     4.5
    """
    given = {"user": user, "item": item, "device": device, "rating": rating}
    table = chosen_rows(read_columns(source, given, ("user", "item", "rating"), how), only, skip)
    keys = [role for role in ("user", "item", "device") if role in table]
    ratings = pd.DataFrame({role: table.named(role, few=role == "device") for role in keys})
    ratings["rating"] = without_codes(table, "rating", missing, scale=True)
    rated = ratings["rating"].notna().to_numpy()
    if not rated.any():
        raise DataError(f"{table.name}, column {table.columns['rating']!r}: every rating is empty.")
    problem = "a person gave this item two different ratings. Keep one, or tell them apart with `device=`."
    return _once(table.rows(rated), ratings[rated], keys, problem)


def checked_ratings(ratings: pd.DataFrame) -> pd.DataFrame:
    """Tidy ratings, checked."""
    return reread(read_ratings, ratings, missing=[], aliases={})


def _once(table: Table, rows: pd.DataFrame, keys: list[str], problem: str) -> pd.DataFrame:
    """The rows without exact copies. Rows that share their `keys` and disagree are refused."""
    if (again := rows.duplicated(keys)).any():
        table.refuse(keys[1], again & ~rows.duplicated(), problem)
    return settled(rows[~again].reset_index(drop=True))
