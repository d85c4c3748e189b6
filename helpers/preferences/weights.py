"""Choosing the weight of gaze by how well it predicts the ratings of held-out people."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..errors import DataError, check_count, check_one_of
from ..plotting import Axes, axes, legend_above
from ..tables.names import Aliases
from .profiles import aligned, like, on_device, relative
from .readers import checked_ratings


@dataclass(frozen=True, eq=False)
class WeightCurve:
    """The held-out `rmse` and `mae` by gaze weight (`table`), and those of the category mean (`baseline`)."""

    table: pd.DataFrame
    baseline: pd.Series

    @property
    def best(self) -> float:
        """The weight with the lowest RMSE. That RMSE is a little hopeful, since it was picked."""
        return float(self.table["rmse"].idxmin())

    def plot(self, ax: "Axes | None" = None, *, measure: str = "rmse") -> "Axes":
        """Draw the "rmse" or "mae" against the weight, with the baseline."""
        check_one_of("measure", measure, self.table.columns)
        ax = axes(ax)
        ax.plot(self.table[measure], "o-", markersize=4, label="fused profile")
        ax.axhline(self.baseline[measure], color="C1", linestyle="--", label="category mean")
        ax.set(xlabel="Weight of gaze", ylabel=f"Held-out {measure.upper()} (rating points)")
        return legend_above(ax)

    def __repr__(self) -> str:
        return f"Best gaze weight: {self.best:g}\n{self.table.round(3)}"


def choose_weight(
    gaze: pd.DataFrame,
    social: pd.DataFrame,
    ratings: pd.DataFrame,
    *,
    device: Any = None,
    weights: Sequence[float] | None = None,
    folds: int = 10,
    aliases: Aliases = None,
) -> WeightCurve:
    """Score each gaze weight by cross-validation over people.

    In each fold, the training people give the means of Eqs. 2 and 3, and one line from fused
    score to rating. The line then predicts the other people's ratings. People are dealt into
    the folds in turn, so nothing is random. As in `fuse`, someone who lacks a source has the other
    at every weight. To score each source alone, pass only the people who have both.

    Parameters
    ----------
    gaze, social, aliases
        Preference tables and their spellings, as for `fuse`.
    ratings, device
        Stated ratings whose items are the categories, and their device if they have several.
    weights, folds
        The weights to try, by default 0, 0.1, … 1; and the number of folds.

    Examples
    --------
    >>> gaze, social = pd.DataFrame({"art": [50, 100, 150, 90]}), pd.DataFrame({"art": [80, 160, 10, 50]})
    >>> ratings = pd.DataFrame({"user": range(4), "item": "art", "rating": gaze["art"] / 25})
    >>> choose_weight(gaze, social, ratings).best
    1.0
    """
    tried = np.linspace(0, 1, 11).round(1) if weights is None else np.asarray(weights).ravel()
    if not len(tried) or tried.dtype.kind not in "iuf" or not ((tried >= 0) & (tried <= 1)).all():
        raise DataError(f"`weights` must be numbers from 0 to 1, not {weights!r}.")
    gaze, social = aligned(gaze, social, aliases)
    stated = on_device(checked_ratings(ratings), device).pivot(index="user", columns="item", values="rating")
    stated = like(stated, gaze, aliases, "ratings").reindex_like(gaze)
    rating = stated.where(gaze.notna() | social.notna()).to_numpy()
    people = np.flatnonzero(np.isfinite(rating).any(axis=1))
    if len(people) < 4:
        raise DataError("At least 4 people need a profile and ratings whose items are its categories.")
    folds = min(check_count("folds", folds, least=2), len(people))
    predicted = np.full((len(tried) + 1, *rating.shape), np.nan)
    for fold in range(folds):
        held, train = people[fold::folds], np.setdiff1d(people, people[fold::folds])
        others = gaze.index.delete(held)
        one, other = (relative(table, others).to_numpy() for table in (gaze, social))
        one, other = np.where(np.isnan(one), other, one), np.where(np.isnan(other), one, other)
        known = np.isfinite(rating[train] + one[train])
        for row, weight in enumerate(tried):
            fused = weight * one + (1 - weight) * other
            design = np.column_stack([fused[train][known] - 100, np.ones(known.sum())])
            slope, middle = np.linalg.lstsq(design, rating[train][known], rcond=None)[0]
            predicted[row, held] = middle + slope * (fused[held] - 100)
        predicted[-1, held] = pd.DataFrame(rating[train]).mean().fillna(np.nanmean(rating[train]))
    errors = (predicted - rating)[:, np.isfinite(predicted - rating).all(axis=0)]
    table = pd.DataFrame({"rmse": np.sqrt((errors**2).mean(axis=1)), "mae": np.abs(errors).mean(axis=1)})
    curve = table[:-1].set_axis(pd.Index(tried, name="gaze_weight"))
    return WeightCurve(curve, table.iloc[-1].rename("category mean"))
