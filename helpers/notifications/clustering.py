"""Clustering each app's titles into named types, and typing new titles."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Self

import numpy as np
import pandas as pd

from ..errors import check_number, check_share
from .coding import Coded
from .log import answered, incoming, one_person
from .neighbours import Nearest, clusters, finder
from .rules.columns import Column
from .titles import WORDLESS, Terms


@dataclass
class Type:
    """A kind of notification. `cores` are its typical titles, as terms; `keywords` are stemmed."""

    name: str
    app: str
    keywords: list[str]
    cores: list[Terms]


@dataclass(eq=False)
class TitleTypes:
    """Learns one person's notification types: steps 1 and 2 of PrefMiner.

    Reminder apps are left out, titles are cleaned, and rare terms are dropped. Each app's
    term-frequency vectors are then clustered by DBSCAN, with cosine distance. A title with no
    words is typed by its app. One that fits no type gets None, and so matches no rule.

    Parameters
    ----------
    language
        The language of the stemmer and the stop words.
    n_days
        A term, and a cluster, must turn up once in this many days on average.
    radius
        The largest cosine distance between two titles that are neighbours.

    Attributes
    ----------
    types, reminders, terms
        After `fit`: the types, the reminder apps, and the terms that were kept.

    Examples
    --------
    >>> titles = ["Sale: 20% off", "Big sale!", "Parcel shipped", "Your parcel has shipped"]
    >>> log = pd.DataFrame({"time": "2025-03-03", "app": "Shop", "title": titles, "response": "accept"})
    >>> TitleTypes().fit(log).assign(log).unique().tolist()
    ['Shop: sale, big', 'Shop: parcel, shipped']
    """

    language: str = "english"
    n_days: float = 2
    radius: float = 0.45
    types: list[Type] = field(default_factory=list, repr=False)
    reminders: list[str] = field(default_factory=list, repr=False)
    terms: list[str] = field(default_factory=list, repr=False)

    def fit(self, log: pd.DataFrame) -> Self:
        """Learn the types of one person's log."""
        new = learnt(Coded(one_person(answered(log))), self.language, self.n_days, self.radius)
        self.types, self.reminders, self.terms, self._known = new.types, new.reminders, new.terms, new._known
        return self

    def assign(self, log: pd.DataFrame) -> pd.Series:
        """Each notification's type: that of the nearest core title of its app, within the radius."""
        log = incoming(log)
        return pd.Series(typed(Coded(log), self).cells, log.index, name="type", dtype=object)

    def nearest(self, app: str, terms: Terms) -> str | None:
        """The type of a title that has only kept terms. In a tie, it is the earliest type.

        :meta private:
        """
        if (app := app.casefold()) not in self._known:
            return None
        cores, types = self._known[app]
        if terms not in types:
            types[terms] = min(map(types.__getitem__, cores[terms]), default=(0, None))
        return types[terms][1]

    @cached_property
    def _known(self) -> dict[str, tuple[Nearest, dict[Terms, tuple[int, str | None]]]]:
        """For each app, its cores; and the place and name of the type of each title met so far."""
        by_app = defaultdict[str, dict[Terms, tuple[int, str | None]]](dict)
        for place, kind in enumerate(self.types):
            for core in kind.cores:
                by_app[kind.app.casefold()].setdefault(core or WORDLESS, (place, kind.name))
        return {app: (finder(frozenset(types), self.radius), types) for app, types in by_app.items()}


def typed(log: Coded, types: TitleTypes) -> Column:
    """`assign`, for a log that has been checked."""
    titles, readings, _ = log.once(Coded.titles, types.language)
    if types not in titles.typed:
        codes, distinct = titles.reduced(frozenset(types.terms))
        names = list(dict.fromkeys(kind.name for kind in types.types))
        places = dict[str | None, int](zip(names, count()))
        found = np.array([places.get(types.nearest(app, terms), -1) for app, terms in distinct], int)
        titles.typed[types] = Column.of(found[codes], names)
    return titles.typed[types][readings]


def learnt(log: Coded, language: str, n_days: float, radius: float) -> TitleTypes:
    """`fit`, for a log that has been checked."""
    check_share("radius", radius)
    check_number("n_days", n_days, "a positive number", lambda days: days > 0)
    reminders, least = log.reminders(), int(log.day.max(initial=0)) / n_days
    titles, readings, names = log.once(Coded.titles, language)
    mined = ~log.from_apps(reminders)
    spelt = titles.common(log.rows[mined], least)
    codes, distinct = titles.reduced(kept := frozenset(term for _, term in spelt) - names)
    by_app = defaultdict[str, dict[Terms, int]](dict)
    for code, n in Counter(codes[readings[mined]].tolist()).items():
        app, terms = distinct[code]
        by_app[app][terms] = n
    types = [Type(app or "Notifications", app, [], [()]) for app in by_app if WORDLESS in by_app[app]]
    taken = Counter(kind.name for kind in types)
    for app, counts in by_app.items():
        counts.pop(WORDLESS, None)
        counts.pop((), None)
        for cores in clusters(counts, radius, max(2, least)):
            keywords = _keywords(cores, counts)
            name = f"{app}: " * bool(app) + ", ".join([spelt[app, term] for term in keywords])
            taken[name] += 1
            name += f" #{taken[name]}" * (taken[name] > 1)
            types.append(Type(name, app, keywords, cores))
    return TitleTypes(language, n_days, radius, types, reminders, sorted(kept))


def _keywords(cores: list[Terms], counts: dict[Terms, int]) -> list[str]:
    """A cluster's three commonest terms, less any that is far rarer than the first."""
    uses = defaultdict[str, int](int)
    for terms in cores:
        for term in set(terms):
            uses[term] += counts[terms]
    ranked = sorted(sorted(uses), key=uses.__getitem__, reverse=True)
    return [term for term in ranked[:3] if uses[term] >= uses[ranked[0]] / 3]
