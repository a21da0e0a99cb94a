"""Frames and arrays as bytes that the command reads as typed values. NumPy is optional."""

import datetime
import json
import math
import struct
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ._command import Error, is_collection

_EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.timezone.utc)


class Column(NamedTuple):
    name: str
    cells: Any


def numpy() -> Any:
    """NumPy, or None where it is not installed."""
    try:
        import numpy
    except ImportError:
        return None
    return numpy


def is_frame(table: Any) -> bool:
    return isinstance(table, Mapping) or hasattr(table, "columns")


def depth(value: Any) -> int:
    """1 for a list of numbers, 2 for a list of rows, and so on."""
    if hasattr(value, "shape"):
        return len(value.shape)
    if not is_collection(value):
        return 0
    return 1 + next(map(depth, value), 0)


def columns_of(table: Any, name: str) -> list[Column]:
    """A frame's columns, or an array's, which are called `name`, or `name` and a number."""
    if hasattr(table, "iloc") and is_frame(table) or isinstance(table, Mapping):
        return [Column(str(heading), cells) for heading, cells in table.items()]
    if is_frame(table):
        return [Column(str(heading), table[heading]) for heading in table.columns]
    if fields := getattr(getattr(table, "dtype", None), "names", None):
        return [Column(field, table[field]) for field in fields]
    if depth(table) == 1:
        return [Column(str(getattr(table, "name", None) or name), table)]
    if depth(table) != 2:
        raise Error(f"expected a frame, or an array of one or two dimensions, not {table!r:.60}")
    columns = list(table.T if hasattr(table, "T") else zip(*_rows_of(table), strict=True))
    if len(columns) == 1 or not name:
        return [Column(name, cells) for cells in columns]
    return [Column(f"{name}{number}", cells) for number, cells in enumerate(columns, 1)]


def _rows_of(table: Any) -> list[Any]:
    rows = list(table)
    if any(depth(row) != 1 or len(row) != len(rows[0]) for row in rows):
        raise Error("every row of an array must hold the same number of values")
    return rows


def pack_columns(columns: Sequence[Column]) -> bytes:
    """The format is described where it is read, in src/table/packed.rs."""
    listing: list[dict[str, Any]] = []
    blocks = []
    for name, cells in columns:
        kind, contents = _typed(cells)
        if isinstance(contents, bytes):
            listing.append({"name": name, kind: len(contents) // 8})
            blocks.append(contents)
        else:
            listing.append({"name": name, kind: contents})
    return b"".join([b"\0jplot columns\n", json.dumps(listing).encode(), b"\n", *blocks])


def pack_grid(costs: Any) -> bytes:
    """An array of one or two dimensions, as a .npy file."""
    if depth(costs) not in (1, 2):
        raise Error("a grid is a path, a frame, or an array of one or two dimensions")
    rows = _rows_of(costs) if depth(costs) == 2 else [costs]
    blocks = [block for kind, block in map(_typed, rows) if isinstance(block, bytes)]
    if not rows or len(blocks) < len(rows):
        raise Error("a grid holds numbers only, with NaN for a missing cost")
    shape = (len(rows), len(rows[0]))[-depth(costs) :]
    header = f"{{'descr': '<f8', 'fortran_order': False, 'shape': {shape}, }}\n".encode()
    return b"".join([b"\x93NUMPY\x01\x00", struct.pack("<H", len(header)), header, *blocks])


def _typed(cells: Any) -> tuple[str, bytes | list[str]]:
    """Whether a column holds numbers, dates or words, and those."""
    if not is_collection(cells):
        raise Error(f"a column must be a list or an array, not {cells!r:.60}")
    if hasattr(cells, "detach"):
        cells = cells.tolist()  # A tensor may be on another device, or part of a graph.
    if hasattr(cells, "__array__") and (np := numpy()):
        array = np.asanyarray(cells)
        if array.ndim == 1 and array.dtype.kind in "fiub":
            return "numbers", np.ma.filled(array.astype("<f8", copy=False), math.nan).tobytes()
        if array.ndim == 1 and array.dtype.kind == "M":
            since_epoch = array.astype("datetime64[us]") - np.datetime64(0, "us")
            return "dates", (since_epoch / np.timedelta64(1, "D")).astype("<f8").tobytes()
        if array.ndim == 1 and array.dtype.kind in "UO":
            cells = array.tolist()
    values = list(cells)
    # Asking about each value is slow, and the usual column has one plain type.
    types = set(map(type, values))
    if types <= {float, int}:
        return "numbers", _floats(values)
    if types == {str}:
        return "words", values
    values = [None if _is_missing(value) else value for value in values]
    present = [value for value in values if value is not None]
    if all(map(_is_number, present)):
        return "numbers", _floats(math.nan if value is None else value for value in values)
    if all(isinstance(value, datetime.date) for value in present):
        return "dates", _floats(math.nan if value is None else _days(value) for value in values)
    return "words", ["" if value is None else str(value) for value in values]


def _is_missing(value: Any) -> bool:
    try:
        return value is None or not is_collection(value) and bool(value != value)
    except TypeError:
        return True  # pandas' NA is neither equal nor unequal to itself.


def _is_number(value: Any) -> bool:
    # NumPy gives all its types a `__float__`.
    is_other = getattr(getattr(value, "dtype", None), "kind", "f") not in "fiub"
    return hasattr(value, "__float__") and not is_other and not is_collection(value)


def _floats(values: Iterable[Any]) -> bytes:
    floats = [float(value) for value in values]
    return struct.pack(f"<{len(floats)}d", *floats)


def _days(moment: datetime.date) -> float:
    if not isinstance(moment, datetime.datetime):
        return (moment - _EPOCH.date()).days
    epoch = _EPOCH if moment.tzinfo else _EPOCH.replace(tzinfo=None)
    return (moment - epoch) / datetime.timedelta(days=1)
