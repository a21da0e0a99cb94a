"""A Python function's values on the grid that the command would sweep, and along a path."""

import contextlib
import functools
import inspect
import itertools
import math
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from ._arrays import is_masked, numpy
from ._command import Error, flags, format_value, run, with_keywords

# Loose enough for single precision, whose sums depend on their order.
_RELATIVE_TOLERANCE = 1e-5
# The points at which a call on arrays is checked against calls on floats, as fractions of the way
# through the list. They are irregular, so that they do not all lie on one line of a grid.
_CHECKPOINTS = (0.0, 0.23, 0.61, 0.87)

Cost = Callable[..., Any]
Floats = Sequence[float]


class Function:
    """The caller's cost, which takes one value for each range, or one vector of them."""

    def __init__(self, function: Cost, ranges: Any, fixes: Any) -> None:
        self._parameters = range_names(ranges)
        if len(self._parameters) not in (1, 2):
            raise Error(
                'a function needs one or two ranges, as in range={"a": (-2, 2), "b": (-1, 1)}'
            )
        self._intervals = [text.rpartition("=")[2] for text in format_value(ranges, "FROM:TO")]
        self._function = function
        settings = (text.partition("=") for text in format_value(fixes, "NAME=VALUE"))
        self._fixed = {name.strip(): value for name, _, value in settings}
        self.swept = [name for name in self._parameters if name not in self._fixed]
        self.is_compared = any("," in value for value in self._fixed.values())

    @functools.cached_property
    def _cost(self) -> Cost:
        """The function, called with one value for each range."""
        function = self._function
        on_values = _by_name(function, self._parameters) or function
        required = _required_arguments(function)
        if len(self._parameters) == 2 and (required == 2 or on_values is not function):
            return on_values

        def on_vector(*point: Any) -> Any:
            return function(np.array(point) if (np := numpy()) else list(point))

        # In f(theta, penalty=0.1), the second argument is no coordinate.
        is_short = required is not None and required < len(self._parameters)
        forms = [on_vector, on_values] if is_short else [on_values, on_vector]
        axes = self.grid_axes(len(_CHECKPOINTS))
        points = list(zip(*axes, strict=True))
        return next((form for form in forms if _gives_a_number(form, points)), forms[0])

    def grid_axes(self, steps: Any) -> Sequence[Floats]:
        try:
            return _grid_axes(self._intervals, steps)
        except Error as error:
            raise Error(with_keywords(str(error))) from None

    def on_grid(self, axes: Sequence[Floats]) -> Any:
        """The costs, with rows along the second range."""
        if (np := numpy()) and (costs := _vectorized(self._cost, np.meshgrid(*axes))) is not None:
            return costs
        points = (point[::-1] for point in itertools.product(*reversed(axes)))
        costs = _point_by_point(self._cost, points)
        width = len(axes[0])
        rows = [costs[start : start + width] for start in range(0, len(costs), width)]
        return rows if len(axes) == 2 else costs

    def along(self, path: Mapping[str, Floats]) -> Any:
        """The cost at each step of a path, which has a list of values for each swept parameter."""
        length = len(path[self.swept[0]])
        coordinates = [
            path[name] if name in path else [self._fixed_value(name)] * length
            for name in self._parameters
        ]
        if np := numpy():
            # The arrays have as many dimensions as they do for the grid.
            arrays = [np.array(values, ndmin=len(coordinates)) for values in coordinates]
            if (costs := _vectorized(self._cost, arrays)) is not None:
                return costs.ravel()
        return _point_by_point(self._cost, zip(*coordinates, strict=True))

    def _fixed_value(self, name: str) -> float:
        try:
            return float(self._fixed[name])
        except ValueError:
            raise Error(f"fix needs a number for {name}") from None


def range_names(ranges: Any) -> list[str]:
    """What the command calls each range's parameter."""
    texts = [] if ranges is None else format_value(ranges, "FROM:TO")
    return [text.rpartition("=")[0] or f"theta{index}" for index, text in enumerate(texts)]


def _grid_axes(intervals: Sequence[str], steps: Any) -> Sequence[Floats]:
    """Asks the command, so that the points are exactly its own."""
    variables = "ab"[: len(intervals)]
    options = {"function": "+".join(variables), "range": intervals}
    if steps is not None:
        options["steps"] = steps
    lines = run([*flags(options), "-o-", "--format=csv"]).stdout.splitlines()[1:]
    if len(variables) == 1:
        return [_column(lines, 0)]
    # The second variable moves fastest, so few of the lines need be read.
    lowest = _column(lines[:1], 0)
    height = next(count for count, line in enumerate(lines) if _column([line], 0) != lowest)
    return [_column(lines[::height], 0), _column(lines[:height], 1)]


def _column(lines: Sequence[str], index: int) -> list[float]:
    return [float(line.split(",")[index]) for line in lines]


def _signature(function: Cost) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except (TypeError, ValueError):
        return {}


def _by_name(function: Cost, names: Sequence[str]) -> Cost | None:
    """Passes the values by keyword, if the ranges are named after the function's parameters."""
    parameters = _signature(function)
    by_keyword = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
    if all(name in parameters and parameters[name].kind in by_keyword for name in names):
        return lambda *point: function(**dict(zip(names, point, strict=True)))
    return None


def _required_arguments(function: Cost) -> int | None:
    """How many positional arguments have no default, or None if the signature names none."""
    kinds = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
    positional = [each for each in _signature(function).values() if each.kind in kinds]
    return sum(each.default is each.empty for each in positional) if positional else None


def _gives_a_number(cost: Cost, points: Iterable[Floats]) -> bool:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for point in points:
            with contextlib.suppress(Exception):
                _value_at(cost, point)
                return True
    return False


def _vectorized(cost: Cost, arrays: Sequence[Any]) -> Any:
    """The costs from one call on arrays, or None if that fails or differs from calls on floats."""
    np = numpy()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            # Copies, because the function may change its arguments.
            result = np.ma.asarray(cost(*(array.copy() for array in arrays)))
            costs = result.astype(float).filled(math.nan)
        except Exception:
            return None
        if costs.shape != arrays[0].shape or np.iscomplexobj(result):
            return None
        for fraction in _CHECKPOINTS:
            index = int(fraction * costs.size)
            try:
                alone = _value_at(cost, [float(array.flat[index]) for array in arrays])
            except Exception:
                continue  # It takes arrays only, or is undefined here.
            together = costs.flat[index]
            if not np.isclose(alone, together, rtol=_RELATIVE_TOLERANCE, atol=0, equal_nan=True):
                return None
    return costs


def _point_by_point(cost: Cost, points: Iterable[Floats]) -> list[float]:
    costs = []
    failure = None
    for point in points:
        try:
            costs.append(_value_at(cost, point))
        except (ArithmeticError, ValueError) as error:
            # How Python says that 1/0 and log(-1) are undefined.
            costs.append(math.nan)
            failure = error
    if failure is not None and all(map(math.isnan, costs)):
        raise failure
    return costs


def _value_at(cost: Cost, point: Floats) -> float:
    value = cost(*point)
    if is_masked(value):
        return math.nan
    if (size := math.prod(getattr(value, "shape", ()))) != 1:
        raise Error(f"a function must return one number for each point, not {size}")
    value = value.item() if hasattr(value, "item") else value
    return math.nan if isinstance(value, complex) else float(value)
