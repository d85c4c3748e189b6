"""Files that can be read, but may mean something else. Every reader asks its questions through these.

A question names the keyword that settles it either way. Names are judged in `names`.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .columns import Table, plain_name, plain_value
from .errors import DataError, listing

Array = NDArray[Any]
# Nothing in the values tells Ann and Bo, mixed at random, from two places. There the header may.
PERSON = re.compile(
    "(participant|subj(ect)?|user|player|person|viewer|worker|respondent|prolific)(p?id|nr|number|name)?"
)
NUMBERED = re.compile(r"(?=.*\d)(?=.*[^\W\d_])\S+|\d{3,}")
DATED = re.compile(r"\d+([-/.:]\d+)+([ T].*)?|\d*[.,]\d+")


def settled(frame: pd.DataFrame | pd.Series) -> Any:
    """Mark a reader's result, so that functions which take it do not ask their questions again."""
    frame.attrs["settled"] = True
    return frame


def reread(reader: Callable[..., Any], frame: Any, **answers: Any) -> Any:
    """Check a frame with its reader. If it came from there, its questions have these `answers`."""
    return reader(frame, **answers) if getattr(frame, "attrs", {}).get("settled") else reader(frame)


def ask_if_split(table: Table, role: str, within: Array, order: Array | None, numbered: bool = True) -> None:
    """With no column for `role`, ask about a spare one that seems to split the rows into people.

    It does if the `order` (trial numbers or times) starts again where it changes, among rows that are
    alike in `within`. With no order, it does if its values take turns or keep to stretches of rows.
    So do values that are `numbered` like P01 or 101, unless a trial counter runs through them at random.
    """
    if not table.lacks(role) or len(table.columns) == table.frame.shape[1]:
        return
    rows = np.argsort(within, kind="stable")
    onward = np.diff(within[rows]) == 0
    step = np.zeros(len(onward)) if order is None else np.diff(order[rows])
    restarts = onward & (step < 0 if (step > 0).sum() >= (step < 0).sum() else step > 0)
    found = {}
    for name, codes, cells in _labelling(table):
        counts, changes = np.bincount(codes), onward & (np.diff(codes[rows]) != 0)
        stretches = 1 + np.count_nonzero(np.diff(codes))
        worded = any(isinstance(plain_value(cell), str) for cell in cells)
        if order is None:
            splits = stretches <= 2 * len(cells) or (codes[len(cells) :] == codes[: -len(cells)]).all()
        else:
            splits = (changes & restarts).sum() > max(0.9 * restarts.sum(), 0.6 * changes.sum())
        if numbered and all(map(NUMBERED.fullmatch, cells)):
            splits |= stretches == len(cells) or (worded and not (step == 1).all())
        if (splits and np.quantile(counts, 0.25) >= 3) or (
            role in ("participant", "user") and PERSON.fullmatch(plain_name(name))
        ):
            found[name] = len(cells)
    if names := sorted(found, key=found.__getitem__, reverse=True):
        raise DataError(
            f"{table.name}: the rows fall into groups by {listing(map(repr, names))}, which may be the "
            f"{role}. If so, name it to the reader, as in `{role}={names[0]!r}`. If there is only one "
            f"{role}, say `{role}=False`."
        )


def _labelling(table: Table) -> Iterator[tuple[Any, Array, list[str]]]:
    """The spare columns that could be labels: their values repeat, and are no dates, fractions or truths."""
    for name, codes, cells in table.spare():
        texts = [str(cell).strip().removesuffix(".0") for cell in cells] if len(cells) < len(codes) else []
        if len(texts) > 1 and not any(map(DATED.fullmatch, texts)) and not _truths(texts):
            if codes.min() >= 0:
                yield name, codes.astype(np.intp), texts
            elif (codes < 0).mean() < 0.5:
                yield name, np.where(codes < 0, len(texts), codes), [*texts, texts[0]]


def _truths(texts: list[str]) -> bool:
    return {text.casefold() for text in texts} <= {"true", "false", "yes", "no"}


def without_codes(table: Table, role: str, missing: Any, scale: bool = False) -> Array:
    """A column of numbers, with NaN for the marks in `missing`. Any other stray code is asked about.

    Answers on a `scale` leave no holes, so there a smaller gap is enough.
    """
    marks = list(missing) if pd.api.types.is_list_like(missing) else [missing]
    skip = None
    if missing is not None and marks:
        codes, values = table.values(role)
        skip = np.array([value in set(map(plain_value, marks)) for value in values])[codes]
    numbers = table.numbers(role, skip)
    if marks and (stray := _stray(*np.unique(numbers[~np.isnan(numbers)], return_counts=True), scale)):
        given = [*(mark for mark in marks if mark is not None), *map(int, stray)]
        table.refuse(
            role,
            np.isin(numbers, stray),
            f"unlike the other values. If this marks no answer, say `missing={given}`; if it is real, "
            "say `missing=[]`.",
        )
    return numbers


def _stray(values: Array, counts: Array, scale: bool) -> list[float]:
    """Up to three whole numbers at either end of the sorted `values` that stand apart from the rest."""
    n = len(values)
    for low, high in sorted(np.ndindex(4, 4), key=sum)[:0:-1]:
        if low + high + 2 > n:
            continue
        rest, ends = values[low : n - high], np.r_[0:low, n - high : n]
        # For each end with strays: the gap, the rows just inside it, and the rows beyond it.
        sides = [(rest[0] - values[low - 1], counts[low], counts[:low])] if low else []
        sides += [(values[-high] - rest[-1], counts[-high - 1], counts[-high:])] if high else []
        codes = not (values[ends] % 1).any() and (values[:low] <= 0).all()
        if codes and counts[ends].sum() < 0.8 * counts.sum() and all(_apart(rest, *s, scale) for s in sides):
            return list(values[ends])
    if scale and n > 4:
        # The one negative answer; or a heap at zero, with a dip between it and the usual answers.
        heap = values[0] == 0 and n <= 21 and min(counts[0], counts[2:].max()) > 2 * counts[1] + 10
        if values[0] < 0 <= values[1] or heap:
            return [values[0]]
    return []


def _apart(rest: Array, gap: float, inside: Any, beyond: Array, scale: bool) -> bool:
    """Whether a gap beside the `rest` is too wide for chance."""
    span, steps = rest[-1] - rest[0], np.diff(rest)
    if not scale:  # One great day is possible. The very same great day twice is a code.
        return len(rest) >= 10 and gap >= span * (1 if beyond.max() > 1 else 10)
    if len(rest) < 3 or (rest * 2 % 1).any():
        return gap > span * (5 if len(rest) < 3 else 2)
    expected = (gap / steps[0] - 1) * np.sqrt(inside * beyond.sum())  # Rows that the hole should hold.
    return gap >= max(span, 3 * steps.min()) or (np.allclose(steps, steps[0]) and expected >= 6)


def heaped(place: Array) -> Array | None:
    """An exact position, of (x, y) x samples, that far too many samples share: (0, 0), or any among noise."""
    some = place[:, :: 1 + place.shape[1] // 20_000]
    points, counts = np.unique(some[0] + 1j * some[1], return_counts=True)
    many = counts > max(10, 0.01 * some.shape[1])
    if not (many & (points == 0)).any() and (many.sum() != 1 or len(points) < 0.5 * counts[~many].sum() + 10):
        return None
    point = 0j if (many & (points == 0)).any() else points[many][0]
    return np.array([point.real, point.imag])


def never_rewarded(choice: Array, points: Array, bold: bool) -> list[int]:
    """The choices that always earn the same and no gain, where others' luck makes that hard to believe.

    If `bold`, it is enough to be the only such choice.
    """
    each = pd.Series(points).groupby(choice).agg(["size", "min", "max"])
    dead = each[(each["min"] == each["max"]) & (each["max"] <= max(0, points.min()))]
    if len(each) - len(dead) < 2:
        return []
    others = points[~np.isin(choice, dead.index)]
    chance = np.array([(others == value).mean() for value in dead["max"]]) ** dead["size"].to_numpy()
    alone = bold and len(dead) == 1 and (len(choice) >= 20 or chance[0] < 0.1)
    return list(dead.index[(chance < 1e-3 / len(each)) | alone])


def ask_if_flagged(table: Table, kept: Array, viewing: Array) -> None:
    """Ask about a spare column that seems to say which of the `kept` samples can be trusted."""
    found = []
    for name, codes, cells in table.spare():
        values = [plain_value(cell) for cell in cells[:2000]]
        seen = set(values) - {None}
        flag = seen <= {0, 1} or seen <= {"valid", "invalid"} or {0, 4} <= seen <= {0, 1, 2, 3, 4}
        if flag and len(seen) > 1 and len(np.setdiff1d(codes[~kept], codes[kept])):
            return  # The tracker has blanked the positions that it does not trust.
        if all(isinstance(value, float) and 0 <= value <= 1 for value in seen) and not flag:
            shares = np.array([*values, None], float)[codes[codes < len(values)]]
            flag = (shares >= 0.9).mean() > 0.15 and (shares < 0.6).any()  # Often sure, sometimes not.
        varies = ((np.diff(codes[kept]) != 0) & (np.diff(viewing[kept]) == 0)).any()
        if varies and (flag or re.search("valid|confiden", plain_name(name))):
            found.append(name)
    if found:
        raise DataError(
            f"{table.name}: {listing(map(repr, found))} may say which samples to trust. If so, name it, "
            f"as in `validity={found[0]!r}` or `confidence={found[0]!r}`. If not, say `validity=False`."
        )
