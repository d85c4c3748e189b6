"""How wrong numbers stand to the right ones: a sign, a factor, a logarithm, rounding."""

import math
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]
EVIDENCE = 3  # Wrong cases with different right answers, before a pattern counts as more than chance.
FIXED: dict[str, Callable[[Numbers], Numbers]] = {
    "is the opposite of the right one: every true is false, and every false is true": lambda r: np.where(
        np.isin(r, (0, 1)).all(), 1 - r, np.nan
    ),
    "has the right size, but the wrong sign": np.negative,
    "has lost its sign: it is never negative, even where it should be": np.abs,
    "is 1 minus the right one. Are you measuring the opposite event?": lambda r: 1 - r,
    "is upside down: it is 1 divided by the right one": lambda r: 1 / r,
    "is the right one before a logarithm is taken": np.exp,
    "is the logarithm of the right one": np.log,
    "is the square of the right one. Is a square root missing?": np.square,
    "is the square root of the right one": np.sqrt,
    "is on the scale of base-2 logarithms, where natural ones are meant": lambda r: r / math.log(2),
    "is on the scale of base-10 logarithms, where natural ones are meant": lambda r: r / math.log(10),
    "is on the scale of natural logarithms, where base-2 ones are meant": lambda r: r * math.log(2),
    "is 100 times too large. Is it a percentage where a share is asked for?": lambda r: 100 * r,
    "is 100 times too small. Is it a share where a percentage is asked for?": lambda r: r / 100,
    "is 1 too high. Does the counting start at 0 or at 1, and is the last one included?": lambda r: r + 1,
    "is 1 too low. Does the counting start at 0 or at 1, and is the last one included?": lambda r: r - 1,
    "has lost its fractions. An array of integers drops them, and so do `//` and `int`": np.trunc,
    "has been rounded down. Return it as it is": np.floor,
    "has been rounded up. Return it as it is": np.ceil,
    "is a running total of the right values": np.cumsum,
    "is the step from each right value to the next, not the values themselves": lambda r: np.diff(
        r, prepend=0
    ),
}


def relation(pairs: list[tuple[Numbers, Numbers]], sizes: dict[str, Numbers], tolerance: float) -> str:
    """Words that follow "Your result", if one pattern explains every (right, given) pair.

    `sizes` holds a number for each pair, such as an argument or its length, by its name in words.
    """

    def close(one: Numbers, other: Numbers | float) -> bool:
        size = np.abs(np.nan_to_num(one, posinf=0, neginf=0)).max(initial=0)
        return bool(np.isclose(one, other, max(tolerance, 1e-6), 1e-9 * size, equal_nan=True).all())

    wrong = [(right, given) for right, given in pairs if not close(right, given)]
    if len({right.tobytes() for right, _ in wrong}) < EVIDENCE:
        return ""
    with np.errstate(all="ignore"):
        for digits in range(7):
            if all(close(right.round(digits), given) for right, given in pairs):
                return "has been rounded. Return every digit, and round only what you print"
        for words, change in FIXED.items():
            if all(close(change(right), given) for right, given in pairs):
                return words
        if np.isin(np.concatenate([right for right, _ in pairs]), (0, 1)).all():
            return ""
        return next(_fitted(pairs, sizes, close), "")


def _fitted(
    pairs: list[tuple[Numbers, Numbers]], sizes: dict[str, Numbers], close: Callable[..., bool]
) -> Iterator[str]:
    """Patterns with one free number in each case: a factor, or an amount that is added."""
    factors, gaps = np.full((2, len(pairs)), np.nan)
    scaled = shifted = True
    for case, (right, given) in enumerate(pairs):
        if (usable := np.isfinite(right) & (right != 0)).any():
            factors[case], gaps[case] = (given / right)[usable][0], (given - right)[usable][0]
            scaled &= close(factors[case] * right, given)
            shifted &= close(gaps[case] + right, given)
    known = np.isfinite(factors) & (factors != 0)
    if known.sum() < max(EVIDENCE, 0.9 * np.isfinite(gaps).sum()):
        return
    factors, gaps = factors[known], gaps[known]
    if scaled and close(factors, factors[0]) and not close(factors, 1):
        yield "is always off by the same factor. Look for a constant that is missing, or one too many"
    if shifted and close(gaps, gaps[0]) and not close(gaps, 0):
        yield f"is always too {'high' if gaps[0] > 0 else 'low'} by the same amount"
    for name, values in sizes.items():
        size, summed = values[known], name.startswith("the ")
        if len(set(size)) < 2:
            continue
        if scaled and close(factors, size):
            yield f"is too large by a factor of {name}" + ". Is it a sum where a mean is asked for?" * summed
        if scaled and close(1 / factors, size):
            yield f"has been divided by {name} once too often" + ". Is it a mean for a sum?" * summed
        if scaled and summed and any(close(factors**power, 1 - 1 / size) for power in (1, -1, 2, -2)):
            yield f"mixes up n and n - 1, where n is {name}. Check what you divide by"
    if scaled and len(set(factors.round(6))) > 1:
        if close(factors, factors.round()) and factors.min() > 0:
            yield "is a whole number of times too large. Is it a sum or a count, where a mean is meant?"
        if close(1 / factors, (1 / factors).round()) and factors.min() > 0:
            yield "is a whole number of times too small. Have you divided by a count that does not belong?"
        if sum(len(set(right.round(9))) > 1 for right, _ in pairs) >= EVIDENCE:
            yield "has its values in the right proportions, but on the wrong scale. Check what you divide by"
    if shifted and sum(len(set(right.round(9))) > 1 for right, _ in pairs) >= EVIDENCE and not close(gaps, 0):
        yield "has the right differences between its values, but all of them are shifted by one amount"
