"""Columns and grids as bytes that the command reads as typed values."""

import datetime
import json
import math
import struct
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ._arrays import Column, defines, depth, is_masked, numpy, rows_of
from ._command import Error, is_collection

_EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.timezone.utc)


class Numbers(NamedTuple):
    """Little-endian doubles, with NaN for a missing cell. Durations are in hours."""

    doubles: bytes


class Dates(NamedTuple):
    """Days since 1970, stored as `Numbers` are."""

    doubles: bytes


def pack_columns(columns: Sequence[Column]) -> bytes:
    """The format is described where it is read, in src/data/table/packed.rs."""
    listing: list[dict[str, Any]] = []
    blocks = []
    for name, cells in columns:
        values = typed_values(cells)
        if isinstance(values, list):
            order = _category_order(cells)
            listing.append({"name": name, "words": values, **({"order": order} if order else {})})
        else:
            kind = "dates" if isinstance(values, Dates) else "numbers"
            listing.append({"name": name, kind: len(values.doubles) // 8})
            blocks.append(values.doubles)
    return b"".join([b"\0jplot columns\n", json.dumps(listing).encode(), b"\n", *blocks])


def pack_grid(costs: Any) -> bytes:
    """An array of one or two dimensions, as a .npy file."""
    if depth(costs) not in (1, 2):
        raise Error("a grid is a path, a frame, or an array of one or two dimensions")
    rows = rows_of(costs) if depth(costs) == 2 else [costs]
    blocks = [row.doubles for row in map(typed_values, rows) if isinstance(row, Numbers)]
    if not rows or len(blocks) < len(rows):
        raise Error("a grid holds numbers only, with NaN for a missing cost")
    shape = (len(rows), len(rows[0]))[-depth(costs) :]
    header = f"{{'descr': '<f8', 'fortran_order': False, 'shape': {shape}, }}\n".encode()
    return b"".join([b"\x93NUMPY\x01\x00", struct.pack("<H", len(header)), header, *blocks])


def floats_of(column: Column) -> list[float]:
    values = typed_values(column.cells)
    if not isinstance(values, Numbers):
        raise Error(f"column '{column.name}' must hold numbers")
    return [value for (value,) in struct.iter_unpack("<d", values.doubles)]


def typed_values(cells: Any) -> Numbers | Dates | list[str]:
    """A column as numbers, dates or words. An empty word is a missing cell."""
    if not is_collection(cells):
        raise Error(f"a column must be a list or an array, not {cells!r:.60}")
    if defines(cells, "detach"):
        cells = cells.tolist()  # A tensor may be on another device, or part of a graph.
    elif defines(cells, "to_pylist") and (cells.null_count or not numpy()):
        cells = cells.to_pylist()  # NumPy's view of an Arrow column can lose its nulls.
    if defines(cells, "__array__") and (np := numpy()):
        array = np.asanyarray(cells)
        if array.ndim == 1 and array.dtype.kind in "fiubMm":
            return _from_numpy(array)
        if array.ndim == 1 and array.dtype.kind in "UO":
            cells = array.tolist()
    return _from_objects(list(cells))


def _from_numpy(array: Any) -> Numbers | Dates:
    np = numpy()
    values = np.ma.getdata(array)
    if array.dtype.kind == "M":
        values = (values.astype("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "D")
    elif array.dtype.kind == "m":
        if np.datetime_data(array.dtype)[0] in ("Y", "M"):
            raise Error("months and years have no fixed length in hours: pass them as numbers")
        values = values / np.timedelta64(1, "h")
    doubles = np.ma.array(values, "<f8", mask=np.ma.getmask(array)).filled(math.nan).tobytes()
    return Dates(doubles) if array.dtype.kind == "M" else Numbers(doubles)


def _from_objects(values: list[Any]) -> Numbers | Dates | list[str]:
    # Asking about each value is slow, and the usual column has one plain type.
    types = set(map(type, values))
    if types <= {float, int}:
        return Numbers(_doubles(values))
    if types == {str}:
        return values
    values = [None if _is_missing(value) else _as_builtin(value) for value in values]
    present = [value for value in values if value is not None]
    if all(map(_is_number, present)):
        return Numbers(_doubles(values))
    if all(isinstance(value, datetime.timedelta) for value in present):
        hour = datetime.timedelta(hours=1)
        return Numbers(_doubles(None if value is None else value / hour for value in values))
    if all(isinstance(value, datetime.date) for value in present):
        return Dates(_doubles(None if value is None else _days(value) for value in values))
    return ["" if value is None else str(value) for value in values]


def _is_missing(value: Any) -> bool:
    """Whether a cell is None, NaN, NaT, NA or masked."""
    if is_collection(value):
        return False
    if value is None or is_masked(value):
        return True
    try:
        return bool(value != value)
    except TypeError:
        return True  # pandas' NA is neither equal nor unequal to itself.


def _as_builtin(value: Any) -> Any:
    """A period as its start, a time of day as a duration, and NumPy's times as Python's."""
    if defines(value, "start_time"):
        return value.start_time
    if isinstance(value, datetime.time):
        day = datetime.datetime.min
        return datetime.datetime.combine(day, value, tzinfo=None) - day
    kind = getattr(getattr(value, "dtype", None), "kind", None)
    if kind in ("M", "m") and not is_collection(value):
        return value.astype(f"{kind}8[us]").item()
    return value


def _is_number(value: Any) -> bool:
    # NumPy gives all its types a `__float__`.
    is_other = getattr(getattr(value, "dtype", None), "kind", "f") not in "fiub"
    return hasattr(value, "__float__") and not is_other and not is_collection(value)


def _doubles(values: Iterable[Any]) -> bytes:
    floats = [math.nan if value is None else float(value) for value in values]
    return struct.pack(f"<{len(floats)}d", *floats)


def _days(moment: datetime.date) -> float:
    if not isinstance(moment, datetime.datetime):
        return (moment - _EPOCH.date()).days
    epoch = _EPOCH if moment.tzinfo else _EPOCH.replace(tzinfo=None)
    return (moment - epoch) / datetime.timedelta(days=1)


def _category_order(cells: Any) -> list[str]:
    """The categories of a column, if their order was chosen. The later of two is coded as 1."""
    if getattr(getattr(cells, "type", None), "ordered", False):  # Arrow
        whole = cells.combine_chunks() if defines(cells, "combine_chunks") else cells
        return [str(word) for word in whole.dictionary.to_pylist()]
    dtype = getattr(cells, "dtype", None)
    categories: Any = getattr(dtype, "categories", None)
    if not defines(categories, "to_list"):
        return []
    words = [str(word) for word in categories.to_list()]
    # A polars Enum is always ordered. pandas sorts the categories that it finds by itself.
    return words if getattr(dtype, "ordered", True) or words != sorted(words) else []
