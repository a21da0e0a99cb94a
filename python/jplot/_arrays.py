"""Takes the frames and arrays of any library apart into named columns. NumPy is optional."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ._command import Error, is_collection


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


def defines(value: Any, attribute: str) -> bool:
    """Asks the class, because a frame also offers each of its columns as an attribute."""
    return hasattr(type(value), attribute)


def is_pandas(value: Any) -> bool:
    return defines(value, "iloc")


def is_xarray(value: Any) -> bool:
    return defines(value, "coords") and defines(value, "dims")


def is_masked(value: Any) -> bool:
    """Whether NumPy has masked a value, which still holds a meaningless number."""
    return defines(value, "recordmask") and bool(value.mask.any())


def is_frame(table: Any) -> bool:
    return isinstance(table, Mapping) or defines(table, "columns")


def depth(value: Any) -> int:
    """1 for a list of numbers, 2 for a list of rows, and so on."""
    if hasattr(value, "shape"):
        return len(value.shape)
    if is_frame(value):
        return 2
    if not is_collection(value):
        return 0
    return 1 + next(map(depth, value), 0)


def columns_of(table: Any, name: str) -> list[Column]:
    """A frame's columns, or an array's, which are called `name`, or `name` and a number."""
    if is_frame(table):
        return [Column(str(heading), cells) for heading, cells in _frame_items(table)]
    if fields := getattr(getattr(table, "dtype", None), "names", None):
        return [Column(field, table[field]) for field in fields]
    if depth(table) == 1:
        return [Column(str(getattr(table, "name", None) or name), table)]
    if depth(table) != 2:
        raise Error(f"expected a frame, or an array of one or two dimensions, not {table!r:.60}")
    columns = rows_of(table.T) if hasattr(table, "T") else list(zip(*rows_of(table), strict=True))
    if len(columns) == 1 or not name:
        return [Column(name, cells) for cells in columns]
    return [Column(f"{name}{number}", cells) for number, cells in enumerate(columns, 1)]


def _frame_items(frame: Any) -> Any:
    if defines(frame, "items"):  # pandas, or a dict
        return frame.items()
    if defines(frame, "column_names"):  # Arrow
        return zip(frame.column_names, frame.columns, strict=True)
    if defines(frame, "collect") and defines(frame, "collect_schema"):  # a lazy polars frame
        frame = frame.collect()
    return [(heading, frame[heading]) for heading in frame.columns]


def rows_of(array: Any) -> list[Any]:
    """The rows of an array of two dimensions."""
    if defines(array, "toarray"):
        raise Error("a sparse array is not read: pass array.toarray()")
    if (np := numpy()) and isinstance(array, np.matrix):
        array = np.asarray(array)  # Each row of a matrix is a matrix again.
    rows = list(array)
    if any(depth(row) != 1 or len(row) != len(rows[0]) for row in rows):
        raise Error("every row of an array must hold the same number of values")
    return rows


def index_columns(table: Any) -> list[Column]:
    """A pandas index that has a name or holds times, or the coordinate of an xarray series."""
    if is_xarray(table) and len(table.dims) == 1:
        return [Column(str(name), table[name]) for name in table.dims if name in table.coords]
    if not is_pandas(table):
        return []
    index = table.index
    is_time = index.dtype.kind in "Mm" or defines(index, "to_timestamp")
    is_also_a_column = is_frame(table) and any(name in table.columns for name in index.names)
    if is_also_a_column or not (is_time or any(index.names)):
        return []
    levels = enumerate(index.names)
    return [Column(str(name or "index"), index.get_level_values(level)) for level, name in levels]


def grid_columns(grid: Any) -> list[Column]:
    """One row for each point, if `grid` holds its own coordinates. A bare array gives none."""
    if is_xarray(grid) and not is_frame(grid) and all(name in grid.coords for name in grid.dims):
        axes = [Column(str(name), grid[name]) for name in reversed(grid.dims)]
        return _unpivot(axes, grid.to_numpy())
    if _is_pivot_table(grid):
        axes = [Column(str(axis.name or ""), axis) for axis in (grid.columns, grid.index)]
        return _unpivot(axes, grid.to_numpy())
    if not is_frame(grid) and not index_columns(grid):
        return []
    columns = columns_of(grid, "cost")
    return columns if len(columns) > 1 else index_columns(grid) + columns


def _is_pivot_table(frame: Any) -> bool:
    """Whether a pandas frame has numbers for headings, other than the default 0, 1, 2."""
    if not (is_pandas(frame) and is_frame(frame) and frame.columns.dtype.kind in "fiu"):
        return False
    return bool(frame.columns.name) or list(frame.columns) != list(range(frame.shape[1]))


def _unpivot(axes: list[Column], costs: Any) -> list[Column]:
    """The array's columns run along the first of `axes`, and its rows along the second."""
    mesh = numpy().meshgrid(*(numpy().asarray(axis.cells) for axis in axes))
    points = [Column(axis.name, values.ravel()) for axis, values in zip(axes, mesh, strict=True)]
    return [*points, Column("cost", costs.ravel())]
