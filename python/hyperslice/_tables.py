"""Arrays and data frames as the library's tables, which it reads where they are."""

import datetime
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import Table


def table(name: str, data: object) -> Table:
    """Messages call it `name`."""
    named = columns(data)
    if named is None:
        return _array(name, data)
    return Table.frame(name, [_array(heading, column) for heading, column in named])


def columns(data: Any) -> list[tuple[str, object]] | None:
    """Those of a frame of pandas, Polars or Arrow, a mapping, a structured array or a named series."""
    if isinstance(data, np.ndarray):
        return [(field, data[field]) for field in data.dtype.names] if data.dtype.names else None
    if isinstance(data, Mapping) or (hasattr(data, "columns") and hasattr(data, "items")):
        return [(str(heading), column) for heading, column in data.items()]
    if hasattr(data, "columns"):
        return [(heading, data[heading]) for heading in getattr(data, "column_names", data.columns)]
    heading = getattr(data, "name", None)
    is_series = hasattr(data, "to_numpy") and len(getattr(data, "shape", ())) == 1
    return [(heading, data)] if is_series and heading and isinstance(heading, str) else None


def entries(data: Any) -> NDArray[Any]:
    """As a plain array. Dates are seconds, and what is masked is NaN, or `None` where the rest are no numbers."""
    if isinstance(data, set | frozenset):
        data = sorted(data)
    if isinstance(data, list | tuple) and any(map(_is_masked, data)):
        return np.asarray([entries(each) for each in data])
    if _is_masked(data):
        known = entries(data.data)
        return np.where(data.mask, np.nan if known.dtype.kind in "iuf" else None, known)  # type: ignore[arg-type]

    dtype: Any = getattr(data, "dtype", None)
    array = np.asarray(data, f"M8[{dtype.unit}]" if getattr(dtype, "tz", None) else None)
    match array.dtype.kind:
        case "M":
            array = (array - np.datetime64(0, "s")) / np.timedelta64(1, "s")
        case "m":
            array = array / np.timedelta64(1, "s")
        case "f" if array.itemsize > 8:
            array = array.astype(np.float64)
    return array


def seconds(entry: object) -> float | None:
    """Of a duration, or from 1970 to a date. One without a time zone is in UTC, as for NumPy."""
    match entry:
        case datetime.datetime():
            return (entry if entry.tzinfo else entry.replace(tzinfo=datetime.UTC)).timestamp()
        case datetime.date():
            return seconds(datetime.datetime.combine(entry, datetime.time()))
        case datetime.timedelta():
            return entry.total_seconds()
        case np.datetime64() | np.timedelta64():
            return float(entries(entry))
    return None


def _array(name: str, data: Any) -> Table:
    dtype: Any = getattr(data, "dtype", None)
    if hasattr(dtype, "categories") and hasattr(data, "factorize"):
        codes = np.asarray(getattr(data, "array", data).codes)
        return _strided(name, codes, [str(each) for each in dtype.categories], bool(dtype.ordered))

    array = entries(data)
    match array.dtype.kind:
        case "U" | "S":
            labels, codes = np.unique(array, return_inverse=True)
            return _strided(name, codes.reshape(array.shape), labels.astype(str).tolist())
        case "O" | "T":
            return _objects(name, array)
    return _strided(name, array, None)


def _objects(name: str, array: NDArray[Any]) -> Table:
    """They are numbers if all that are not missing are numbers or dates, and otherwise text, as truth values are."""
    places: dict[object, int] = {}
    try:
        codes = np.fromiter((places.setdefault(entry, len(places)) for entry in array.flat), np.int32, array.size)
    except TypeError:
        return _array(name, np.frompyfunc(str, 1, 1)(array))
    distinct: list[Any] = [None if _is_missing(entry) else entry for entry in places]
    numbers = [entry if (time := seconds(entry)) is None else time for entry in distinct]
    if all(
        each is None or (hasattr(each, "__float__") and not isinstance(each, str | bool | np.bool_)) for each in numbers
    ):
        return _strided(name, np.array(numbers, np.float64)[codes].reshape(array.shape), None)
    return _strided(name, codes.reshape(array.shape), ["" if entry is None else str(entry) for entry in distinct])


def _is_masked(data: object) -> bool:
    # Looking at `np.ma` would import it.
    return hasattr(data, "mask") and isinstance(data, np.ma.MaskedArray) and bool(np.ma.is_masked(data))


def _is_missing(entry: object) -> bool:
    # Neither NaN nor pandas's NA and NaT are plainly equal to themselves.
    same = entry == entry  # noqa: PLR0124
    return entry is None or not isinstance(same, bool | np.bool_) or not same


def _strided(name: str, array: NDArray[Any], labels: list[str] | None, is_ordered: bool = False) -> Table:
    axes = list(zip(array.shape, array.strides, strict=True))
    return Table(
        name, array.dtype.str, axes, np.asarray(_Span(array)), None if labels is None else (labels, is_ordered)
    )


class _Span:
    """The bytes from an array's lowest address to its highest."""

    def __init__(self, array: NDArray[Any]) -> None:
        reaches = [(length - 1) * stride for length, stride in zip(array.shape, array.strides, strict=True)]
        low = array.__array_interface__["data"][0] + sum(min(reach, 0) for reach in reaches if array.size)
        size = sum(map(abs, reaches)) + array.itemsize if array.size else 0
        self.array = array
        self.__array_interface__ = {"data": (low, True), "shape": (size,), "typestr": "|u1", "version": 3}
