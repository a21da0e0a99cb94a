"""Functions of a vector, and several functions."""

from typing import Any

import numpy as np
import pytest

import jplot

WINDOW = {"a": (-2, 2), "b": (-1, 3)}
CENTRE = np.array([1.0, 2.0])
FORMS: list[Any] = [
    lambda v: (v[0] - 1) ** 2 + (v[1] - 2) ** 2 + 3,
    lambda v: (v - CENTRE) @ (v - CENTRE) + 3,
    lambda v, floor=3: np.sum((v - CENTRE) ** 2) + floor,
    lambda a, b=0: (a - 1) ** 2 + (b - 2) ** 2 + 3,
    lambda p, q=0: (p - 1) ** 2 + (q - 2) ** 2 + 3,
    lambda *point: (point[0] - 1) ** 2 + (point[1] - 2) ** 2 + 3,
]


@pytest.mark.parametrize("function", FORMS)
def test_a_function_takes_values_or_a_vector(function: Any) -> None:
    [cost] = jplot.plot(function, range=WINDOW, steps=5, path=[(0, 0), (0.5, 0.5)]).report["costs"]
    assert (cost["grid_minimum"]["theta"], cost["grid_minimum"]["cost"]) == ([1, 2], 3)
    assert cost["descents"][0]["cost"] == 0.5**2 + 1.5**2 + 3


def test_a_vector_may_have_one_entry() -> None:
    [cost] = jplot.plot(lambda x: (x[0] - 1) ** 2, range={"x": (-2, 2)}, steps=5).report["costs"]
    assert cost["grid_minimum"]["theta"] == [1]


def shifted(z: Any) -> Any:
    return abs(z - 1)


@pytest.mark.parametrize(
    ("functions", "names"),
    [
        ({"a: b": abs, "$L_1$": shifted}, ["a: b", "$L_1$"]),
        ([lambda z: z * z, shifted], ["f1", "shifted"]),
    ],
)
def test_several_functions_are_compared(functions: Any, names: list[str]) -> None:
    costs = jplot.plot(functions, range={"z": (-2, 2)}, steps=5).report["costs"]
    assert [cost["name"] for cost in costs] == names
    assert [cost["grid_minimum"]["theta"] for cost in costs] == [[0], [1]]


def test_formulas_are_named_by_a_dict() -> None:
    costs = jplot.plot(function={"one": "z^2", "two": "z^4"}, range={"z": (-1, 1)}).report["costs"]
    assert [cost["name"] for cost in costs] == ["one", "two"]


def test_a_path_has_the_cost_of_each_fixed_value() -> None:
    figure = jplot.plot(
        lambda a, b: a + b, range=WINDOW, fix={"a": [0, 1]}, steps=5, path=[(3,), (2,)]
    )
    assert [cost["descents"][0]["cost"] for cost in figure.report["costs"]] == [2, 3]


def test_a_function_returns_one_number() -> None:
    with pytest.raises(jplot.Error, match="one number for each point, not 2"):
        jplot.plot(np.exp, range=WINDOW, steps=5)
