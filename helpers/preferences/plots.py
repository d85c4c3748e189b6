"""Plots of gaze, profiles and similarity."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..errors import DataError, listing
from ..plotting import Axes, axes, legend_above
from ..tables.doubts import reread
from ..tables.names import respelt
from .gaze_files import read_aois, read_gaze
from .profiles import checked_profiles


def plot_gaze(
    samples: pd.DataFrame,
    aois: pd.DataFrame,
    ax: "Axes | None" = None,
    *,
    screen: tuple[float, float] | None = None,
) -> Axes:
    """Draw the samples of one stimulus over its areas. An area that is there for a time is dashed.

    >>> from helpers.preferences import simulate_study
    >>> study = simulate_study(2, rng=0)
    >>> len(plot_gaze(study.gaze.query("stimulus == 'game'"), study.aois).patches)
    2
    """
    from matplotlib.patches import Rectangle

    samples = reread(read_gaze, samples, lost=[], validity=False, aliases={})
    aois, ax = read_aois(aois), axes(ax)
    if len(stimuli := samples["stimulus"].unique()) > 1:
        raise DataError(f"Pick the samples of one stimulus. These are of {listing(stimuli)}.")
    ax.scatter(samples["x"], samples["y"], s=10, alpha=0.5, linewidths=0)
    for area in aois[respelt(pd.Index(aois["stimulus"]), pd.Index(stimuli), {}) == stimuli[0]].itertuples():
        size = (area.right - area.left, area.bottom - area.top)
        style = "-" if pd.isna([area.start, area.end]).all() else "--"
        ax.add_patch(Rectangle((area.left, area.top), *size, fill=False, color="C1", lw=2, ls=style))
    width, height = screen or ax.dataLim.max
    ax.set(xlim=(0, width), ylim=(height, 0), xlabel="x (pixels)", ylabel="y (pixels)", aspect="equal")
    return ax


def plot_profiles(
    profiles: pd.DataFrame, users: Sequence[Any] | None = None, ax: "Axes | None" = None
) -> Axes:
    """Draw some users' preferences, by default the first three's, as stems from the average person's 100.

    >>> plot_profiles(pd.DataFrame({"art": [150, 50], "food": [80, 120]})).get_ylabel()
    'Preference (average = 100)'
    """
    profiles, ax = checked_profiles(profiles), axes(ax)
    chosen = list(profiles.index[:3] if users is None else users)
    if unknown := [user for user in chosen if user not in profiles.index]:
        raise DataError(f"There is no profile for {listing(unknown)}.")
    places = np.arange(profiles.shape[1])
    for n, user in enumerate(chosen):
        beside = places + 0.6 * (n - (len(chosen) - 1) / 2) / len(chosen)
        ax.vlines(beside, 100, profiles.loc[user], color=f"C{n}")
        ax.plot(beside, profiles.loc[user], "os^Dv"[n % 5], color=f"C{n}", label=str(user))
    ax.set_xticks(places, profiles.columns.map(str))
    ax.grid(False, axis="x")
    ax.axhline(100, color="0.6", linewidth=1, zorder=1)
    ax.set(xlabel="Category", ylabel="Preference (average = 100)")
    return legend_above(ax, 3)


def plot_similarity(table: pd.DataFrame, groups: pd.Series | None = None, ax: "Axes | None" = None) -> Axes:
    """Draw a similarity table. With `groups`, users are sorted by group, and each group is framed.

    >>> len(plot_similarity(pd.DataFrame([[1, 0.2], [0.2, 1]]), pd.Series(["a", "b"])).patches)
    2
    """
    from matplotlib.patches import Rectangle

    table, ax = checked_profiles(table, "table"), axes(ax)
    if groups is not None:
        groups = groups.reindex(table.index).fillna("no group").sort_values(kind="stable")
    order, n = table.index if groups is None else groups.index, len(table)
    image = ax.imshow(table.loc[order, order], "RdBu_r", vmin=-1, vmax=1, extent=(0, n, n, 0), aspect="auto")
    ax.figure.colorbar(image, label="Similarity (r)")
    ax.set_yticks(np.arange(0.5, n, every := 1 + n // 13), map(str, order[::every]))
    if groups is not None:
        sizes = groups.value_counts(sort=False)
        for size, start in zip(sizes, sizes.cumsum() - sizes, strict=True):
            ax.add_patch(Rectangle((start, start), size, size, fill=False, color="black", linewidth=1.5))
        names = [str(name).replace(", ", ",\n") for name in sizes.index]
        ax.set_yticks(sizes.cumsum() - sizes / 2, names)
    ax.set(xlabel="The same users, in the same order", xticks=[])
    ax.grid(False)
    return ax
