"""A case's arguments as JSON data, and back."""

from typing import Any

import numpy as np

from .frames import is_pandas


def encode(value: Any) -> Any:
    """An argument as JSON data that `decode` turns back into the same kind of object."""
    if isinstance(value, np.random.Generator):
        return {"rng": int(value.integers(2**62))}
    if is_pandas(value, "DataFrame"):
        columns = [_values(column) for _, column in value.items()]
        return {"frame": columns, "index": encode(value.index), "columns": encode(value.columns)}
    if is_pandas(value, "Series"):
        return _values(value) | {"index": encode(value.index)}
    if is_pandas(value, "Index"):
        import pandas as pd

        text = pd.api.types.is_string_dtype(value)

        def label(v: Any) -> Any:
            return None if pd.isna(v) else encode(str(v) if value.dtype.kind == "M" else v)

        labels = [v if type(v) in (str, int) else label(v) for v in value.tolist()]  # Tables can be long.
        return {"labels": labels, "dtype": None if text else str(value.dtype), "name": value.name}
    if isinstance(value, np.ndarray):
        return {"array": value.ravel().tolist(), "dtype": value.dtype.str, "shape": list(value.shape)}
    if isinstance(value, dict):
        return {"dict": [[encode(k), encode(v)] for k, v in value.items()]}
    if isinstance(value, set):
        return {"set": [encode(item) for item in sorted(value)]}
    if isinstance(value, list | tuple):
        return {type(value).__name__: [encode(item) for item in value]}
    value = value.item() if isinstance(value, np.generic) else value
    if not isinstance(value, str | int | float | None):
        raise TypeError(f"A case cannot hold a {type(value).__name__}. Build it in the probe.")
    return value


def _values(series: Any) -> dict[str, Any]:
    import pandas as pd

    return {"series": encode(pd.Index(series))}


def decode(data: Any) -> Any:
    """A fresh copy of an encoded argument.

    >>> decode(encode({"choices": np.array([0, 1]), "best": (1, 2)}))
    {'choices': array([0, 1]), 'best': (1, 2)}
    """
    if isinstance(data, dict) and data.keys() & {"frame", "series", "labels"}:
        import pandas as pd
    match data:
        case {"rng": seed}:
            return np.random.default_rng(seed)
        case {"frame": columns, "index": index, "columns": names}:
            frame = pd.DataFrame({place: decode(one["series"]) for place, one in enumerate(columns)})
            frame.columns, frame.index = decode(names), decode(index)
            return frame
        case {"series": values, "index": index}:
            return pd.Series(decode(values), copy=True).set_axis(decode(index))
        case {"labels": labels, "dtype": dtype, "name": name}:
            return pd.Index([decode(v) if type(v) is dict else v for v in labels], dtype=dtype, name=name)
        case {"array": values, "dtype": dtype, "shape": shape}:
            return np.array(values, dtype).reshape(shape)
        case {"dict": pairs}:
            return {decode(key): decode(value) for key, value in pairs}
        case dict():
            ((kind, items),) = data.items()
            return {"list": list, "tuple": tuple, "set": set}[kind](map(decode, items))
    return data
