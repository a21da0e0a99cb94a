"""`plot`: passes plain values to the command as flags, and arrays as temporary files."""

import os
import re
from typing import Any

from ._arrays import Column, columns_of, grid_columns, index_columns, is_frame, is_xarray
from ._command import Error, flags, format_value, is_collection, is_file
from ._figure import INPUTS, Figure
from ._packing import pack_columns, pack_grid, typed_values
from ._paths import pack_run, runs_of
from ._sampling import Function, range_names


def plot(data: Any = None, **options: Any) -> Figure:
    """Draws a cost function.

    `data` is a path, a pandas, polars or Arrow frame, a dict of columns, an array of rows with the
    target last, or a function of one value per range. Keywords are the long options of
    `jplot --help`, with `_` for `-`. `x`, `y`, `path` and `grid` also take arrays.

    Raises `jplot.Error` if the request is refused.
    """
    options = {keyword: value for keyword, value in options.items() if value is not None}
    outputs = format_value(options.pop("output", []), "FILE")
    inputs: dict[str, bytes] = {}

    function = None
    if callable(data):
        # A misspelt keyword should not cost an hour of sampling.
        flags(dict.fromkeys(options, False))
        function, data = Function(data, options.get("range"), options.get("fix", [])), None
    labels = _send_paths(inputs, options, function)
    if function:
        options["grid"] = function.on_grid(options.pop("steps", None))
    if _is_in_memory(options.get("grid")):
        options["grid"] = _send(inputs, "grid", _pack_costs(options["grid"], options.get("range")))
    elif columns := _take_columns(data, options):
        data = _send(inputs, "data", pack_columns(columns))
    if not (data is None or is_file(data)):
        raise Error("data and grid each give the cost: drop one")

    renames = [f"--rename={name}={label}" for name, label in labels.items()]
    source = [] if data is None else ["--", os.path.expanduser(os.fspath(data))]
    figure = Figure([*flags(options), *renames, *source], inputs, labels)
    if outputs:
        figure.save(*outputs)
    return figure


def _send(inputs: dict[str, bytes], name: str, contents: bytes) -> str:
    inputs[name] = contents
    return INPUTS + name


def _is_in_memory(value: Any) -> bool:
    return is_frame(value) or is_collection(value)


def _send_paths(
    inputs: dict[str, bytes], options: dict[str, Any], function: Function | None
) -> dict[str, str]:
    """Replaces the paths among `options` by files. Returns their labels, by the files' names."""
    runs = runs_of(options.get("path", []))
    options["path"] = [
        os.fspath(run.steps)
        if is_file(run.steps)
        else _send(inputs, run.name, pack_run(run, function))
        for run in runs
    ]
    return {run.name: run.label for run in runs if run.label is not None}


def _pack_costs(grid: Any, ranges: Any) -> bytes:
    if columns := grid_columns(grid):
        return pack_columns(columns)
    if is_xarray(grid) and set(grid.dims) == set(names := range_names(ranges)):
        grid = grid.transpose(*reversed(names))
    return pack_grid(grid)


def _take_columns(data: Any, options: dict[str, Any]) -> list[Column]:
    """The table, if it is in memory. Arrays in `options` are replaced by column names."""
    if data is None and _is_in_memory(options.get("points")):
        data = options.pop("points")
    has_target = _is_in_memory(options.get("y"))
    if is_file(data) or {"example", "points", "grid"} & options.keys():
        if has_target:
            raise Error("with a file or an example, y is the name or number of a column")
        return []

    columns = []
    if data is not None:
        index = index_columns(data)
        columns = columns_of(data, "x" if has_target or index else "")
        # Beside a separate target, the columns are the features, and the index only labels rows.
        if not has_target or not columns or _is_mentioned(index, options):
            columns = index + columns
    elif _is_in_memory(options.get("x")):
        columns = columns_of(options["x"], "x")
        options["x"] = [column.name for column in columns]
    if has_target:
        options["y"] = _add_target(columns, options["y"], may_reuse=data is not None)
    if data is not None and not columns:
        raise Error("the data has no columns")
    return columns


def _is_mentioned(columns: list[Column], options: dict[str, Any]) -> bool:
    """Whether `x` or a formula may refer to one of `columns`."""
    words = re.findall(r"\w+", f"{options.get('model', '')} {options.get('function', '')}")
    return "x" in options or any(column.name in words for column in columns)


def _add_target(columns: list[Column], values: Any, may_reuse: bool) -> str:
    """Returns the target's name. A frame's own column is reused, so that it is no feature too."""
    target, *others = columns_of(values, "y")
    if others:
        raise Error(f"y must be one column, not {1 + len(others)}")
    namesakes = [column.cells for column in columns if column.name == target.name]
    if may_reuse and typed_values(target.cells) in map(typed_values, namesakes):
        return target.name
    name = f"{target.name} (y)" if namesakes else target.name
    columns.append(Column(name, target.cells))
    return name
