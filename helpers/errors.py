"""The one error that bad input raises, and the checks that every part shares."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from itertools import islice
from numbers import Integral, Real
from typing import Any


class DataError(ValueError):
    """Bad input. The message names the cause and the remedy."""


def listing(items: Iterable[Any], most: int = 8) -> str:
    """The first few items, for a message.

    >>> listing(range(100), most=3)
    '0, 1, 2, …'
    """
    first = [str(item)[:60] for item in islice(items, most + 1)]
    return ", ".join(first[:most] + ["…"] * (len(first) > most))


def suggestion(name: object, known: Iterable[object]) -> str:
    """A sentence that offers the nearest known name, or nothing if none is near."""
    near = get_close_matches(str(name), [str(other) for other in known], n=1)
    return f" Did you mean {near[0]!r}?" if near else ""


def check_count(name: str, value: Any, least: int = 1, most: int = 20_000_000) -> int:
    """`value`, if it is a whole number from `least` to `most`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        raise DataError(f"`{name}` must be a whole number from {least} to {most:,}, not {value!r}.")
    return int(value)


def check_number(name: str, value: Any, wanted: str, fits: Callable[[float], bool]) -> float:
    """`value`, if it is a number that `fits`. `wanted` says in words what does."""
    if isinstance(value, Real) and fits(float(value)):
        return float(value)
    percent = isinstance(value, Real) and 1 < float(value) <= 100 and fits(float(value) / 100)
    hint = f" Did you mean {value / 100:g}?" if percent else ""
    raise DataError(f"`{name}` must be {wanted}, not {value!r}.{hint}")


def check_share(name: str, value: Any) -> float:
    """`value`, if it lies strictly between 0 and 1."""
    return check_number(name, value, "a number above 0 and below 1", lambda share: 0 < share < 1)


def check_fraction(name: str, value: Any) -> float:
    """`value`, if it lies from 0 to 1."""
    return check_number(name, value, "a number from 0 to 1", lambda fraction: 0 <= fraction <= 1)


def check_one_of(name: str, value: Any, allowed: Iterable[str]) -> None:
    """Refuse a `value` that is not among the `allowed` words."""
    words = list(allowed)
    if not isinstance(value, str) or value not in words:
        raise DataError(
            f"`{name}` must be one of {listing(map(repr, words), 40)}, not {value!r}."
            + suggestion(value, words)
        )
