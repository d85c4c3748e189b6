"""Which titles are near one another, by the cosine between their term frequencies.

Each night's refit asks much the same as the last, so answers are remembered.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, filterfalse

import numpy as np

from ..arrays import Array
from .titles import Terms

MOST_CLUSTERED = 1000  # An app's commonest titles are clustered, and the rest are typed like new ones.
ROUNDING = 1e-9


@lru_cache(maxsize=10_000)
def _length(terms: Terms) -> float:
    return float(sum(map(terms.count, terms)) ** 0.5)


@lru_cache(maxsize=512)
def finder(cores: frozenset[Terms], radius: float) -> "Nearest":
    """What is known so far of the titles near these cores."""
    return Nearest(list(cores), radius)


class Nearest(dict[Terms, list[Terms]]):
    """Each title's nearest core within the radius, or several in a tie. It is found when first looked up."""

    def __init__(self, cores: list[Terms], radius: float) -> None:
        holding = defaultdict(list)
        for place, terms in enumerate(cores):
            for term in terms:
                holding[term].append(place)
        self.holding = {term: np.array(places) for term, places in holding.items()}
        self.cores, self.lengths, self.radius = cores, np.array([*map(_length, cores)]), radius

    def __missing__(self, terms: Terms) -> list[Terms]:
        if not (shared := [self.holding[term] for term in terms if term in self.holding]):
            return []
        cosines = np.bincount(np.concatenate(shared), None, len(self.cores)) / (self.lengths * _length(terms))
        bar = max(1 - self.radius, cosines[cosines.argmax()]) - ROUNDING
        return self.setdefault(terms, [self.cores[n] for n in (cosines >= bar).nonzero()[0].tolist()])


@lru_cache(maxsize=256)
def _near(titles: tuple[Terms, ...], radius: float) -> Array:
    """Titles x titles: whether they are within the radius."""
    rows, size = {term: row for row, term in enumerate(set(chain(*titles)))}, len(titles)
    cells = [rows[term] * size + place for place, terms in enumerate(titles) for term in terms]
    vectors = np.bincount(cells, None, len(rows) * size).reshape(-1, size) / [*map(_length, titles)]
    return vectors.T @ vectors >= 1 - radius - ROUNDING


def clusters(counts: dict[Terms, int], radius: float, least: float) -> Iterator[list[Terms]]:
    """DBSCAN's core titles, by cluster. scikit-learn's takes longer to start than a small app's needs."""
    if not (common := sorted(counts, key=counts.__getitem__, reverse=True)[:MOST_CLUSTERED]):
        return
    near = _near(titles := tuple(sorted(common)), radius)
    dense = near.dot([*map(counts.__getitem__, titles)]).tolist()
    place = {terms: n for n, terms in enumerate(titles) if dense[n] >= least}
    waiting = [place[terms] for terms in common if terms in place]
    while waiting:
        before, reached, waiting = waiting, waiting[:1], waiting[1:]
        for core in reached:
            beside = near[core].tolist().__getitem__
            reached += filter(beside, waiting)
            waiting = list(filterfalse(beside, waiting))
        yield [titles[n] for n in filter(set(reached).__contains__, before)]
