"""Rewards: in their own units, from 0 to 1, and where there was no feedback."""

from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Array
from ...errors import DataError, listing
from ...tables.columns import Table


def points_of(table: Table, skip: Array) -> Array:
    """The rewards in their own units: the sum of their columns, or NaN if all are empty or to `skip`."""
    roles = [role for role in table.columns if role.startswith("reward")]
    parts = np.array([table.numbers(role, skip) * (-1 if "-" in role else 1) for role in roles])
    if len(roles) > 1 and not (parts < 0).any():
        raise DataError(
            f"{table.name}: {listing(repr(table.columns[role]) for role in roles)} would be added up, with "
            "nothing taken away. Say `reward=['gain', '-loss']` if losses are written as positive numbers, "
            "and `reward=['gain', 'loss']` if they are negative."
        )
    return np.where(np.isnan(parts).all(axis=0), np.nan, np.nansum(parts, axis=0))


def check_feedback(table: Table, points: Array, explained: Array, order: Array, game: Array) -> None:
    """Refuse choices with no reward, unless that is `explained`, or they can be a test of what is on offer.

    Such a test ends a game. `game` numbers everyone's games, for the rows in `order`.
    """
    unexplained, paid = np.isnan(points) & ~explained, pd.Series(~np.isnan(points[order]))
    if "offered_1" in table and unexplained.any():
        ending = paid.groupby(game).cummax() & ~paid[::-1].groupby(game[::-1]).cummax()[::-1]
        unexplained[order[ending]] = False
    table.refuse(
        "reward",
        unexplained,
        "a choice with no reward. Fill it in, or say what these rows are: missed trials, with `missing=`; "
        f"trials with no feedback, with `no_feedback={{{table.columns['reward']!r}: ''}}`; or other screens, "
        "with `skip=`.",
    )


def rescaled(table: Table, reward: Array, reward_range: Any) -> Array:
    """Rewards from 0 to 1. Where there can be losses, zero points lies in the middle."""
    try:
        low, high = map(float, (0, 1) if reward_range is None else reward_range)
    except (TypeError, ValueError):
        low = high = 0
    if not -np.inf < low < high < np.inf:
        raise DataError(f"`reward_range` must be (lowest, highest), not {reward_range!r}.")
    advice = "Tell `read_trials` the lowest and highest possible with `reward_range=(lowest, highest)`."
    if (outside := (reward < low) | (reward > high)).any():
        found = f"These run from {np.nanmin(reward):g} to {np.nanmax(reward):g}."
        table.refuse("reward", outside, f"rewards must lie from {low:g} to {high:g}. {found} {advice}")
    return 0.5 + reward / (2 * max(-low, high)) if low < 0 else (reward - low) / (high - low)
