"""Where a tracker says that the eyes were: its units, its origin, and which samples to trust."""

from typing import Any

import numpy as np

from ..arrays import Array, as_list
from ..errors import DataError, check_number, check_one_of
from ..tables.columns import Table
from .lost import ask_if_flagged, ask_if_heaped

Screen = tuple[float, float] | None
ORIGINS = {"top left": (0, 0), "bottom left": (0, 1), "centre": (0.5, 0.5), "center": (0.5, 0.5)}
WIDEST = 8192  # No single screen has more pixels across.


def pixels(table: Table, place: Array, unit: str = "pixels", screen: Screen = None) -> Array:
    """Positions, as (x, y) x samples, in pixels. Those that look like the other unit are refused."""
    check_one_of("position_unit", unit, ["pixels", "fraction"])
    if screen is not None or unit == "fraction":
        _check_screen(screen)
    size = np.abs(place)
    small = ((size <= 1.5).all(axis=0) & ((place > 0).any(axis=0) | (size < 1).all(axis=0))).sum()
    large = ((place > 1.5).any(axis=0) & (size < WIDEST).all(axis=0)).sum()
    if unit == "pixels" and small > 9 * large:
        advice = "Give `position_unit='fraction'` and `screen=`."
        raise DataError(f"{table.name}: positions look like fractions. {advice}")
    if unit == "fraction" and large > small:
        raise DataError(f"{table.name}: most positions are above 1. Read them with `position_unit='pixels'`.")
    return place * np.reshape(screen or 1, (-1, 1)) if unit == "fraction" else place


def _check_screen(screen: Any) -> None:
    pair = isinstance(screen, tuple | list) and len(screen) == 2
    if not (pair and all(np.isreal(n) and n > 10 for n in screen)):
        raise DataError(f"`screen` must be its size in pixels, such as (1920, 1080), not {screen!r}.")


def from_top_left(place: Array, origin: str | None, screen: Screen) -> Array:
    """Pixels counted from `origin`, as counted from the top left corner with y growing downward."""
    if origin in (None, "top left"):
        return place
    check_one_of("origin", origin, ORIGINS)
    _check_screen(screen)
    return (place.T * (1, -1) + np.multiply(ORIGINS[str(origin)], screen or 1)).T


def on_screen(place: Array, screen: Screen) -> Array:
    """Which pixels, counted from the top left corner, lie on the screen."""
    width, height = screen or (np.inf, np.inf)
    return (place[0] >= 0) & (place[0] <= width) & (place[1] >= 0) & (place[1] <= height)


def trusted(table: Table, place: Array, valid: Any, min_confidence: float) -> Array:
    """The samples that the validity and confidence columns vouch for."""
    good = np.ones(place.shape[1], bool)
    if valid is not None:
        if "validity" not in table:
            raise DataError("`valid` needs its column. Name that with `validity=`.")
        good = table.holds("validity", valid)
    elif "validity" in table:
        advice = "Say which values mean valid, as in `valid=[0, 1]`, or name a confidence with `confidence=`."
        meanings = {1: True, "valid": True, 0: False, "invalid": False, None: False}
        good = table.coded("validity", meanings, f"these are no plain yes or no. {advice}") == 1
        placed = (place > 0).all(axis=0)
        scarce = (placed & good).sum() < 0.1 * placed.sum()
        table.refuse("validity", placed & ~good & scarce, f"hardly any position is marked 1. {advice}")
    if "confidence" in table:
        check_number("min_confidence", min_confidence, "a number", np.isfinite)
        confidence = table.numbers("confidence")
        percent = (confidence > 1.5) & (0 < min_confidence <= 1)
        table.refuse("confidence", percent, "above 1. Give `min_confidence=` on the same scale.")
        good &= confidence >= min_confidence
    return good


def ask_about_positions(
    table: Table, place: Array, viewing: Array, screen: Screen = None, origin: Any = None, lost: Any = None
) -> None:
    """Ask about pixels that may be marks of a lost sample, or be counted from elsewhere."""
    advice = "If this marks a lost sample, tell `read_gaze` with `lost=`. If it is real, give `screen=`."
    for role, values in zip("xy", place, strict=True):
        table.refuse(role, (values > WIDEST) & (screen is None), f"beyond any screen. {advice}")
    seen = on_screen(from_top_left(place, origin, screen), screen)
    if table.lacks("validity") and table.lacks("confidence"):
        ask_if_flagged(table, place, seen, viewing)
    if as_list(lost):
        ask_if_heaped(table, place, seen, [] if lost is None else as_list(lost))
    negative = place[:, (place < 0).any(axis=0)]
    many = negative.shape[1] > 0.4 * np.isfinite(place[0]).sum()
    if origin is None and many and len(np.unique(negative[:, :1000])) > 20:
        finding = "many positions are negative, so they may count from the middle of the screen"
        raise table.doubt(finding, "origin", "centre", "top left")
