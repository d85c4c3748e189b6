"""Which titles are near one another, by the cosine between their term frequencies.

Each night's refit asks much the same as the last, so answers are remembered.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import filterfalse

import numpy as np

from ..arrays import Array
from .titles import Terms

MOST_CLUSTERED = 1000  # An app's commonest titles are clustered, and the rest are typed like new ones.
ROUNDING = 1e-9


@lru_cache(maxsize=10_000)
def _length(terms: Terms) -> float:
    return float(sum(map(terms.count, terms)) ** 0.5)


@lru_cache(maxsize=512)
def finder(cores: frozenset[Terms], radius: float) -> Callable[[Terms], list[Terms]]:
    """A function that gives a title's nearest core within the radius, or several in a tie."""
    titles, places = list(cores), defaultdict(list)
    for place, terms in enumerate(titles):
        for term in terms:
            places[term].append(place)
    holding, lengths = (
        {term: np.array(own) for term, own in places.items()},
        np.array([*map(_length, titles)]),
    )

    @lru_cache(maxsize=1000)
    def nearest(terms: Terms) -> list[Terms]:
        if not (shared := [holding[term] for term in terms if term in holding]):
            return []
        cosines = np.bincount(np.concatenate(shared), minlength=len(titles)) / (lengths * _length(terms))
        return [titles[n] for n in (cosines >= max(1 - radius, cosines.max()) - ROUNDING).nonzero()[0]]

    return nearest


@lru_cache(maxsize=256)
def _near(titles: tuple[Terms, ...], radius: float) -> Array:
    """Titles x titles: whether they are within the radius."""
    columns: dict[str, int] = {}
    cells = [
        columns.setdefault(term, len(columns)) * len(titles) + n
        for n, terms in enumerate(titles)
        for term in terms
    ]
    vectors = np.bincount(cells, minlength=len(columns) * len(titles)).reshape(len(columns), -1) / [
        *map(_length, titles)
    ]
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
