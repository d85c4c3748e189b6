"""One neighbourhood recommender, for fused profiles and for ratings."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import Array, spans
from ..errors import DataError, check_count, listing
from ..tables.files import read_table
from ..tables.names import Aliases, respelt
from .baseline import leans
from .pearson import Correlator, check_settings
from .profiles import checked_profiles, on_device
from .readers import checked_ratings

VOTES = 180_000  # Votes and comparisons worked out together: few enough to stay in the cache.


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
        ratings = on_device(checked_ratings(ratings), device)
        user, item = self.meet(ratings, profiles, groups, aliases)
        return self.learn(user, item, ratings["rating"].to_numpy())

    def meet(
        self, ratings: pd.DataFrame, profiles: Any, groups: Any, aliases: Aliases
    ) -> tuple[Array, Array]:
        """Take in who and what there is, and give each checked rating's user and item as codes.

        :meta private:
        """
        check_count("neighbours", self.neighbours)
        check_settings(self.min_overlap, shrinkage=self.shrinkage, damping=self.damping)
        (user, users), (item, items) = pd.factorize(ratings["user"]), pd.factorize(ratings["item"])
        if profiles is not None:
            profiles = checked_profiles(_of_users("profiles", checked_profiles(profiles), users, aliases))
            users = users.append(profiles.index.difference(users, sort=False))
        if groups is not None:
            groups = pd.Series(groups if isinstance(groups, pd.Series | dict) else {})
            groups = pd.factorize(_of_users("groups", groups, users, aliases).reindex(users))[0]
        self._correlate = None if profiles is None else Correlator(profiles.reindex(users).to_numpy())
        self._users, self._items, self._group = users, items, groups
        return user, item

    def learn(self, user: Array, item: Array, rating: Array) -> Self:
        """`fit`, for ratings as codes.

        :meta private:
        """
        from scipy import sparse

        shape = len(self._users), len(self._items)
        self._mean, self._range = rating.mean(), (rating.min(), rating.max())
        self._leans = leans([user, item], shape, rating - self._mean)
        residual = rating - self._baseline(user, item)
        self._by_user = sparse.csr_array((residual, (user.astype(np.int32), item.astype(np.int32))), shape)
        self._by_item = self._by_user.T.tocsr()
        self._rated = sparse.csr_array((rating, (item, user)), shape[::-1]).data
        self._meetings = np.bincount(user, np.bincount(item)[item], shape[0]).astype(np.int64)
        return self

    def predict(self, pairs: pd.DataFrame, *, baseline: bool = False) -> pd.Series:
        """The predicted rating for each row's `user` and `item`; with `baseline`, without neighbours.

        A user or an item that was never seen has no lean and no neighbours.
        """
        table = read_table(pairs, {"user": "user", "item": "item"})
        user, item = self._codes(table.named("user"), table.named("item"))
        return pd.Series(self.guess(user, item, baseline), table.frame.index, name="prediction")

    def guess(self, user: Array, item: Array, baseline: bool = False) -> Array:
        """`predict`, for codes.

        :meta private:
        """
        predicted = self._baseline(user, item)
        for pairs, slot, entry, weight in () if baseline else self._votes(user, item):
            push = np.bincount(slot, weight * self._by_item.data.take(entry), len(pairs))
            total = np.bincount(slot, weight, len(pairs))
            predicted[pairs] += push / np.where(total > 0, total + self.damping, 1)
        return predicted.clip(*self._range)

    def explain(self, user: Any, item: Any) -> pd.DataFrame:
        """One prediction's neighbours: their shrunk `similarity`, `rating`, and `push` on the baseline."""
        asked = self._codes(pd.Index([user]), pd.Index([item]))
        *_, entry, weight = next(self._votes(*asked), (np.zeros(0, int), np.zeros(0)))
        push = weight * self._by_item.data[entry] / (weight.sum() + self.damping)
        index = self._users[self._by_item.indices[entry]].rename("neighbour")
        table = pd.DataFrame({"similarity": weight, "rating": self._rated[entry], "push": push}, index)
        return table.sort_values("similarity", ascending=False, kind="stable")

    def recommend(self, user: Any, n: int = 5) -> pd.DataFrame:
        """The `n` best items that `user` has not rated, each with its `prediction` and a sentence `why`."""
        (code,), _ = self._codes(pd.Index([user]), pd.Index([]))
        if code < 0:
            raise DataError(
                f"{user!r} has no ratings and no profile. The users are {listing(self._users, 4)}."
            )
        unrated = np.delete(np.arange(len(self._items)), self._by_user[[code]].indices)
        guesses = self.guess(np.full(len(unrated), code), unrated)
        pairs = pd.DataFrame({"item": self._items[unrated], "prediction": guesses})
        best = pairs.nlargest(check_count("n", n), "prediction").reset_index(drop=True)
        return best.assign(why=[_sentence(self.explain(user, item)) for item in best["item"]])

    def _codes(self, users: pd.Index, items: pd.Index) -> tuple[Array, Array]:
        if not hasattr(self, "_by_item"):
            raise DataError("Call `fit` first.")
        return (
            self._users.get_indexer(respelt(users, self._users, {})),
            self._items.get_indexer(respelt(items, self._items, {})),
        )

    def _baseline(self, user: Array, item: Array) -> Array:
        return self._mean + self._leans[0][user] + self._leans[1][item]

    def _votes(self, user: Array, item: Array) -> Iterator[tuple[Array, ...]]:
        """Some pairs at a time. For each vote: its place among them and among the ratings, and its weight."""
        known, size = np.flatnonzero((user >= 0) & (item >= 0)), len(self._users)
        known = known[np.argsort(user[known], kind="stable")]
        raters = np.diff(self._by_item.indptr)[item].astype(np.intp)
        first = np.diff(user[known], prepend=-1) > 0
        work = raters[known] + first * (min(size, 4000) if self._correlate else self._meetings[user[known]])
        batch = np.cumsum(work, dtype=np.int64) // VOTES
        for pairs in np.split(known, np.flatnonzero(np.diff(batch)) + 1) if len(known) else ():
            asking, row = np.unique_inverse(user[pairs])
            entry = spans(self._by_item.indptr[item[pairs]], raters[pairs])
            other = self._by_item.indices.take(entry)
            if self._correlate:  # Where votes are sparse, only those who vote are compared.
                column, voters = pd.factorize(other) if len(other) < 4 * size else (other, np.arange(size))
                table = self._correlate(asking, max(3, self.min_overlap), self.shrinkage, voters)
                weight = table.take(np.repeat(row * len(voters), raters[pairs]) + column)
                weight = weight.take(alike := np.flatnonzero(weight > 0))
            else:
                cells = np.repeat(row.astype(np.int64) * size, raters[pairs]) + other
                alike, weight = self._similarities(asking, cells)
            slot = np.repeat(np.arange(len(pairs)), raters[pairs]).take(alike)
            mine, other = user[pairs].take(slot), other.take(alike)
            weight *= mine != other
            if self._group is not None:
                weight *= (self._group[mine] < 0) | (self._group[mine] == self._group[other])
            near = _nearest(slot, weight, self.neighbours)
            yield pairs, slot.take(near), entry.take(alike.take(near)), weight.take(near)

    def _similarities(self, asking: Array, cells: Array) -> tuple[Array, Array]:
        """Which `cells` of the table of `asking` users x everyone are above 0, and their similarities."""
        from scipy import sparse

        # Each of the asking users' ratings meets every other rating of the same item, in a cell.
        starts, size = self._by_user.indptr, len(asking) * len(self._users)
        own = spans(starts[asking], starts[asking + 1] - starts[asking])
        mine, met = self._by_user.data[own], self._by_item[self._by_user.indices[own]]
        rows = np.arange(0, size, len(self._users), dtype=np.int32 if size < 2**31 else np.int64)
        meetings = met.indices + np.repeat(rows, self._meetings[asking].astype(np.intp))
        if size > 8 * len(meetings):  # Most cells are empty, so only the rest are numbered.
            places, used = pd.factorize(np.concatenate([cells, meetings]))
            cells, meetings, size = places[: len(cells)], places[len(cells) :], len(used)
        theirs, ones = sparse.csc_array((met.data, meetings, met.indptr), (size, len(own))), np.ones(len(own))
        xy = (theirs @ mine).take(cells)
        xy, cells = xy.take(positive := np.flatnonzero(xy > 0)), cells.take(positive)
        theirs.data **= 2
        yy = (theirs @ ones).take(cells)
        theirs.data[:] = 1
        n, xx = (theirs @ ones).take(cells), (theirs @ mine**2).take(cells)
        weight = np.minimum(xy / np.sqrt(xx * yy), 1) * n / (n + self.shrinkage)
        return positive.take(enough := np.flatnonzero(n >= self.min_overlap)), weight.take(enough)


def leading(group: Array, most: int) -> Array:
    """Which rows are among the first `most` of their group. Each group's rows lie together."""
    first = np.ones(len(group), bool)
    first[most:] = group[most:] != group[:-most]
    return first


def _nearest(slot: Array, weight: Array, most: int) -> Array:
    """The `most` heaviest votes of each slot; of equals, the first. Slots are sorted, and weights up to 1."""
    # Whole numbers, so that a tie is a tie whatever else is asked.
    key, count = (slot.astype(np.int64) << 32) - np.rint(weight * 2**31).astype(np.int64), np.bincount(slot)
    last = np.sort(key).take(count.cumsum() - (count - most).clip(0) - 1).take(slot)
    near = np.flatnonzero((key <= last) & (weight > 0))
    near = near.take(np.argsort(2 * slot.take(near) + (key == last).take(near), kind="stable"))
    return near[leading(slot.take(near), most)]


def _of_users(name: str, given: Any, users: pd.Index, aliases: Aliases) -> Any:
    """The "profiles" or the "groups", with their people spelt as among the `users`."""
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
