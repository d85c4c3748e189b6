"""Files that can be read, but may mean something else. Every reader asks its questions through these.

A question names the keyword that settles it either way. Names are judged in `names`.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array, as_list
from ..errors import listing
from .cells import plain_name, plain_value
from .columns import Table

# Nothing in the values tells Ann and Bo, mixed at random, from two places. There the header may.
PERSON = re.compile(
    "(participant|subj(ect)?|user|player|person|viewer|worker|respondent|prolific)(p?id|nr|number|name)?"
)
# Nor does anything tell three people in a row from three blocks. There only the header can lift the doubt.
PART = re.compile("block|phase|stage|condition|^(cond|half|day|week|month)")
PRACTICE = re.compile(r"(?i)(\S*[_/-])?(prac(ti[cs]e.{0,16}|[ _-]?(trials?|blocks?)?\d*)|warm.?up)")
PRACTICE_FLAG = re.compile(r"(is)?(prac(ti[cs]e)?|warmup)(trials?|blocks?|phase|round)?")
NUMBERED = re.compile(r"(?=.*\d)(?=.*[^\W\d_])\S+|\d{3,}")
DATED = re.compile(r"\d+([-/.:]\d+)+([ T].*)?|\d*[.,]\d+")


def settled(frame: pd.DataFrame | pd.Series) -> Any:
    """Mark a reader's result, so that functions which take it do not ask their questions again."""
    frame.attrs["settled"] = True
    return frame


def reread(reader: Callable[..., Any], frame: Any, **answers: Any) -> Any:
    """Check a frame with its reader. If it came from there, its questions have these `answers`."""
    return reader(frame, **answers) if getattr(frame, "attrs", {}).get("settled") else reader(frame)


def ask_if_split(table: Table, role: str, within: Array, order: Array | None, steady: bool = False) -> None:
    """With no column for `role`, ask about a spare one that seems to split the rows into people.

    It does if the `order` (trial numbers or times) starts again where it changes, among rows that are
    alike in `within`. A `steady` clock may pause there instead. Otherwise it may be `_laid_out` like people.
    """
    if not table.lacks(role) or len(table.columns) == table.frame.shape[1]:
        return
    rows = np.argsort(within, kind="stable")
    onward = np.diff(within[rows]) == 0
    step = np.zeros(len(onward)) if order is None else np.diff(order[rows])
    breaks = [onward & (step < 0 if (step > 0).sum() >= (step < 0).sum() else step > 0)]
    if steady and onward.any():
        breaks.append(onward & (step > 200 * np.median(np.abs(step[onward]))))
    found = {}
    for name, codes, cells in _labelling(table):
        changes, header = onward & (np.diff(codes[rows]) != 0), plain_name(name)
        splits = any((changes & at).sum() > max(0.9 * at.sum(), 0.6 * changes.sum()) for at in breaks)
        if not steady and not PART.search(header) and (order is None or changes.any()):
            splits |= _laid_out(codes, cells, ordered=order is not None, counted=(step == 1).all())
        if (splits and np.quantile(np.bincount(codes), 0.25) >= 3) or (
            role in ("participant", "user") and PERSON.fullmatch(header)
        ):
            found[name] = len(cells)
    if names := sorted(found, key=found.__getitem__, reverse=True):
        finding = f"the rows fall into groups by {listing(map(repr, names))}, which may be the {role}"
        raise table.doubt(finding, role, names[0])


def ask_if_practice(table: Table, skip: dict[str, Any]) -> None:
    """Ask about a column whose early rows mark practice. The answer adds to what the user chose to `skip`."""
    free_text = {role: table.columns[role] for role in ("app", "title", "sender", "item") if role in table}
    for name, _, early in replace(table, columns=free_text).spare(slice(2000)):
        if name not in skip and any(_marks_practice(name, cell) for cell in early[:20]):
            cells = table.frame[name].unique().tolist()
            if len(marks := [cell for cell in cells if _marks_practice(name, cell)]) < len(cells):
                finding = f"{name!r} seems to mark practice, which you may want to leave out"
                raise table.doubt(finding, "skip", skip | {name: marks}, skip and skip | {name: []})


def _marks_practice(name: Any, cell: Any) -> bool:
    """Whether a cell says "practice", is true in a column called that, or counts PsychoPy's practice loop."""
    if re.fullmatch(r"(?i).*prac.*\.thisN", str(name)):
        return plain_value(cell) is not None
    return bool(
        PRACTICE.fullmatch(str(cell)) or PRACTICE_FLAG.fullmatch(plain_name(name)) and plain_value(cell) == 1
    )


def _laid_out(codes: Array, cells: list[str], ordered: bool, counted: bool) -> bool:
    """Whether labels lie as people's do: each in a stretch of rows, or taking turns.

    Where the rows are `ordered`, the labels must also look like people's: several words, or ids such as
    P01 and 101. Ids like P01 may come in any order, unless the rows are `counted` 1, 2, 3 throughout.
    """
    turns, n = codes[np.diff(codes, prepend=-1) != 0], len(cells)
    worded = any(isinstance(plain_value(cell), str) for cell in cells)
    if all(map(NUMBERED.fullmatch, cells)) and (len(turns) == n or (worded and not counted)):
        return True
    if ordered:
        return worded and len(turns) == n > 2
    rounds = 1 + (np.diff(turns) < 0).sum()  # People come up about once in each, and three or more of them.
    in_rounds = 2.5 * rounds < len(turns) and rounds < 1.1 * np.median(np.bincount(turns))
    return bool(len(turns) <= 2 * n or in_rounds or (codes[n:] == codes[:-n]).all())


def _labelling(table: Table) -> Iterator[tuple[Any, Array, list[str]]]:
    """The spare columns that could be labels: their values repeat, and are no dates, fractions or truths."""
    for name, codes, cells in table.spare():
        texts = [str(cell).strip().removesuffix(".0") for cell in cells] if len(cells) < len(codes) else []
        truths = {text.casefold() for text in texts} <= {"true", "false", "yes", "no"}
        if (
            len(texts) > 1
            and not any(map(DATED.fullmatch, texts))
            and not truths
            and (codes < 0).mean() < 0.5
        ):
            gaps = texts[:1] if codes.min() < 0 else []  # Empty cells count as one more label like the rest.
            yield name, np.where(codes < 0, len(texts), codes.astype(np.intp)), texts + gaps


def without_codes(table: Table, role: str, missing: Any, scale: bool = False) -> Array:
    """A column of numbers, with NaN for the marks in `missing`. Any other stray code is asked about.

    Answers on a `scale` leave no holes, so there a smaller gap is enough.
    """
    marks = [] if missing is None else as_list(missing)
    numbers = table.numbers(role, table.holds(role, marks) if marks else None)
    if as_list(missing) and (
        stray := _stray(*np.unique(numbers[~np.isnan(numbers)], return_counts=True), scale)
    ):
        advice = (
            f"If this marks no answer, say `missing={[*marks, *map(int, stray)]}`. If not, say `missing=[]`."
        )
        table.refuse(role, np.isin(numbers, stray), f"unlike the other values. {advice}")
    return numbers


def _stray(values: Array, counts: Array, scale: bool) -> list[float]:
    """Up to three whole numbers at either end of the sorted `values` that stand apart from the rest."""
    n = len(values)
    for low, high in sorted(np.ndindex(4, 4), key=sum)[:0:-1]:
        if low + high + 2 > n:
            continue
        rest, ends = values[low : n - high], np.r_[0:low, n - high : n]
        # For each end: the gap, the rows just inside it, and the values and rows beyond it.
        below = (rest[0] - values[low - 1], counts[low], values[:low], counts[:low])
        above = (values[-high] - rest[-1], counts[-high - 1], values[-high:], counts[-high:])
        sides = [side for side, strays in ((below, low), (above, high)) if strays]
        codes = not ((values[ends] % 1).any() or (values[:low] > 0).any())
        # A scale may skip its zero, and a slider's end may lie far from most answers.
        codes &= not any(np.array_equal(-end[::-1], rest) for end in (values[:low], values[n - high :]))
        codes &= not (scale and n > 21 and 100 in values[ends])
        if codes and counts[ends].sum() < 0.8 * counts.sum() and all(_apart(rest, scale, *s) for s in sides):
            return list(values[ends])
    if scale and n > 4:
        # The one negative answer; or a heap at zero, with a dip between it and the usual answers.
        heap = values[0] == 0 and n <= 21 and min(counts[0], counts[2:].max()) > 2 * counts[1] + 10
        if values[0] < 0 <= values[1] or heap:
            return [values[0]]
    return []


def _apart(rest: Array, scale: bool, gap: float, inside: Any, far: Array, beyond: Array) -> bool:
    """Whether a gap beside the `rest` is too wide for chance."""
    span, steps = rest[-1] - rest[0], np.diff(rest)
    if not scale:  # One great day is possible. The very same great day twice is a code, and so is 999.
        coded = beyond.max() > 1 or any(set(f"{abs(value):.0f}") == {"9"} for value in far)
        return len(rest) >= 10 and gap >= span * (1 if coded else 30)
    if len(rest) < 3 or (rest * 2 % 1).any():
        return gap > span * (5 if len(rest) < 3 else 2)
    expected = (gap / steps[0] - 1) * np.sqrt(inside * beyond.sum())  # Rows that the hole should hold.
    return gap >= max(span, 3 * steps.min()) or (np.allclose(steps, steps[0]) and expected >= 6)
