"""Judging a recommender on held-out ratings, beside plain baselines."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..errors import DataError, check_count
from ..progress import progress
from ..tables.names import Aliases
from .profiles import on_device
from .readers import checked_ratings
from .recommender import Recommender, of_users

if TYPE_CHECKING:
    from matplotlib.axes import Axes

METHODS = ["overall mean", "user mean", "item mean", "baseline", "neighbours"]


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Held-out results.

    Attributes
    ----------
    predictions
        Each rating with its `fold`, whether it is `relevant`, and every method's prediction.
    table
        By method: `rmse`, `mae`, `precision` at N, and how many items were `recommended`.
    """

    predictions: pd.DataFrame
    table: pd.DataFrame

    @property
    def base_rate(self) -> float:
        """The precision of recommending everything."""
        return float(self.predictions["relevant"].mean())

    def plot(self, ax: "Axes | None" = None, *, measure: str = "rmse") -> "Axes":
        """Draw each method's "rmse", "mae" or "precision"."""
        from . import plots

        return plots.methods(self.table, measure, ax)

    def __repr__(self) -> str:
        return repr(self.table.round(3))


def evaluate(
    ratings: pd.DataFrame,
    profiles: pd.DataFrame | None = None,
    groups: pd.Series | None = None,
    *,
    device: Any = None,
    aliases: Aliases = None,
    recommender: Recommender | None = None,
    n: int = 5,
    folds: int = 5,
    rng: int | np.random.Generator | None = None,
) -> Evaluation:
    """Hide each rating once, and predict it from the rest.

    Each person's ratings are dealt at random into `folds`. A hidden item is relevant if its rating
    is above the mean of that person's other folds. In each fold a method recommends up to `n` of a
    person's hidden items, the highest that it predicts above that mean. Precision is the share of
    those that are relevant. The other arguments are those of `Recommender.fit`.

    Examples
    --------
    >>> ratings = pd.DataFrame({"user": np.arange(200) // 10, "item": np.arange(200) % 10})
    >>> ratings["rating"] = ratings["item"] % 5
    >>> evaluate(ratings, rng=0).table.loc["item mean"].tolist()[:3]
    [0.0, 0.0, 1.0]
    """
    ratings = on_device(checked_ratings(ratings), device)[["user", "item", "rating"]].reset_index(drop=True)
    users = pd.Index(ratings["user"].unique())
    profiles = None if profiles is None else of_users("profiles", profiles, users, aliases)
    groups = None if groups is None else of_users("groups", groups, users, aliases)
    check_count("n", n)
    if len(ratings) < 2 * check_count("folds", folds, least=2):
        raise DataError(f"{len(ratings)} ratings are too few for {folds} folds.")
    rng = np.random.default_rng(rng)
    dealt = np.lexsort((rng.random(len(ratings)), pd.factorize(ratings["user"])[0]))
    ratings["fold"] = np.argsort(dealt) % folds
    parts = []
    for fold, hidden in progress(ratings.groupby("fold"), "Evaluating"):
        train = ratings[ratings["fold"] != fold]
        fitted, mean = (
            replace(recommender or Recommender()).fit(train, profiles, groups, aliases={}),
            train["rating"].mean(),
        )
        means = [
            hidden[key].map(train.groupby(key)["rating"].mean()).fillna(mean) for key in ("user", "item")
        ]
        guesses = [mean, *means, fitted.predict(hidden, baseline=True), fitted.predict(hidden)]
        parts.append(
            hidden.assign(relevant=hidden["rating"] > means[0], **dict(zip(METHODS, guesses, strict=True)))
        )
    predictions, rows = pd.concat(parts).sort_index(), {}
    shuffled = predictions.sample(frac=1, random_state=rng)  # So that ties fall at random.
    for method in METHODS:
        error = predictions[method] - predictions["rating"]
        liked = shuffled[shuffled[method] > shuffled["user mean"]].sort_values(
            method, ascending=False, kind="stable"
        )
        top = liked.groupby(["user", "fold"]).head(n)["relevant"]
        rows[method] = {
            "rmse": (error**2).mean() ** 0.5,
            "mae": error.abs().mean(),
            "precision": top.mean(),
            "recommended": len(top),
        }
    return Evaluation(predictions, pd.DataFrame.from_dict(rows, orient="index").rename_axis("method"))
