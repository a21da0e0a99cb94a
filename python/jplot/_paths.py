"""The `path` keyword: runs that were recorded elsewhere."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ._arrays import Column, columns_of, depth
from ._command import Error, is_file
from ._packing import floats_of, pack_columns
from ._sampling import Function


class Run(NamedTuple):
    name: str
    """Safe as a file's name, which is what the command calls a path."""

    label: str | None
    steps: Any


def runs_of(paths: Any) -> list[Run]:
    """Takes one path, a list of them, or a dict of them by their labels."""
    if isinstance(paths, Mapping) and all(depth(steps) == 2 for steps in paths.values()):
        labelled = enumerate(paths.items(), 1)
        return [Run(f"path {number}", str(label), steps) for number, (label, steps) in labelled]
    is_list = isinstance(paths, list | tuple)
    if is_list and all(is_file(steps) or depth(steps) == 2 for steps in paths) or depth(paths) > 2:
        return [Run(f"path {number}", None, steps) for number, steps in enumerate(paths, 1)]
    return [Run("path", None, paths)]


def pack_run(run: Run, function: Function | None) -> bytes:
    """With a function, each step carries its cost, so that none is interpolated."""
    columns = columns_of(run.steps, "")
    if function is None or not function.swept:
        return pack_columns(columns)
    columns = _parameter_columns(columns, function.swept)
    costs = function.along({column.name: floats_of(column) for column in columns})
    return pack_columns([*columns, Column("cost", costs)])


def _parameter_columns(columns: Sequence[Column], parameters: Sequence[str]) -> list[Column]:
    """One column for each parameter: by name, or in order if no name matches."""
    by_name = {name.strip().lower(): cells for name, cells in columns} | dict(columns)
    chosen: list[Any] = [by_name.get(name, by_name.get(name.lower())) for name in parameters]
    if all(cells is None for cells in chosen):
        chosen = [cells for name, cells in columns if name != "cost"]
    if len(chosen) != len(parameters) or any(cells is None for cells in chosen):
        raise Error(f"a path needs one column for each of {', '.join(parameters)}")
    if len({len(cells) for cells in chosen}) > 1:
        raise Error("the columns of a path must hold the same number of values")
    return [Column(name, cells) for name, cells in zip(parameters, chosen, strict=True)]
