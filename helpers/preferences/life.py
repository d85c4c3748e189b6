"""Life patterns: clusters of sleep and activity, and morning and evening types."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import DataError, check_count, check_number, check_one_of
from ..plotting import Axes, axes, legend_above
from ..tables.doubts import reread
from .readers import MEASURES, read_daily, read_hourly

# For each measure: the words for little and for much of it, and its label on an axis.
WORDS = {
    "sleep": ("short sleep", "long sleep", "Sleep (hours a night)"),
    "distance": ("sedentary", "active", "Distance (km a day)"),
    "deep_sleep": ("light sleep", "deep sleep", "Deep sleep (hours)"),
}
DAY_STARTS = 4  # A walk at 1 a.m. belongs to the evening before.


@dataclass(frozen=True, eq=False)
class LifePatterns:
    """Each user's means and `pattern` (`table`), and the clusters' `silhouette`, from -1 to 1."""

    table: pd.DataFrame
    silhouette: float

    @property
    def groups(self) -> pd.Series:
        """Each user's pattern, ready for `Recommender.fit`. It is NaN for someone who lacks a measure."""
        return self.table["pattern"]

    @property
    def centres(self) -> pd.DataFrame:
        """Each pattern's means, and its number of `people`."""
        return self.table.groupby("pattern").mean().assign(people=self.groups.value_counts())

    def plot(self, ax: "Axes | None" = None, *, x: str | None = None, y: str | None = None) -> "Axes":
        """Draw the people by two measures, by default the first and the last."""
        import seaborn as sns

        measures, ax = self.table.columns[:-1], axes(ax)
        check_one_of("x", x := x or measures[0], measures)
        check_one_of("y", y := y or measures[-1], measures)
        sns.scatterplot(
            self.table.sort_values("pattern"), x=x, y=y, hue="pattern", style="pattern", s=55, ax=ax
        )
        ax.set(xlabel=WORDS[x][2], ylabel=WORDS[y][2])
        return legend_above(ax)

    def __repr__(self) -> str:
        return repr(self.centres.round(1))


def life_patterns(daily: pd.DataFrame, k: int = 3, *, min_days: int = 3) -> LifePatterns:
    """Cluster people by k-means on their standardised mean sleep, deep sleep and distance.

    It uses whichever of those `daily` has. A mean needs `min_days` days. A pattern is named
    after the two measures in which it is most unlike these people's average. k-means always
    finds `k` clusters, so compare the `silhouette` of several. The starts are fixed, so results repeat.

    Examples
    --------
    >>> days = pd.DataFrame({"user": list("abcd"), "date": "2025-03-01", "sleep": [5, 5.2, 9, 9.3]})
    >>> life_patterns(days, k=2, min_days=1).groups.tolist()
    ['short sleep', 'short sleep', 'long sleep', 'long sleep']
    """
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score

    days = reread(read_daily, daily, missing=[], aliases={})
    by_user = days.groupby("user")[[name for name in MEASURES if name in days and days[name].notna().any()]]
    means = by_user.mean().where(by_user.count() >= check_count("min_days", min_days))
    whole = means.dropna()
    if whole.empty or len(whole.drop_duplicates()) <= check_count("k", k, least=2, most=50):
        raise DataError(
            f"{k} patterns need more than {k} different people with {min_days} days of every measure."
        )
    scores = ((whole - whole.mean()) / whole.std(ddof=0)).fillna(0)
    clusters = KMeans(k, n_init=20, random_state=0).fit(scores)
    names: list[str] = []
    for centre in clusters.cluster_centers_:
        marked = pd.Series(centre, scores.columns)
        marked = marked[marked.abs() > 0.5].sort_values(key=abs).tail(2)
        name = ", ".join(word[int(marked[m] > 0)] for m, word in WORDS.items() if m in marked) or "average"
        twins = sum(other.partition(" (")[0] == name for other in names)
        names.append(f"{name} ({twins + 1})" if twins else name)
    score = silhouette_score(scores, clusters.labels_, sample_size=min(len(scores), 3000), random_state=0)
    pattern = pd.Series(np.array(names)[clusters.labels_], whole.index)
    return LifePatterns(means.assign(pattern=pattern), float(score))


def chronotypes(hourly: pd.DataFrame, *, cut: float | None = None) -> pd.DataFrame:
    """Each user's `midpoint`, the average clock hour of their steps; and their `type`, morning or evening.

    The day runs from 4:00 to 28:00. Without steps, the minutes awake are used. A morning type's
    midpoint lies before `cut`, by default the group's median. Someone who never moved gets NaN.

    Examples
    --------
    >>> times = ["2025-03-01 08:00", "2025-03-02 01:00"]
    >>> chronotypes(pd.DataFrame({"user": ["a", "b"], "time": times, "steps": 900}))
          midpoint     type
    user
    a          8.5  morning
    b         25.5  evening
    """
    hours = reread(read_hourly, hourly, missing=[], aliases={})
    if cut is not None:
        check_number("cut", cut, "an hour of the day, such as 14.5", lambda at: 0 < at - DAY_STARTS < 24)
    weight = hours["steps"] if "steps" in hours else 60 - hours["asleep"]
    hour = (hours["time"].dt.hour - DAY_STARTS) % 24 + DAY_STARTS + 0.5
    midpoint = (hour * weight).groupby(hours["user"]).sum() / weight.groupby(hours["user"]).sum()
    early = midpoint < (midpoint.median() if cut is None else cut)
    kind = early.map({True: "morning", False: "evening"}).where(midpoint.notna())
    return pd.DataFrame({"midpoint": midpoint, "type": kind})
