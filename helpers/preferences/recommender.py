"""One neighbourhood recommender, for fused profiles and for ratings."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from ..arrays import spans
from ..errors import DataError, check_count, listing
from ..tables.files import read_table
from ..tables.names import Aliases, respelt
from .baseline import leans
from .pearson import CELLS, Correlator, check_settings, shrunk
from .profiles import checked_profiles, on_device
from .readers import checked_ratings

Array = NDArray[Any]
VOTES = 200_000  # Neighbours' ratings weighed together.


@dataclass(eq=False)
class Recommender:
    """Predicts a rating as a baseline, plus how similar people's ratings differed from theirs.

    The baseline is the overall mean with a lean for the user and one for the item. The `neighbours`
    most similar people who rated the item then vote, each weighted by their positive similarity.

    Parameters
    ----------
    neighbours
        The most people who vote on one prediction.
    min_overlap, shrinkage
        As in `similarity`. Profiles need an overlap of at least 3, since any two points lie on a line.
    damping
        A weight that votes for the baseline, so that a few weak neighbours change little.

    Examples
    --------
    >>> ratings = pd.DataFrame({"user": list("bbcc"), "item": ["x", "y"] * 2, "rating": [5, 1, 1, 5]})
    >>> profiles = pd.DataFrame([[1, 2, 3], [2, 3, 5], [3, 2, 1]], index=list("abc"))
    >>> Recommender().fit(ratings, profiles).recommend("a", n=1)["item"].tolist()
    ['x']
    """

    neighbours: int = 40
    min_overlap: int = 2
    shrinkage: float = 25
    damping: float = 0.5

    def fit(
        self,
        ratings: pd.DataFrame,
        profiles: pd.DataFrame | None = None,
        groups: pd.Series | None = None,
        *,
        device: Any = None,
        aliases: Aliases = None,
    ) -> Self:
        """Learn from `ratings` (user, item, rating), on one `device` if they have several.

        Neighbours are found by `profiles` if given, and else by how ratings differ from the baseline.
        With `groups`, neighbours come from a person's own group; someone with none may have anyone.
        `aliases` is as in `fuse`.
        """
        check_count("neighbours", self.neighbours)
        check_settings(self.min_overlap, shrinkage=self.shrinkage, damping=self.damping)
        ratings = on_device(checked_ratings(ratings), device)
        (user, users), (item, items) = pd.factorize(ratings["user"]), pd.factorize(ratings["item"])
        self._correlate = None
        if profiles is not None:
            profiles = checked_profiles(of_users("profiles", profiles, users, aliases))
            users = users.append(profiles.index.difference(users, sort=False))
            self._correlate = Correlator(profiles.reindex(users).to_numpy())
        self._group = None
        if groups is not None:
            groups = of_users("groups", groups, users, aliases)
            self._group = pd.factorize(groups.reindex(users))[0]
        rating = ratings["rating"].to_numpy()
        self._users, self._items, self._mean, self._range = (
            users,
            items,
            rating.mean(),
            (rating.min(), rating.max()),
        )
        self._leans = leans([user, item], [len(users), len(items)], rating - self._mean)
        residual = rating - self._baseline(user, item)
        self._by_user = sparse.csr_array((residual, (user, item)), (len(users), len(items)))
        self._by_item = self._by_user.T.tocsr()
        self._rated = sparse.csr_array((rating, (item, user)), self._by_item.shape).data
        return self

    def predict(self, pairs: pd.DataFrame, *, baseline: bool = False) -> pd.Series:
        """The predicted rating for each row's `user` and `item`; with `baseline`, without neighbours.

        A user or an item that was never seen has no lean and no neighbours.
        """
        table = read_table(pairs, {"user": "user", "item": "item"})
        user, item = self._codes(table.named("user"), table.named("item"))
        predicted = self._baseline(user, item)
        for pair, entry, weight in () if baseline else self._votes(user, item):
            pair, slot = np.unique_inverse(pair)
            predicted[pair] += np.bincount(slot, weight * self._by_item.data[entry]) / (
                np.bincount(slot, weight) + self.damping
            )
        return pd.Series(predicted.clip(*self._range), table.frame.index, name="prediction")

    def explain(self, user: Any, item: Any) -> pd.DataFrame:
        """One prediction's neighbours: their shrunk `similarity`, `rating`, and `push` on the baseline."""
        votes = list(self._votes(*self._codes(pd.Index([user]), pd.Index([item]))))
        entry, weight = votes[0][1:] if votes else (np.zeros(0, int), np.zeros(0))
        push = weight * self._by_item.data[entry] / (weight.sum() + self.damping)
        index = self._users[self._by_item.indices[entry]].rename("neighbour")
        table = pd.DataFrame(
            {"similarity": weight, "rating": self._rated[entry], "push": push}, index, dtype=float
        )
        return table.sort_values("similarity", ascending=False, kind="stable")

    def recommend(self, user: Any, n: int = 5) -> pd.DataFrame:
        """The `n` best items that `user` has not rated, each with its `prediction` and a sentence `why`."""
        (code,), _ = self._codes(pd.Index([user]), pd.Index([]))
        if code < 0:
            raise DataError(
                f"{user!r} has no ratings and no profile. The users are {listing(self._users, 4)}."
            )
        pairs = pd.DataFrame({"item": self._items.delete(self._by_user[[code]].indices)}).assign(user=user)
        pairs["prediction"] = self.predict(pairs) if len(pairs) else np.zeros(0)
        best = pairs.nlargest(check_count("n", n), "prediction").drop(columns="user").reset_index(drop=True)
        return best.assign(why=[_sentence(self.explain(user, item)) for item in best["item"]])

    def _codes(self, users: pd.Index, items: pd.Index) -> tuple[Array, Array]:
        if not hasattr(self, "_users"):
            raise DataError("Call `fit` first.")
        return (
            self._users.get_indexer(respelt(users, self._users, {})),
            self._items.get_indexer(respelt(items, self._items, {})),
        )

    def _baseline(self, user: Array, item: Array) -> Array:
        return np.asarray(self._mean + self._leans[0][user] + self._leans[1][item])

    def _votes(self, user: Array, item: Array) -> Iterator[tuple[Array, Array, Array]]:
        """For some users at a time: each vote's pair, its place among the ratings, and its weight."""
        known = np.flatnonzero((user >= 0) & (item >= 0))
        known = known[np.argsort(user[known], kind="stable")]
        starts, raters = self._by_item.indptr[item[known]], np.diff(self._by_item.indptr)[item[known]]
        rank = np.cumsum(np.diff(user[known], prepend=-1) > 0)
        batch = rank // max(1, CELLS // len(self._users)) + np.cumsum(raters) // VOTES
        for some in np.split(np.arange(len(known)), np.flatnonzero(np.diff(batch)) + 1) if len(known) else ():
            asking, row = np.unique_inverse(user[known[some]])
            slot = np.repeat(np.arange(len(some)), raters[some])
            entry = spans(starts[some], raters[some])
            other = self._by_item.indices.take(entry)
            weight = self._similarities(asking, np.repeat(row * len(self._users), raters[some]) + other)
            alike = np.flatnonzero(weight > 0)
            mine, other = asking[row][slot[alike]], other[alike]
            keep = mine != other
            if self._group is not None:
                keep &= (self._group[mine] < 0) | (self._group[mine] == self._group[other])
            slot, entry, weight = (values.take(alike[keep]) for values in (slot, entry, weight))
            order = np.argsort(slot - weight / 2)
            count = np.bincount(slot, minlength=len(some))
            near = order[np.arange(len(slot)) - (np.cumsum(count) - count)[slot] < self.neighbours]
            yield known[some][slot[near]], entry[near], weight[near]

    def _similarities(self, asking: Array, cells: Array) -> Array:
        """Some cells of the table of similarities between the `asking` users and everyone."""
        if self._correlate:
            return self._correlate(asking, max(3, self.min_overlap), self.shrinkage).take(cells)
        # Each of the asking users' ratings meets every other rating of the same item.
        mine, size = self._by_user[asking], len(self._users)
        met = self._by_item[mine.indices]
        meetings = np.diff(met.indptr)
        cell = np.repeat(np.repeat(np.arange(len(asking)) * size, np.diff(mine.indptr)), meetings)
        cell += met.indices
        x, y = np.repeat(mine.data, meetings), met.data
        n, xy, xx, yy = (
            np.bincount(cell, w, len(asking) * size).take(cells) for w in (None, x * y, x * x, y * y)
        )
        return shrunk(xy, xx * yy, n, self.min_overlap, self.shrinkage)


def of_users(name: str, given: Any, users: pd.Index, aliases: Aliases) -> Any:
    """The "profiles" or the "groups", with their people spelt as among the `users`."""
    if name == "profiles":
        given = checked_profiles(given)
    else:
        given = pd.Series(given if isinstance(given, pd.Series | dict) else {})
    given = given.set_axis(respelt(given.index, users, aliases, f"`{name}` and the ratings"))
    if name == "groups" and (given.empty or not given.index.is_unique):
        raise DataError("`groups` must be a Series with one group for each user.")
    if given.index.intersection(users).empty:
        raise DataError(
            f"`{name}` is indexed by {listing(given.index, 3)}, but the users are {listing(users, 3)}."
        )
    return given


def _sentence(neighbours: pd.DataFrame) -> str:
    if neighbours.empty:
        return "Nobody like you has rated it, so this is the baseline alone."
    closest = [f"{name} gave it {rating:g}" for name, rating in neighbours["rating"].head(2).items()]
    people = f"{len(neighbours)} people like you move" if len(neighbours) > 1 else "One person like you moves"
    return f"{people} it {neighbours['push'].sum():+z.1f} from the baseline; {' and '.join(closest)}."
