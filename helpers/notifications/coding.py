"""A checked log as integer codes, so that a night's refit picks rows and repeats no work on text."""

from collections.abc import Callable
from copy import copy
from functools import cache, lru_cache, partial
from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import DataError
from ..tables.columns import Table
from .log import answered, incoming, one_person
from .rules.columns import Column, coded
from .titles import Titles, names


class Coded:
    """One person's log. `log[rows]` is a part of it, and all its parts share what has been coded."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame, self.rows = frame, np.arange(len(frame))
        self._dates = pd.factorize(frame["time"].to_numpy().astype("datetime64[D]").view("i8"))[0]
        self.app, self.apps = pd.factorize(frame["app"].to_numpy(object))
        self._senders, self._column = frame["sender"].to_numpy(object), cache(partial(_column, frame))
        self._titles = lru_cache(maxsize=4)(partial(Titles, frame))
        self._done: dict[Any, Any] = {}

    def __getitem__(self, which: Array) -> Self:
        part = copy(self)
        part.rows, part.app, part._done = self.rows[which], self.app[which], {}
        return part

    def once(self, work: Callable[..., Any], *arguments: Any) -> Any:
        """`work(self, *arguments)`, which is remembered for as long as this part lasts."""
        if (key := (work, arguments)) not in self._done:
            self._done[key] = work(self, *arguments)
        return self._done[key]

    def column(self, name: str) -> Column:
        """A column as rules see it, where "Home" and "home" are one."""
        return self._column(name)[self.rows]

    @property
    def dismissed(self) -> Array:
        """Whether each was dismissed."""
        return self.column("response").has("dismiss")

    @property
    def day(self) -> Array:
        """Each one's day, counted from 1 over the dates that these rows have. They are in order of time."""
        dates = self._dates[self.rows]
        return np.minimum(np.bincount(dates), 1).cumsum()[dates]

    def from_apps(self, apps: list[str]) -> Array:
        """Whether each came from one of these apps."""
        return np.array([app in apps for app in self.apps], bool)[self.app]

    def reminders(self) -> list[str]:
        """The apps of which nothing was accepted."""
        came, accepted = np.bincount(self.app), np.bincount(self.app, ~self.dismissed)
        return sorted(self.apps[np.flatnonzero((came > 0) & (accepted == 0))])

    def titles(self, language: str) -> tuple[Titles, Array, frozenset[str]]:
        """The whole log's titles, each row's reading among them, and the names of these rows' senders."""
        named, inside = names(set(self._senders[self.rows].tolist()), language)
        titles = self._titles(language, inside)
        return titles, titles.readings(self.rows, named), named

    def terms(self, language: str) -> list[list[str]]:
        """Each one's cleaned title."""
        titles, _, named = self.titles(language)
        distinct = [[term for term in terms if term not in named] for terms in titles.terms]
        return [distinct[code] for code in titles.codes[self.rows].tolist()]


def _column(log: pd.DataFrame, name: str) -> Column:
    try:
        return coded(Table("The table", log, {}).with_role(name, name)[name])
    except DataError as error:
        raise DataError(str(error).replace(f"the reader with `{name}=`", "`context`")) from None


def reminder_apps(log: pd.DataFrame) -> list[str]:
    """The apps none of whose notifications one person ever accepted. They are never filtered.

    >>> log = pd.DataFrame({"time": "2025-03-03", "app": ["Alarm", "Chat"]})
    >>> log["response"] = ["dismiss", "accept"]
    >>> reminder_apps(log)
    ['Alarm']
    """
    return Coded(one_person(answered(log))).reminders()


def clean_titles(log: pd.DataFrame, language: str = "english") -> pd.Series:
    """Each title's terms: lower case and stemmed, without punctuation, numbers, stop words or names.

    >>> log = pd.DataFrame({"app": ["Snap"], "title": "Ann liked 3 of your Snap photos!", "sender": "Ann"})
    >>> clean_titles(log).tolist()
    ['like photo']
    """
    log = incoming(log)
    return pd.Series(list(map(" ".join, Coded(log).terms(language))), log.index, name="terms")
