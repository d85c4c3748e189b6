"""Judging a recommender on held-out ratings, beside plain baselines."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..errors import DataError, check_count, check_one_of
from ..plotting import Axes, axes
from ..progress import progress
from ..tables.names import Aliases
from .profiles import on_device
from .readers import checked_ratings
from .recommender import Recommender, leading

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
        check_one_of("measure", measure, ["rmse", "mae", "precision"])
        ax, values = axes(ax), self.table[measure].dropna()
        ax.bar_label(ax.barh(values.index, values), fmt="%.2f", padding=3)
        label = "Precision at N" if measure == "precision" else f"Held-out {measure.upper()} (rating points)"
        ax.set(xlabel=label, ylim=(len(values) - 0.5, -0.5))
        ax.margins(x=0.15)
        ax.grid(False, axis="y")
        return ax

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
    model = replace(recommender or Recommender())
    user, item = model.meet(ratings, profiles, groups, aliases)
    check_count("n", n)
    if len(ratings) < 2 * check_count("folds", folds, least=2):
        raise DataError(f"{len(ratings)} ratings are too few for {folds} folds.")
    rng = np.random.default_rng(rng)
    fold = np.argsort(np.lexsort((rng.random(len(ratings)), user))) % folds
    rating, guesses = ratings["rating"].to_numpy(), np.empty((len(METHODS), len(ratings)))
    for number in progress(range(folds), "Evaluating"):
        hidden, train = fold == number, fold != number
        guesses[:3, hidden] = rating[train].mean()
        for means, code in zip(guesses[1:3], (user, item), strict=True):
            total, count = (np.bincount(code, x)[code] for x in (rating * train, train))
            np.divide(total, count, out=means, where=hidden & (count > 0))
        model.learn(user[train], item[train], rating[train])
        guesses[3:, hidden] = [model.guess(user[hidden], item[hidden], alone) for alone in (True, False)]
    relevant, asked, rows = rating > guesses[1], user * folds + fold, {}
    shuffled = rng.choice(len(rating), len(rating), replace=False)  # So that ties fall at random.
    for method, guess in zip(METHODS, guesses, strict=True):
        liked = shuffled[(guess > guesses[1])[shuffled]]
        liked = liked[np.lexsort((-guess[liked], asked[liked]))]
        top, error = relevant[liked[leading(asked[liked], n)]], guess - rating
        precision = top.mean() if len(top) else np.nan
        rows[method] = [np.mean(error**2) ** 0.5, np.abs(error).mean(), precision, len(top)]
    table = pd.DataFrame.from_dict(rows, orient="index", columns=["rmse", "mae", "precision", "recommended"])
    predictions = ratings.assign(fold=fold, relevant=relevant, **dict(zip(METHODS, guesses, strict=True)))
    return Evaluation(predictions, table.rename_axis("method"))
