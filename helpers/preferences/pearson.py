"""Pearson's correlation between users, over what both have (Eq. 5), by matrix products."""

from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import DataError, check_count, check_number
from .profiles import checked_profiles

MAX_USERS = 10_000
CELLS = 65_000  # Similarities worked out together: few enough to stay in the cache.


def check_settings(min_overlap: int, **amounts: float) -> None:
    """Refuse an overlap below 2, or an amount that is not a number of 0 or more."""
    check_count("min_overlap", min_overlap, least=2)
    for name, value in amounts.items():
        check_number(name, value, "a number of 0 or more", lambda amount: 0 <= amount < np.inf)


class Correlator:
    """Correlates some rows of a table that has gaps with all its rows."""

    def __init__(self, table: Array) -> None:
        self.has = np.isfinite(table).astype(float)
        # Centring changes no correlation, and keeps large values from cancelling.
        middle = np.nansum(table, axis=1) / self.has.sum(axis=1).clip(1)
        self.values = np.nan_to_num(table - middle[:, None])
        self.squares = self.values**2

    def __call__(self, rows: Any, min_overlap: int, shrinkage: float, others: Any) -> Array:
        """Each correlation, times overlap / (overlap + shrinkage). NaN where it is undefined."""
        has, values = self.has[rows], self.values[rows]
        their_has, their_values = self.has[others].T, self.values[others].T
        n, mine, theirs = has @ their_has, values @ their_has, has @ their_values
        spread = _spread(n, mine, self.squares[rows] @ their_has)
        spread *= _spread(n, theirs, has @ self.squares[others].T)
        spread[n < min_overlap] = np.nan
        r = np.clip((n * (values @ their_values) - mine * theirs) / np.sqrt(spread), -1, 1)
        return r * n / (n + shrinkage) if shrinkage else r


def _spread(n: Array, total: Array, squares: Array) -> Array:
    """n² times a variance, from its sums. NaN for values that are all equal, but for rounding."""
    squares *= n
    spread = squares - total * total
    spread[spread <= 1e-12 * squares] = np.nan
    return spread


def similarity(profiles: pd.DataFrame, *, min_overlap: int = 3, shrinkage: float = 0) -> pd.DataFrame:
    """Users x users: Pearson's r over the categories that both have.

    It is NaN for a constant profile, and with fewer than `min_overlap` shared categories.
    `shrinkage` multiplies r by n / (n + shrinkage), so that a short overlap counts for less.
    It takes up to 10,000 users. `Recommender` has no such limit, since it never holds this table.

    Examples
    --------
    >>> profiles = pd.DataFrame([[1, 2, 3, None], [2, 4, 6, 1], [3, 2, 1, 2]], index=list("abc"))
    >>> similarity(profiles)["a"].tolist()
    [1.0, 1.0, -1.0]
    """
    profiles = checked_profiles(profiles)
    check_settings(min_overlap, shrinkage=shrinkage)
    if (n := len(profiles)) > MAX_USERS:
        raise DataError(f"A similarity table takes up to {MAX_USERS:,} users, not {n:,}. Use `Recommender`.")
    correlate, result, step = Correlator(profiles.to_numpy()), np.empty((n, n)), max(16, CELLS // n)
    for start in range(0, n, step):
        rows, rest = slice(start, start + step), slice(start, None)
        result[rows, rest] = block = correlate(rows, min_overlap, shrinkage, rest)
        result[rest, rows] = block.T
    return pd.DataFrame(result, profiles.index, profiles.index, copy=False)
