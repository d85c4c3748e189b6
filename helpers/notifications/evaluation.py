"""Judging filters on later days. All is learnt from earlier days, and dismiss is the positive class."""

import copy
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import Any

import numpy as np
import pandas as pd

from ..errors import DataError, check_count, check_one_of
from ..plotting import Axes, axes, legend_above
from ..progress import progress
from .coding import Coded
from .log import answered
from .miner import Job, PrefMiner, learn

RULE_SETS = {
    "AR1": [],
    "AR2": ["activity"],
    "AR3": ["time_of_day"],
    "AR4": ["location"],
    "AR5": ["activity", "time_of_day", "location"],
}
TOGETHER = 10  # People whose miners are fitted side by side.
COUNTS = ["notifications", "dismissed", "hidden", "right"]


@dataclass(frozen=True, eq=False)
class Scores:
    """How filters did.

    `counts` has each person's later `notifications`, those `dismissed`, those `hidden`, and those
    hidden and dismissed (`right`). Reminders count among the dismissed, though no filter hides them.
    """

    counts: pd.DataFrame
    by: list[str]

    @property
    def table(self) -> pd.DataFrame:
        """`precision`, `recall` and the number `hidden`, over everyone's notifications together."""
        totals = self.counts.groupby(self.by, sort=False)[COUNTS].sum()
        precision, recall = (totals["right"] / totals[of] for of in ("hidden", "dismissed"))
        return pd.DataFrame({"precision": precision, "recall": recall, "hidden": totals["hidden"]})

    def plot(self, ax: "Axes | None" = None, *, x: str | None = None, y: str = "precision") -> Axes:
        """Draw `y` against `x`: by default the day or the confidence if there is one, and else the recall."""
        import seaborn as sns

        table, group, x = self.table.reset_index(), self.by[0], x or [*self.by, "recall"][1]
        for name, column in (("x", x), ("y", y)):
            check_one_of(name, column, table.columns.drop(group))
        style = {"hue": group, "style": group, "markers": True, "markersize": 8}
        ax = sns.lineplot(table, x=x, y=y, sort=False, estimator=None, ax=axes(ax), **style)
        ax.locator_params("x", integer=x == "day")
        ax.set(xlabel=x.capitalize(), ylabel=y.capitalize())
        return legend_above(ax, 3 if table[group].astype(str).str.len().max() < 10 else 2)

    def __repr__(self) -> str:
        return repr(self.table.round(3))


def replay(log: pd.DataFrame, doing: str, story: Callable[..., Iterator[Job]]) -> list[list[Any]]:
    """Go through each person's `story`, and return the rows that it adds to its list, after their name.

    A story yields a miner and a log whenever it wants the one fitted to the other. So a few people's stories
    can be told side by side, and their miners fitted together.
    """
    people, rows = iter(progress(answered(log).groupby("user", sort=False), doing)), dict[Any, list[Any]]()
    while stories := [story(Coded(own), rows.setdefault(user, [])) for user, own in islice(people, TOGETHER)]:
        for jobs in zip_longest(*stories):
            learn([job for job in jobs if job])
    return [[user, *row] for user, own in rows.items() for row in own]


def _counts(log: pd.DataFrame, filters: Any, doing: str, spells: Callable[[int], Any]) -> pd.DataFrame:
    """Each filter's counts in spells of days, learning from all the days before.

    From a person's number of days, `spells` gives the first and last day of each.
    """
    named = filters if isinstance(filters, Mapping) else {type(filters).__name__: filters}
    if not named or any(isinstance(one, type) or not hasattr(one, "predict") for one in named.values()):
        raise DataError("`filters` must be a filter, such as PrefMiner(), or a dictionary of them by name.")

    def story(own: Coded, rows: list[Any]) -> Iterator[Job]:
        day = own.day
        for first, last in spells(int(day.max())):
            earlier, later = own[day < first], own[(first <= day) & (day <= last)]
            for name, given in named.items() if 1 < first <= last else ():
                fresh = copy.deepcopy(given)
                if type(fresh) is PrefMiner:  # It takes the log as it is coded, and so shares work.
                    yield fresh, earlier
                    hidden = fresh.hides(later)
                else:
                    past, blind = own.frame.iloc[earlier.rows], own.frame.iloc[later.rows]
                    hidden = np.asarray(fresh.fit(past).predict(blind.drop(columns="response")), bool)
                dismissed = later.dismissed
                rows.append([name, first, len(hidden), *np.sum([dismissed, hidden, hidden & dismissed], 1)])

    if not (rows := replay(log, doing, story)):
        raise DataError("Nobody has notifications both on the days to learn from and after them.")
    return pd.DataFrame(rows, columns=["user", "filter", "day", *COUNTS])


def evaluate(log: pd.DataFrame, filters: Any, *, learn: float = 0.7) -> Scores:
    """Fit each filter to each person's earlier days, and score it on their later ones.

    Parameters
    ----------
    log
        As from `read_log`, for one person or many. People with no later days are left out.
    filters
        A `PrefMiner`, a `BlackBox` or anything with their `fit` and `predict`; or a dictionary of them.
    learn
        The number of days to learn from or, below 1, the share of each person's days.

    Examples
    --------
    >>> from helpers.notifications import simulate_study
    >>> filters = {"paper": PrefMiner(confidence=0.8), "ours": PrefMiner(precision=0.8)}
    >>> evaluate(simulate_study(2, rng=0).log, filters, learn=7).table.columns.tolist()
    ['precision', 'recall', 'hidden']
    """
    if not (isinstance(learn, float) and 0 < learn < 1):
        check_count("learn", learn)

    def spells(days: int) -> list[tuple[int, int]]:
        return [(1 + round(learn * days if learn < 1 else learn), days)]

    return Scores(_counts(log, filters, "Evaluating", spells).drop(columns="day"), ["filter"])


def sweep(
    log: pd.DataFrame,
    rule_sets: Mapping[str, Sequence[str]] = RULE_SETS,
    confidences: Sequence[float] = (0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95),
    *,
    learn: float = 0.7,
    **options: Any,
) -> Scores:
    """`evaluate` the paper's method with each set of context columns, at each confidence.

    The default sets are AR1 to AR5, and `options` go to `PrefMiner`.

    >>> from helpers.notifications import simulate_study
    >>> sweep(simulate_study(1, rng=0).log).table.shape
    (35, 3)
    """
    filters = {
        (name, c): PrefMiner(context, confidence=c, **options)
        for name, context in rule_sets.items()
        for c in confidences
    }
    counts, by = evaluate(log, filters, learn=learn).counts, ["rule_set", "confidence"]
    counts[by] = pd.DataFrame(counts["filter"].tolist())
    return Scores(counts[["user", *by, *COUNTS]], by)


def online(log: pd.DataFrame, filters: Any) -> Scores:
    """Refit every night on all days so far, and score the next day. The arguments are those of `evaluate`.

    >>> from helpers.notifications import simulate_study
    >>> online(simulate_study(1, days=3, rng=0).log, PrefMiner()).table.index.tolist()
    [('PrefMiner', 2), ('PrefMiner', 3)]
    """
    counts = _counts(log, filters, "Learning day by day", lambda days: [(n, n) for n in range(2, days + 1)])
    return Scores(counts, ["filter", "day"])
