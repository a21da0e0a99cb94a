"""A Python function's values on the grid that the command would sweep."""

import inspect
import itertools
import math
import warnings
from collections.abc import Callable, Sequence
from typing import Any

from ._arrays import numpy
from ._command import Error, flags, run, spell

# Loose enough for single precision, whose sums depend on their order.
_AGREEMENT = 1e-5
# Where its values for arrays are compared with those for numbers, as shares of the grid.
_CHECKPOINTS = (0.0, 0.23, 0.61, 0.87)

Cost = Callable[..., Any]
Axes = Sequence[Sequence[float]]


def sample(function: Cost, ranges: Any, steps: Any) -> Any:
    """The costs, with rows along the second range."""
    named = [text.rpartition("=") for text in spell(ranges or [], "FROM:TO")]
    if len(named) not in (1, 2):
        raise Error('a function needs one or two ranges, as in range={"a": (-2, 2), "b": (-1, 1)}')
    axes = _axes([interval for _, _, interval in named], steps)
    cost = _by_name(function, [name for name, _, _ in named])
    costs = _all_at_once(cost, axes)
    return _one_by_one(cost, axes) if costs is None else costs


def _axes(intervals: Sequence[str], steps: Any) -> Axes:
    """Asks the command, so that the points are exactly its own."""
    variables = dict(zip("ab", intervals, strict=False))
    options = {"function": "+".join(variables), "range": variables}
    if steps is not None:
        options["steps"] = steps
    lines = run([*flags(options), "-o-", "--format=csv"]).printed.splitlines()[1:]
    if len(variables) == 1:
        return [_column(lines, 0)]
    # The second variable moves fastest, so few of the lines need be read.
    lowest = _column(lines[:1], 0)
    height = next(count for count, line in enumerate(lines) if _column([line], 0) != lowest)
    return [_column(lines[::height], 0), _column(lines[:height], 1)]


def _column(lines: Sequence[str], index: int) -> list[float]:
    return [float(line.split(",")[index]) for line in lines]


def _by_name(function: Cost, names: Sequence[str]) -> Cost:
    """Passes the values by keyword if the ranges are named after the function's parameters."""
    try:
        parameters = inspect.signature(function).parameters
    except (TypeError, ValueError):
        return function
    by_keyword = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
    if all(name in parameters and parameters[name].kind in by_keyword for name in names):
        return lambda *point: function(**dict(zip(names, point, strict=True)))
    return function


def _all_at_once(cost: Cost, axes: Axes) -> Any:
    """None if the function takes no arrays, or does with them what it does not do with numbers."""
    np = numpy()
    if np is None:
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            costs = np.asarray(cost(*np.meshgrid(*axes)), dtype=float)
    except Exception:
        return None
    if costs.shape != tuple(len(axis) for axis in reversed(axes)):
        return None
    mesh = np.meshgrid(*axes)
    for share in _CHECKPOINTS:
        index = int(share * costs.size)
        try:
            alone = _at(cost, [float(axis.flat[index]) for axis in mesh])
        except Exception:
            continue  # It takes arrays only, or is undefined here.
        if not np.isclose(alone, costs.flat[index], rtol=_AGREEMENT, atol=0, equal_nan=True):
            return None
    return costs


def _one_by_one(cost: Cost, axes: Axes) -> Any:
    costs = []
    failure = None
    for point in itertools.product(*reversed(axes)):
        try:
            costs.append(_at(cost, point[::-1]))
        except (ArithmeticError, ValueError) as error:
            # How Python says that 1/0 and log(-1) are undefined.
            costs.append(math.nan)
            failure = error
    if failure is not None and all(map(math.isnan, costs)):
        raise failure
    width = len(axes[0])
    rows = [costs[start : start + width] for start in range(0, len(costs), width)]
    return rows if len(axes) == 2 else costs


def _at(cost: Cost, point: Sequence[float]) -> float:
    value = cost(*point)
    value = value.item() if hasattr(value, "item") else value
    return math.nan if isinstance(value, complex) else float(value)
