"""Parameter values, bounds and priors, as users give them."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ...errors import DataError, listing, suggestion
from ..model import Array, Bounds, Model

Values: TypeAlias = Mapping[str, Any] | pd.DataFrame | pd.Series


def check_names(known: Iterable[str], given: Any, what: str) -> None:
    """Refuse `given` unless it is keyed by `known` parameters."""
    if not isinstance(given, Mapping):
        raise DataError(f"`{what}` must be a dictionary keyed by parameter, not {given!r}.")
    known = list(known)
    for name in given:
        if name not in known:
            raise DataError(
                f"`{what}` names {name!r}, but the parameters are {listing(known) or 'none'}."
                + suggestion(name, known)
            )


def only_for(model: type[Model], given: Mapping[str, Any] | None) -> dict[str, Any]:
    """The entries of `given` that name this model's parameters."""
    return {name: value for name, value in (given or {}).items() if name in model.parameters}


def limits(model: type[Model], bounds: Bounds | None = None) -> Array:
    """The bounds as an array, parameters x (low, high). Equal bounds hold a parameter fixed."""
    check_names(model.parameters, {} if bounds is None else bounds, "bounds")
    rows = []
    for name, pair in {**model.parameters, **(bounds or {})}.items():
        try:
            low, high = map(float, pair)
        except (TypeError, ValueError):
            low = high = np.nan
        if not -np.inf < low <= high < np.inf:
            raise DataError(f"The bounds of `{name}` must be two finite numbers, (low, high), not {pair!r}.")
        rows.append((low, high))
    box = np.array(rows).reshape(-1, 2)
    check_values(model, box)
    return box


def check_values(model: type[Model], values: Iterable[Array]) -> None:
    """Refuse values that are not finite, and rates or probabilities outside 0 to 1.

    Other default bounds only limit the search, so a `beta` of 300 is allowed.
    """
    for (name, pair), row in zip(model.parameters.items(), values, strict=True):
        rate = tuple(pair) == (0, 1)
        if (bad := ~np.isfinite(row) | (rate & ((row < 0) | (row > 1)))).any():
            kind = "a number from 0 to 1" if rate else "a finite number"
            raise DataError(f"`{name}` must be {kind}, not {row[bad][0]:g}.")


def columns(model: type[Model], values: Values) -> list[Any]:
    """What `values` holds for each parameter, in the model's order."""
    if not isinstance(values, pd.DataFrame | pd.Series):
        check_names(model.parameters, values, "parameters")
    if lacking := [name for name in model.parameters if name not in values]:
        raise DataError(f"{model.__name__} needs a value for {listing(lacking)}.")
    return [values[name] for name in model.parameters]


def numbers(name: str, value: Any) -> Array:
    """A parameter's value or values, as an array with one axis."""
    try:
        array = np.atleast_1d(np.asarray(value, float))
    except (TypeError, ValueError):
        array = np.empty(0)
    if array.ndim > 1 or not array.size:
        raise DataError(f"`{name}` must be a number or a list of numbers, not {value!r}.")
    return array


def by_person(model: type[Model], values: Values, people: pd.Index, rng: Any = None) -> Array:
    """Parameters x people. A table or a Series is matched by participant, and a list by order.

    With `rng`, a SciPy distribution is drawn from.
    """
    if isinstance(values, pd.DataFrame) and "participant" in values:
        values = values.set_index("participant")
    theta = np.empty((len(model.parameters), len(people)))
    for row, name, value in zip(theta, model.parameters, columns(model, values), strict=True):
        if isinstance(value, pd.Series):
            if not value.index.is_unique:
                raise DataError(f"`{name}` is given more than once for a participant.")
            if len(absent := people.difference(value.index, sort=False)):
                raise DataError(f"`{name}` has no row for participants {listing(absent)}.")
            value = value.reindex(people)
        elif rng is not None and hasattr(value, "rvs"):
            value = value.rvs(size=len(people), random_state=rng)
        array = numbers(name, value)
        if len(array) not in (1, len(people)):
            raise DataError(f"`{name}` has {len(array)} values for {len(people)} participants.")
        row[:] = array
    check_values(model, theta)
    return theta
