"""Reading gaze samples and areas of interest into seconds and pixels."""

from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..arrays import Array, as_list
from ..errors import DataError, check_one_of
from ..tables.columns import Table
from ..tables.doubts import ask_if_split, settled
from ..tables.files import Reading
from ..tables.sources import Column, Rows, Sources, chosen_rows, if_given, read_columns, refuse_repeats
from .positions import WIDEST, Screen, ask_about_positions, from_top_left, on_screen, pixels, trusted

SECONDS = {"s": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
INTERVALS = (2e-4, 0.5)  # Trackers sample between 5,000 and 2 times a second.
KEYS = ("user", "stimulus", "device")  # What tells viewings apart.
EDGES = ("left", "top", "right", "bottom")


def read_gaze(
    source: Sources,
    *,
    user: Column = None,
    stimulus: Column = None,
    time: str | None = None,
    x: str | None = None,
    y: str | None = None,
    device: Column = None,
    validity: Column = None,
    valid: Any = None,
    confidence: Column = None,
    min_confidence: float = 0.6,
    time_unit: str = "s",
    position_unit: str = "pixels",
    screen: Screen = None,
    origin: str | None = None,
    lost: Any = None,
    from_first_sample: bool = False,
    only: Rows = None,
    skip: Rows = None,
    **how: Unpack[Reading],
) -> pd.DataFrame:
    """Read gaze samples as `user`, `stimulus`, `device` if there is one, `time` (s), `x` and `y` (pixels).

    Positions come out counted from the screen's top left corner. A sample that is empty, off the
    screen or not trusted is lost, and gets NaN for `x` and `y`.

    Parameters
    ----------
    source
        A CSV, TSV, xlsx or JSON file, or a DataFrame. Or a file for each person: a folder, a list or a
        pattern such as ``"data/*.csv"``. With no `user`, each file's name is the person.
    only, skip
        The rows to keep and to leave out, such as ``skip={"phase": "practice"}``.
    user, stimulus, time, x, y, device
        Your columns' names, where they differ. With no user or stimulus, the file is one viewing.
        False says that there is no such column.
    validity, valid
        The column that says whether a sample can be trusted, and its values that mean yes. By
        default these are 1, true and "valid". For a tracker whose best code is 0, give ``valid=[0, 1]``.
    confidence, min_confidence
        The column of the tracker's confidence, and the least that is trusted.
    time_unit, position_unit
        "s", "ms", "us" or "ns"; and "pixels" or "fraction". Units that do not fit the data are refused.
    screen
        Its width and height in pixels. Fractions need it.
    origin
        Where the tracker counts from: "top left", or with `y` growing upward, "bottom left" or
        "centre". The last two need `screen`.
    lost
        A position, such as 0, that the tracker writes when it has lost the eyes, or a list of them.
    from_first_sample
        Count time from each viewing's first sample, for a tracker that writes its own clock.
    **how
        `header` lists the columns' names for files that have no header row. `encoding` is that of a text
        file, and `sheet` picks one of an xlsx file. `aliases` maps spellings of people and stimuli to names.

    Examples
    --------
    >>> raw = pd.DataFrame({"ms": [0, 20], "x": [0.5, -1], "y": [0.5, -1]})
    >>> read_gaze(raw, time="ms", time_unit="ms", position_unit="fraction", screen=(1280, 720))
       user  stimulus  time      x      y
    0     0         0  0.00  640.0  360.0
    1     0         0  0.02    NaN    NaN
    """
    check_one_of("time_unit", time_unit, SECONDS)
    given = {"user": user, "stimulus": stimulus, "device": device, "time": time, "x": x, "y": y}
    given |= if_given(validity=validity, confidence=confidence)
    table = chosen_rows(read_columns(source, given, ("time", "x", "y"), how), only, skip)
    refuse_repeats(table, KEYS, "say `stimulus='file'` if each is a viewing.")
    viewing, viewings = viewings_of(table)
    seconds = sample_times(table) * SECONDS[time_unit]
    for role in KEYS:
        ask_if_split(table, role, viewing, seconds, steady=True)
    typical_intervals(table, *in_order(viewing, seconds)[1:])
    if from_first_sample:
        seconds = seconds - pd.Series(seconds).groupby(viewing).transform("min").to_numpy()
    place = np.array([table.numbers("x"), table.numbers("y")])
    place[:, ~trusted(table, place, valid, min_confidence)] = np.nan
    if lost is not None:
        marks = np.isin(place, pd.to_numeric(as_list(lost), errors="coerce"))
        # A mark that could be a position counts only in both coordinates.
        place[:, marks.all(axis=0) | (marks & (place > WIDEST)).any(axis=0)] = np.nan
    place = pixels(table, place, position_unit, screen)
    ask_about_positions(table, place, viewing, screen=screen, origin=origin, lost=lost)
    place = from_top_left(place, origin, screen)
    place[:, ~on_screen(place, screen)] = np.nan
    return settled(viewings.take(viewing).reset_index(drop=True).assign(time=seconds, x=place[0], y=place[1]))


def read_aois(
    source: Sources,
    *,
    stimulus: str | None = None,
    left: str | None = None,
    top: str | None = None,
    right: str | None = None,
    bottom: str | None = None,
    start: Column = None,
    end: Column = None,
    time_unit: str = "s",
    position_unit: str = "pixels",
    screen: Screen = None,
    origin: str | None = None,
    **how: Unpack[Reading],
) -> pd.DataFrame:
    """Read areas of interest as `stimulus`, `left`, `top`, `right`, `bottom`, `start` and `end`.

    An area with no `start` or `end` is there throughout. The options are those of `read_gaze`, and your
    other columns are kept.

    Examples
    --------
    >>> read_aois(pd.DataFrame([{"stimulus": "ad", "left": 10, "top": 20, "right": 90, "bottom": 60}]))
      stimulus  left   top  right  bottom  start  end
    0       ad  10.0  20.0   90.0    60.0    NaN  NaN
    """
    check_one_of("time_unit", time_unit, SECONDS)
    given = {"stimulus": stimulus, "left": left, "top": top, "right": right, "bottom": bottom}
    table = read_columns(source, given | {"start": start, "end": end}, given, {"aliases": {}, **how})
    edges = np.array([table.numbers(edge, if_empty="An area needs all four edges.") for edge in EDGES])
    corners = pixels(table, np.hstack([edges[:2], edges[2:]]), position_unit, screen)
    edges = np.vstack(np.hsplit(from_top_left(corners, origin, screen), 2))
    advice = "These are edges, not sizes. If y grows upward, give `origin=`."
    table.refuse("right", edges[2] <= edges[0], f"right must lie right of left. {advice}")
    table.refuse("bottom", edges[3] <= edges[1], f"bottom must lie below top. {advice}")
    areas = pd.DataFrame({"stimulus": table.named("stimulus"), **dict(zip(EDGES, edges, strict=True))})
    for role in ("start", "end"):
        areas[role] = table.numbers(role) * SECONDS[time_unit] if role in table else np.nan
    table.refuse("end", areas["end"] <= areas["start"].fillna(0), "an area must end after it starts.")
    return pd.concat([areas, table.others(areas)], axis=1)


def sample_times(table: Table) -> Array:
    """The column of times, none of which may be empty."""
    return table.numbers("time", if_empty="Every sample needs a time.")


def viewings_of(table: Table) -> tuple[Array, pd.DataFrame]:
    """Each sample's viewing as a number, and each viewing's user, stimulus and device."""
    viewing, names = np.zeros(len(table.frame), np.intp), pd.DataFrame(index=[0])
    for role in KEYS:
        if role in table or role != "device":
            codes, labels = table.labels(role, few=role == "device")
            viewing, pairs = pd.factorize(viewing * len(labels) + codes)
            names = names.take(pairs // len(labels)).assign(**{role: labels.take(pairs % len(labels)).array})
    return viewing, names.reset_index(drop=True)


def in_order(viewing: Array, time: Array) -> tuple[Any, Array, Array]:
    """The order of the samples, their viewings in that order, and each one's wait for the next."""
    change = np.diff(viewing)
    order: Any = slice(None)
    if not ((change > 0) | ((change == 0) & (np.diff(time) >= 0))).all():
        order = np.lexsort((time, viewing))
    viewing, wait = viewing[order], np.diff(time[order], append=np.nan)
    wait[:-1][np.diff(viewing) != 0] = np.nan
    return order, viewing, wait


def typical_intervals(table: Table, viewing: Array, wait: Array) -> Array:
    """Each viewing's median time between samples, if it is one that a tracker could have."""
    if (wait == 0).sum() > 0.2 * len(wait):
        raise DataError(
            f"{table.name}: many samples of one viewing have the same time. Name the columns that tell "
            "viewings apart (`user=`, `stimulus=`, `device=`), and give a second viewing its own stimulus."
        )
    typical = pd.Series(np.where(wait > 0, wait, np.nan)).groupby(viewing).median()
    if not INTERVALS[0] <= (overall := typical.median() if typical.notna().any() else 0.1) <= INTERVALS[1]:
        raise DataError(
            f"{table.name}: samples would be {overall:g} seconds apart, and no eye tracker's are. "
            "Tell `read_gaze` the right `time_unit`: 's', 'ms', 'us' or 'ns'."
        )
    # A viewing with a few scattered samples has no pace of its own.
    return np.asarray(typical.where(typical <= INTERVALS[1]).fillna(overall))
