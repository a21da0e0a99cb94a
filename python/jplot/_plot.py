"""Behind `plot`: passes plain values to the command as flags, and arrays as temporary files."""

import os
import re
from collections.abc import Mapping
from typing import Any

from ._arrays import Column, columns_of, grid_columns, index_columns, is_frame, is_xarray
from ._command import Error, flags, format_value, is_collection, is_file
from ._figure import INPUTS, Figure
from ._packing import pack_columns, pack_grid, typed_values
from ._paths import pack_run, runs_of
from ._sampling import Function, range_names


def draw(data: Any, options: dict[str, Any]) -> Figure:
    options = {keyword: value for keyword, value in options.items() if value is not None}
    outputs = format_value(options.pop("output", []), "FILE")
    inputs: dict[str, bytes] = {}

    if data is None and _named_callables(options.get("function")):
        data = options.pop("function")
    functions = _functions(data, options)
    # A path holds one column of costs, so on several costs it is interpolated.
    is_alone = len(functions) == 1 and not functions[0][1].is_compared
    labels = _send_paths(inputs, options, functions[0][1] if is_alone else None)
    renames = [f"--rename={name}={label}" for name, label in labels.items()]
    if functions:
        data = None
        labels |= _send_functions(inputs, options, functions)
    elif _is_grid_in_memory(options.get("grid")):
        options["grid"] = _send(inputs, "grid", _pack_costs(options["grid"], options.get("range")))
    elif columns := _take_columns(data, options):
        data = _send(inputs, "data", pack_columns(columns))
    if not (data is None or is_file(data)):
        raise Error("data and grid each give the cost: drop one")

    source = [] if data is None else ["--", os.path.expanduser(os.fspath(data))]
    figure = Figure([*flags(options), *renames, *source], inputs, labels, bool(functions))
    if outputs:
        figure.save(*outputs)
    return figure


def _named_callables(data: Any) -> list[tuple[str, Any]]:
    """One function, or a list or dict of them, each with its name. Empty for any other data."""
    if isinstance(data, Mapping):
        named = [(str(name), item) for name, item in data.items()]
    else:
        items = data if isinstance(data, list | tuple) else [data]
        if not all(map(callable, items)):
            return []
        names = [getattr(item, "__name__", "") for item in items]
        named = [
            (name if name.isidentifier() and names.count(name) == 1 else f"f{number}", item)
            for number, (name, item) in enumerate(zip(names, items, strict=True), 1)
        ]
    return named if all(callable(item) for _, item in named) else []


def _functions(data: Any, options: dict[str, Any]) -> list[tuple[str, Function]]:
    named = _named_callables(data)
    if named:
        # A misspelt keyword should not cost an hour of sampling.
        flags(dict.fromkeys(options, False))
        if "grid" in options:
            raise Error("a function and grid each give the cost: drop one")
    ranges, fixes = options.get("range"), options.get("fix", [])
    return [(name, Function(item, ranges, fixes)) for name, item in named]


def _send_functions(
    inputs: dict[str, bytes], options: dict[str, Any], functions: list[tuple[str, Function]]
) -> dict[str, str]:
    """Samples each function as a grid. Returns their names, by the files' names."""
    axes = functions[0][1].grid_axes(options.pop("steps", None))
    if len(functions) == 1:
        options["grid"] = _send(inputs, "function", pack_grid(functions[0][1].on_grid(axes)))
        return {}
    files = {f"function {number}": named for number, named in enumerate(functions, 1)}
    options["grid"] = {
        name: _send(inputs, file, pack_grid(function.on_grid(axes)))
        for file, (name, function) in files.items()
    }
    return {file: name for file, (name, _) in files.items()}


def _is_grid_in_memory(grid: Any) -> bool:
    """A list or dict of files is compared, and anything else with parts is one grid."""
    parts = grid.values() if isinstance(grid, Mapping) else grid
    is_listed = isinstance(grid, Mapping | list | tuple) and len(parts) > 1
    return _is_in_memory(grid) and not (is_listed and all(map(is_file, parts)))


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
