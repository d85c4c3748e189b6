"""How fits and comparisons are drawn."""

import re

import numpy as np
import pandas as pd

from ..errors import DataError, check_one_of
from ..plotting import Axes, axes, legend_above

CRITERIA = {"aic": "AIC", "bic": "BIC", "held_out": "held-out trials"}


def wrapped(name: object) -> str:
    """A model's name on two lines if it is long, so that it fits a phone."""
    words = re.findall(r"[A-Z]*[^A-Z]+|[A-Z]+", str(name))
    half = (len(words) + 1) // 2
    return " ".join(words) if len(words) < 2 else " ".join(words[:half]) + "\n" + " ".join(words[half:])


def points(ax: Axes, x: pd.Series, y: pd.Series, flagged: pd.Series) -> None:
    """A point for each person, or a cross if their fit is flagged."""
    ax.scatter(x[~flagged], y[~flagged], s=18, alpha=0.7, color="C0", linewidths=0, label="no flag")
    if flagged.any():
        ax.scatter(x[flagged], y[flagged], s=22, alpha=0.8, color="C1", marker="x", label="flagged")
        legend_above(ax)


def grid(table: pd.DataFrame, best: pd.Series, ax: "Axes | None") -> Axes:
    """A likelihood curve, or a map of the drop from the best point."""
    import seaborn as sns

    varied = [name for name in table.columns[:-1] if table[name].nunique() > 1]
    if len(varied) not in (1, 2):
        raise DataError(f"A grid can be drawn when one or two parameters vary, not {len(varied)}.")
    ax, x, y = axes(ax), varied[0], [*varied, "log_likelihood"][1]
    if len(varied) == 1:
        sns.lineplot(table[np.isfinite(table[y])], x=x, y=y, errorbar=None, ax=ax)
    else:
        drop = best["log_likelihood"] - table.groupby([y, x])["log_likelihood"].max().unstack()
        levels = [0, 1, 3, 10, 30, 100]
        colours = sns.color_palette("mako", len(levels) + 1)[1:]
        bands = ax.contourf(
            drop.columns, drop.index, drop.clip(upper=1e9), levels, colors=colours, extend="max"
        )
        ax.figure.colorbar(bands, ax=ax, label="Log-likelihood below the best")
    ax.plot(best[x], best[y], "X", color="C1", markersize=10, markeredgecolor="white", clip_on=False)
    ax.set(xlabel=x, ylabel="Log-likelihood" if len(varied) == 1 else y)
    return ax


def estimates(table: pd.DataFrame, names: list[str], x: str | None, y: str | None, ax: "Axes | None") -> Axes:
    """A histogram of one parameter, or one parameter against another."""
    import seaborn as sns

    if x is None:
        x, *rest = [name for name in names if name != y] or [""]
        y = y or next(iter(rest), None)
    check_one_of("x", x, names)
    ax = axes(ax)
    if y is None:
        sns.histplot(table, x=x, ax=ax)
        ax.locator_params("y", integer=True)
    else:
        check_one_of("y", y, names)
        points(ax, table[x], table[y], table["flags"] != "")
    ax.set(xlabel=f"Estimated {x}", ylabel=f"Estimated {y}" if y else "People")
    return ax


def wins(counts: pd.Series, by: str, ax: "Axes | None") -> Axes:
    """How many people each model fits best."""
    ax = axes(ax)
    bars = ax.barh([wrapped(name) for name in counts.index], counts)
    ax.bar_label(bars, fmt=lambda n: f"{round(n, 1):g}", padding=3)
    ax.set(xlabel=f"People best fitted, by {CRITERIA[by]}", ylim=(len(counts) - 0.5, -0.5))
    ax.margins(x=0.12)
    ax.grid(False, axis="y")
    return ax
