"""Reading and checking notification logs."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..arrays import Array, as_list
from ..errors import DataError, listing
from ..tables.cells import plain_name, plain_value
from ..tables.columns import Table
from ..tables.doubts import ask_if_split, reread, settled
from ..tables.files import Reading
from ..tables.sources import Column, Rows, Sources, chosen_rows, if_given, read_columns, refuse_repeats
from ..tables.times import local_times

TIMES_OF_DAY = np.array(["night", "morning", "afternoon", "evening"])
# A column of words can be context as well as an app or a sender. Where its values do not tell, its name may.
USUAL_NAMES = {
    "app": "package(name)?|app(name|id)|application(name)?",
    "title": "text|message|body|headline|notification(title|text)?",
    "sender": "from|contact|author|sendername",
}
PACKAGE = re.compile(r"[a-z]+(\.[a-zA-Z]\w*)+")
TEXTS = ("app", "title", "sender")


def read_log(
    source: Sources,
    *,
    user: Column = None,
    time: str | None = None,
    hour: Column = None,
    app: Column = None,
    title: Column = None,
    sender: Column = None,
    response: Column = None,
    accept: Sequence[Any] = ("accept",),
    dismiss: Sequence[Any] = ("dismiss",),
    ignore: Sequence[Any] = (),
    timezone: str | None = None,
    utc_offset: str | None = None,
    utc: bool = False,
    day_first: bool | None = None,
    only: Rows = None,
    skip: Rows = None,
    **how: Unpack[Reading],
) -> pd.DataFrame:
    """Read one person's notifications, or many people's.

    Parameters
    ----------
    source
        A CSV, TSV, xlsx or JSON file, or a DataFrame. Or a file for each person: a folder, a list or a
        pattern such as ``"data/*.csv"``. With no `user`, each file's name is the person.
    only, skip
        The rows to keep and to leave out, such as ``skip={"phase": "practice"}``.
    user, time, app, title, sender, response
        Your columns' names, where they differ. Only the time must be there, and to learn from, the response.
        False says that there is no such column.
    hour
        The column of times of day, if `time` holds only dates.
    accept, dismiss, ignore
        Your words for each response, and those whose rows to leave out (``""`` for empty).
        Any other word is refused.
    timezone, utc_offset, utc
        For UTC or Unix times: the person's zone, or a column of offsets in seconds. A time with
        no offset is taken as local, unless `utc` is true or `utc_offset` is given.
    day_first
        Settles dates such as 01/02/2025.
    **how
        `header` lists the columns' names for files that have no header row. `encoding` is that of a text
        file, and `sheet` picks one of an xlsx file. `aliases` maps spellings of people and apps to names.

    Returns
    -------
    DataFrame
        `user`, local `time`, `app`, `title`, `sender`, `response` and `time_of_day` (night from 0:00,
        morning from 6:00, afternoon from 12:00, evening from 18:00), then your other columns, which can
        all be context. Rows are in order of time for each person. ``attrs["ignored"]`` counts those left out.

    Examples
    --------
    >>> raw = pd.DataFrame({"time": ["2025-03-03 09:15"], "did": ["Swiped"], "place": ["work"]})
    >>> read_log(raw, response="did", dismiss=["swiped"])[["response", "time_of_day", "place"]]
      response time_of_day place
    0  dismiss     morning  work
    """
    given = {"user": user, "time": time, "app": app, "title": title, "sender": sender, "response": response}
    given |= if_given(utc_offset=utc_offset, hour=hour)
    table = chosen_rows(read_columns(source, given, ("time",), how), only, skip)
    refuse_repeats(table, ("user", "time", "hour", *TEXTS), "take out the rows that they share.")
    _ask_if_unnamed(table)
    kind = responses(table, accept, dismiss, ignore) if "response" in table else table.labels("response")[0]
    if (kind < 0).all():
        raise DataError(f"{table.name}: every response is one to `ignore`.")
    table = table.rows(kind >= 0)
    times = local_times(table, "time", timezone, day_first, utc, hours="wanted")
    log = arrivals(table, times)
    if table.lacks("user"):
        ask_if_split(table, "user", pd.factorize(log["app"])[0], times.astype("int64").to_numpy())
    if "response" in table:
        log.insert(5, "response", np.array(["accept", "dismiss"])[kind[kind >= 0]])
    log = log.iloc[np.lexsort((log["time"], pd.factorize(log["user"])[0]))].reset_index(drop=True)
    log.attrs = {"ignored": int((kind < 0).sum())}
    return settled(log)


def _ask_if_unnamed(table: Table) -> None:
    """Ask about a spare column that seems to hold the apps, the titles or the senders."""
    for name, codes, cells in table.spare() if any(map(table.lacks, TEXTS)) else ():
        texts = [str(cell) for cell in cells[:500]]
        looks = {
            "app": 2 * sum(bool(PACKAGE.fullmatch(text)) for text in texts) > len(texts),
            "title": len(texts) > 9 and np.median([len(text.split()) for text in texts]) >= 3,
        }
        for role in filter(table.lacks, TEXTS):
            named = re.fullmatch(USUAL_NAMES[role], plain_name(name)) and len(cells) < len(codes)
            if len(cells) > 1 and (looks.get(role) or named):
                raise table.doubt(f"it has a column {name!r}, which seems to be the {role}", role, name)


def responses(table: Table, accept: Any = "accept", dismiss: Any = "dismiss", ignore: Any = ()) -> Array:
    """For each row: 0 for accept, 1 for dismiss, and -1 for one to leave out."""
    meaning: dict[Any, int] = {}
    for kind, words in ((0, accept), (1, dismiss), (-1, ignore)):
        for word in as_list(words):
            if meaning.setdefault(plain_value(word), kind) != kind:
                raise DataError(f"{word!r} is in more than one of `accept`, `dismiss` and `ignore`.")
    problem = "tell `read_log` what these mean, with `accept=`, `dismiss=` or `ignore=`."
    return table.coded("response", meaning, problem)


def arrivals(table: Table, time: pd.Series | None) -> pd.DataFrame:
    """What is known of each notification when it arrives, in the table's order."""
    columns: dict[str, Any] = {"user": table.named("user"), "time": pd.NaT if time is None else time.array}
    for role in TEXTS:
        columns[role] = _text(table[role]) if role in table else ""
    if "app" in table and (named := columns["app"] != "").any():
        columns["app"][named] = table.rows(named).named("app").astype(str)
    others = table.others([*columns, "response"])
    if time is not None and "time_of_day" not in others:
        dates_only = len(time) > 1 and (time == time.dt.normalize()).all()
        columns["time_of_day"] = None if dates_only else TIMES_OF_DAY[time.dt.hour.to_numpy() // 6]
    return pd.concat([pd.DataFrame(columns), others], axis=1)


def _text(cells: pd.Series) -> Array:
    text = cells.astype(object).fillna("").astype(str).str.strip()
    return text.mask(text == "null", "").to_numpy(object, copy=True)


def answered(log: pd.DataFrame) -> pd.DataFrame:
    """A checked log that has responses."""
    texts = {role: role in getattr(log, "columns", ()) and role for role in ("user", *TEXTS)}
    return reread(partial(read_log, response="response"), log, hour=False, aliases={}, **texts)


def incoming(log: pd.DataFrame) -> pd.DataFrame:
    """One person's notifications to decide on, with their own index. They need no response."""
    if not isinstance(log, pd.DataFrame):
        raise DataError("Give a DataFrame of notifications. Read a file with `read_log` first.")
    table = read_columns(log, dict.fromkeys(["user", "time", "response", *TEXTS]), (), {"aliases": {}})
    if not log.attrs.get("settled"):
        _ask_if_unnamed(table)
    found = arrivals(table, local_times(table, "time") if "time" in table else None)
    return one_person(found.set_axis(table.frame.index))


def one_person(log: pd.DataFrame) -> pd.DataFrame:
    """The log, if it is one person's."""
    if len(users := log["user"].unique()) > 1:
        advice = "Use `log.groupby('user')`."
        raise DataError(f"Rules are for one person, and this log has {listing(users, 3)}. {advice}")
    return log
