"""Clustering each app's titles into named types, and typing new titles."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from ..errors import check_number, check_share
from .log import answered, days_in, incoming, one_person
from .titles import cleaned, never_accepted

MOST_CLUSTERED = 1000  # An app's commonest titles are clustered, and the rest are typed like new ones.
Title = tuple[str, tuple[str, ...]]  # An app, and sorted terms.


@dataclass
class Type:
    """A kind of notification. `cores` are its typical titles, as terms; `keywords` are stemmed."""

    name: str
    app: str
    keywords: list[str]
    cores: list[list[str]]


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
        return self.learn(one_person(answered(log)))

    def assign(self, log: pd.DataFrame) -> pd.Series:
        """Each notification's type: that of the nearest core title of its app, within the radius."""
        return self.typed(incoming(log))

    def learn(self, log: pd.DataFrame) -> Self:
        """`fit`, for a log that has been checked.

        :meta private:
        """
        check_share("radius", self.radius)
        check_number("n_days", self.n_days, "a positive number", lambda days: days > 0)
        self.reminders, least = never_accepted(log), days_in(log["time"]) / self.n_days
        rows, titles = cleaned(log, self.language)
        counted = [
            (app, pairs, n)
            for (app, pairs), n in zip(titles, np.bincount(rows).tolist(), strict=True)
            if app not in self.reminders
        ]
        frequency: Counter[str] = Counter()
        spellings: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for app, pairs, n in counted:
            for term, word in dict(pairs).items():
                frequency[term] += n
                spellings[app, term][word] += n
        self.terms = sorted(term for term, n in frequency.items() if n >= least)
        kept, by_app = set(self.terms), defaultdict[str, Counter[tuple[str, ...]]](Counter)
        for app, pairs, n in counted:
            terms = tuple(sorted(term for term, _ in pairs if term in kept))
            if terms or not pairs:
                by_app[app][terms] += n
        self.types = [Type(app or "Notifications", app, [], [[]]) for app in by_app if by_app[app].pop((), 0)]
        common = {(app, terms): n for app in by_app for terms, n in by_app[app].most_common(MOST_CLUSTERED)}
        for cores in _clusters(common, self.radius, max(2, least)):
            self.types.append(self._named(cores, spellings))
        return self

    def _named(self, cores: dict[Title, int], spellings: dict[tuple[str, str], Counter[str]]) -> Type:
        app, counts = next(iter(cores))[0], Counter[str]()
        for (_, terms), n in cores.items():
            counts.update(dict.fromkeys(terms, n))
        ranked = sorted(counts, key=lambda term: (-counts[term], term))
        keywords = [term for term in ranked[:3] if counts[term] >= counts[ranked[0]] / 3]
        words = ", ".join(spellings[app, term].most_common(1)[0][0] for term in keywords)
        name = f"{app}: {words}" if app else words
        twins = sum(other.name.rpartition(" #")[0] == name or other.name == name for other in self.types)
        return Type(
            f"{name} #{twins + 1}" if twins else name, app, keywords, [list(terms) for _, terms in cores]
        )

    def typed(self, log: pd.DataFrame) -> pd.Series:
        """`assign`, for a log that has been checked.

        :meta private:
        """
        rows, titles = cleaned(log, self.language)
        names = self.nearest([(app, [term for term, _ in pairs]) for app, pairs in titles])
        return pd.Series(names[rows], log.index, name="type", dtype=object)

    def nearest(self, titles: Sequence[tuple[str, Sequence[str]]]) -> NDArray[Any]:
        """The type, or None, of each app and terms.

        :meta private:
        """
        kept, places = set(self.terms), dict[Title, int]()
        # A title with no words has the one term "", so that it meets the type of its app alone.
        keys = [
            (app.casefold(), tuple(sorted(t for t in terms if t in kept)) if terms else ("",))
            for app, terms in titles
        ]
        place = np.array([places.setdefault(key, len(places)) for key in keys], int)
        cores = [(one.app.casefold(), tuple(core or [""])) for one in self.types for core in one.cores]
        names = np.array([one.name for one in self.types for _ in one.cores] + [None], object)
        vectors, nearest = _vectors([*cores, *places]), np.full(len(places), -1)
        for start in range(0, len(places) * bool(cores), 1000):
            cosine = (
                vectors[len(cores) + start : len(cores) + start + 1000] @ vectors[: len(cores)].T
            ).tocoo()
            near = np.flatnonzero(cosine.data >= 1 - self.radius - 1e-9)
            near = near[np.lexsort((cosine.col[near], -cosine.data[near].round(9)))]
            which, first = np.unique(cosine.row[near], return_index=True)
            nearest[start + which] = cosine.col[near[first]]
        return names[nearest[place]]


def _vectors(titles: list[Title]) -> Any:
    """Term frequencies of length 1. Each app has columns of its own, so apps never meet."""
    columns: dict[tuple[str, str], int] = {}
    cells = [columns.setdefault((app, term), len(columns)) for app, terms in titles for term in terms]
    rows = np.repeat(np.arange(len(titles)), [len(terms) for _, terms in titles])
    vectors = sparse.csr_array((np.ones(len(cells)), (rows, cells)), (len(titles), max(1, len(columns))))
    rows = np.repeat(np.arange(len(titles)), np.diff(vectors.indptr))
    vectors.data /= np.sqrt(np.bincount(rows, vectors.data**2))[rows]
    return vectors


def _clusters(counts: dict[Title, int], radius: float, least: float) -> list[dict[Title, int]]:
    """DBSCAN's core titles, by cluster. One pass serves all apps, where a call for each would be slow."""
    if not (titles := list(counts)):
        return []
    from sklearn.cluster import DBSCAN
    from sklearn.neighbors import sort_graph_by_row_values

    # Only pairs that share a term are stored: `metric="cosine"` would measure every pair, across apps too.
    vectors = _vectors(titles)
    distances = vectors @ vectors.T
    distances.data = (1 - distances.data).clip(0)
    scan = DBSCAN(radius + 1e-9, min_samples=math.ceil(least), metric="precomputed")
    scan.fit(
        sort_graph_by_row_values(distances, warn_when_not_sorted=False), sample_weight=list(counts.values())
    )
    found = defaultdict[int, dict[Title, int]](dict)
    for core in scan.core_sample_indices_:
        found[scan.labels_[core]][titles[core]] = counts[titles[core]]
    return list(found.values())
