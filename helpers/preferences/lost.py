"""Signs that a tracker had lost the eyes, though it wrote a position on the screen."""

import re
from typing import Any

import numpy as np

from ..arrays import Array
from ..errors import DataError, listing
from ..tables.cells import plain_name, plain_value
from ..tables.columns import Table

TRUST = re.compile("valid|confiden|quality")
FAILED = re.compile(r"(in|not.?)valid|lost|bad|blink|missing|no.?(data|eyes?)|eyes.?not.?found")
# Nothing in a column of 0 and 1 tells trust from any other mark. There only the header can lift the doubt.
MARK = re.compile("aoi|roi|hit|target|fixat|saccad|trigger|marker|ttl|click|key|button")


def ask_if_heaped(table: Table, place: Array, kept: Array, known: list[Any]) -> None:
    """Ask about exact positions that too many of the `kept` samples share, and name the `known` marks too."""
    some = place[:, np.flatnonzero(kept)[:: 1 + kept.sum() // 20_000]]
    points, counts = np.unique(some[0] + 1j * some[1], return_counts=True)
    many = counts > max(10, 0.01 * some.shape[1])
    heaps = many & (points == 0)
    if len(points) >= 0.5 * counts[~many].sum() + 10:  # Among noise, a round point that stands alone will do.
        rounded, twins = many & (points == points.round()), (counts > 3) & (points.real == points.imag)
        likely = np.flatnonzero(rounded | twins)
        alone = [k for k in likely if counts[np.abs(points - points[k]) <= 2].sum() < 1.5 * counts[k]]
        heaps[alone] |= len(alone) <= 3
    if heaps.any():
        at = kept & np.isin(place[0] + 1j * place[1], points[heaps])
        cells = np.unique([table.numbers(role)[at] for role in "xy"], axis=1).T.tolist()
        marks = list(dict.fromkeys([*known, *(int(n) if n.is_integer() else n for xy in cells for n in xy)]))
        finding = f"many samples lie at exactly {listing(f'({x:g}, {y:g})' for x, y in cells)}"
        raise table.doubt(f"{finding}, and may be lost", "lost", marks[0] if len(marks) == 1 else marks, [])


def ask_if_flagged(table: Table, place: Array, kept: Array, viewing: Array) -> None:
    """Ask about a spare column that seems to say which of the `kept` samples can be trusted."""
    if len(table.columns) == table.frame.shape[1]:
        return
    onward, still = np.diff(viewing[kept]) == 0, (np.diff(place[:, kept]) == 0).all(axis=0)
    found = []
    for name, codes, cells in table.spare():
        values, header = [plain_value(cell) for cell in cells[:2000]], plain_name(name)
        seen = set(values) - {None}
        flag = seen <= {0, 1} or seen == {-1, 1} or {0, 4} <= seen <= {0, 1, 2, 3, 4}
        flag |= len(seen) < 6 and any(FAILED.fullmatch(str(value)) for value in seen)
        only_lost = [values[k] for k in np.setdiff1d(codes[~kept], codes[kept]) if k >= 0] if flag else []
        if len(seen) > 1 and not MARK.search(header) and any(value is not None for value in only_lost):
            return  # The tracker has blanked the positions that it does not trust.
        if ((np.diff(codes[kept]) != 0) & onward).any():
            flag = flag or _like_confidence(values, codes) or (len(seen) < 6 and _freezes(codes[kept], still))
            if TRUST.search(header) or (flag and not MARK.search(header)):
                found.append(name)
    if found:
        raise DataError(
            f"{table.name}: {listing(map(repr, found))} may say which samples to trust. If so, name it, "
            f"as in `validity={found[0]!r}` or `confidence={found[0]!r}`. If not, say `validity=False`."
        )


def _like_confidence(values: list[Any], codes: Array) -> bool:
    """Whether a column holds shares or percentages that are often sure, and sometimes not."""
    if not all(value is None or (isinstance(value, float) and 0 <= value <= 100) for value in values):
        return False
    shares = np.array([*values, None], float)[codes[codes < len(values)]]
    top, often = (100, 0.5) if (shares > 1).any() else (1, 0.15)
    return bool((shares >= 0.9 * top).mean() > often and (shares < 0.6 * top).any())


def _freezes(codes: Array, still: Array) -> bool:
    """Whether the position stands `still` under one of a column's rarer values, and seldom otherwise."""
    under = (codes[1:] == code for code in np.unique(codes[1:]))
    return any(5 <= at.sum() < len(at) / 2 and still[at].mean() > 0.7 > 2 * still[~at].mean() for at in under)
