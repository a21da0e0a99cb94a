"""Sorts a call's values into those that are typed as flags and those that travel as files."""

import os
import re
from collections.abc import Mapping
from typing import Any

from ._arrays import Column, columns_of, depth, is_frame, pack_columns, pack_grid
from ._command import Error, flags, is_collection, spell
from ._figure import INPUTS, Figure
from ._sampling import sample


def plot(data: Any = None, **options: Any) -> Figure:
    """Draws a cost function.

    `data` is a path, a pandas or polars frame, a dict of columns, an array of rows with the target
    last, or a function of one value per range. Keywords are the long options of `jplot --help`,
    with `_` for `-`. `x`, `y`, `path` and `grid` also take arrays.

    Raises `jplot.Error` if the request is refused.
    """
    options = {keyword: value for keyword, value in options.items() if value is not None}
    outputs = spell(options.pop("output", []), "FILE")
    inputs: dict[str, bytes] = {}

    if callable(data):
        # A misspelt keyword should not cost an hour of sampling.
        flags(dict.fromkeys(options, False))
        options["grid"] = sample(data, options.get("range"), options.pop("steps", None))
        data = None
    if is_collection(grid := options.get("grid")):
        if is_frame(grid):
            options["grid"] = _send(inputs, "grid", pack_columns(columns_of(grid, "")))
        else:
            options["grid"] = _send(inputs, "grid.npy", pack_grid(grid))
    if "path" in options:
        options["path"] = _send_paths(inputs, options["path"])
    if columns := _take_columns(data, options):
        data = _send(inputs, "data", pack_columns(columns))

    source = [] if data is None else ["--", os.path.expanduser(os.fspath(data))]
    figure = Figure([*flags(options), *source], inputs)
    if outputs:
        figure.save(*outputs)
    return figure


def _send(inputs: dict[str, bytes], name: str, contents: bytes) -> str:
    inputs[name] = contents
    return INPUTS + name


def _is_file(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


def _take_columns(data: Any, options: dict[str, Any]) -> list[Column]:
    """The table, if it is in memory. Arrays among the options give way to their columns' names."""
    if data is None and is_collection(options.get("points")):
        data = options.pop("points")
    has_target = is_collection(options.get("y"))
    if _is_file(data) or "example" in options or "points" in options:
        if has_target:
            raise Error("with a file or an example, y is the name or number of a column")
        return []

    columns = []
    if data is not None and (is_frame(data) or has_target):
        columns = columns_of(_with_index(data), "x")
    elif data is not None:
        columns = columns_of(_with_index(data), "")
    elif is_collection(options.get("x")):
        columns = columns_of(options["x"], "x")
        options["x"] = [column.name for column in columns]
    if has_target:
        target, *others = columns_of(options["y"], "y")
        if others:
            raise Error(f"y must be one column, not {1 + len(others)}")
        is_taken = any(column.name == target.name for column in columns)
        options["y"] = f"{target.name} (y)" if is_taken else target.name
        columns.append(Column(options["y"], target.cells))
    if data is not None and not columns:
        raise Error("the data has no columns")
    return columns


def _with_index(table: Any) -> Any:
    """A pandas index is a column too, if it has a name or holds dates."""
    if not hasattr(table, "reset_index"):
        return table
    is_data = any(table.index.names) or table.index.dtype.kind == "M"
    is_copy = set(table.index.names) & set(getattr(table, "columns", ()))
    return table.reset_index() if is_data and not is_copy else table


def _send_paths(inputs: dict[str, bytes], paths: Any) -> list[str]:
    """One path, a list of them, or a dict of them by their labels."""
    labelled: dict[str, Any]
    if isinstance(paths, Mapping) and all(depth(path) == 2 for path in paths.values()):
        labelled = {str(label): path for label, path in paths.items()}
    elif depth(paths) > 2 or isinstance(paths, list | tuple) and all(map(_is_file, paths)):
        labelled = {f"path {number}": path for number, path in enumerate(paths, 1)}
    else:
        labelled = {"path": paths}
    files = []
    for label, path in labelled.items():
        if not _is_file(path):
            # The command labels a path with its file's name.
            name = re.sub(r'[\\/:*?"<>|]', " ", label) + ".path"
            path = _send(inputs, name, pack_columns(columns_of(path, "")))
        files.append(os.fspath(path))
    return files
