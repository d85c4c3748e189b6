"""How the evaluations draw themselves. Loaded only when something is drawn."""

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ..errors import check_one_of
from ..plotting import axes, legend_above


def scores(table: pd.DataFrame, group: str, x: str, y: str, ax: Axes | None) -> Axes:
    """One measure against another, with a line or a point for each filter."""
    for name, column in (("x", x), ("y", y)):
        check_one_of(name, column, table.columns.drop(group))
    style = {"hue": group, "style": group, "markers": True, "markersize": 8}
    ax = sns.lineplot(table, x=x, y=y, sort=False, estimator=None, ax=axes(ax), **style)
    if x == "day":
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set(xlabel=x.capitalize(), ylabel=y.capitalize())
    return legend_above(ax, 3 if table[group].astype(str).str.len().max() < 10 else 2)


def field(table: pd.DataFrame, ax: Axes | None) -> Axes:
    """What each person gained and lost."""
    ax, recall = axes(ax), table["automatic"] / (table["automatic"] + table["manual"])
    ax.scatter(100 * recall, 100 * table["lost"] / table["wanted"])
    ax.set(xlabel="Filter recall (%)", ylabel="Wanted notifications lost (%)")
    return ax
