"""Values reach the command as they are."""

import datetime
import math
import sys
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pytest

import jplot

X = [1.125, 2.25, 4.375]
Y = [1 + 2 * x for x in X]


def theta(figure: jplot.Figure) -> Any:
    return figure.report["costs"][0]["minimum"]["theta"]


@pytest.mark.parametrize(
    "call",
    [
        {"x": X, "y": Y},
        {"x": np.array(X, dtype=np.float32), "y": pd.Series(Y)},
        {"x": np.array(X)[:, None], "y": np.array(Y)[:, None]},
        {"x": [Decimal(x) for x in X], "y": pl.Series(Y)},
        {"x": pd.Series(X, name="v"), "y": pd.Series(Y, name="v")},
        {"data": pd.DataFrame({"a, b": X, "note": ["2,5", "x", None], "c": Y}), "x": "a, b"},
        {"data": pd.DataFrame({"x": X}), "y": Y},
        {"data": pd.DataFrame({"x": X, "y": Y}).set_index("x")},
        {"data": pd.DataFrame(np.c_[X, Y])},
        {"data": pl.DataFrame({"2020": X, "2021": Y})},
        {"data": {"y": Y, "x": X}, "x": 2, "y": 1},
        {"data": np.c_[X, Y]},
        {"points": list(zip(X, Y, strict=True))},
    ],
)
def test_every_container_gives_the_same_fit(call: dict[str, Any]) -> None:
    assert theta(jplot.plot(**call)) == pytest.approx([1, 2], rel=1e-12)


def test_no_digit_is_lost() -> None:
    slope = math.pi / 3
    assert theta(jplot.plot(x=[-1, 1], y=[-slope, slope]))[1] == pytest.approx(slope, rel=4e-16)


@pytest.mark.parametrize(
    "gappy",
    [
        [*X, math.nan],
        [*X, None],
        pd.Series([*X, pd.NA], dtype=object),
        pd.Series([*X, None], dtype="Float64"),
        pl.Series([*X, None]),
        np.ma.array([*X, 99], mask=[False, False, False, True]),
    ],
)
def test_a_missing_cell_skips_its_row(gappy: Any) -> None:
    figure = jplot.plot(x=gappy, y=[*Y, 0])
    assert figure.report["data"]["skipped"] == 1
    assert theta(figure) == pytest.approx([1, 2])


DAYS = [datetime.date(year, 3, 1) for year in (2020, 2024, 2028)]


@pytest.mark.parametrize(
    "days",
    [
        DAYS,
        pd.to_datetime(DAYS),
        pd.Series(pd.to_datetime(DAYS, utc=True)),
        pl.Series(DAYS),
        np.array(["2020-03", "2024-03", "2028-03"], dtype="datetime64[M]"),
        [day.isoformat() for day in DAYS],
    ],
)
def test_dates_are_years_since_the_first(days: Any) -> None:
    assert theta(jplot.plot(x=days, y=[5, 13, 21])) == pytest.approx([5, 2])


def test_words_are_classes() -> None:
    passed = pd.Categorical(["no", "yes", "no", "yes", None])
    figure = jplot.plot(x=[1, 2, 3, 4, 5], y=passed, loss="logistic")
    assert figure.report["data"]["classes"] == ["no", "yes"]


def test_a_path_is_read_where_it_was_named(monkeypatch: pytest.MonkeyPatch) -> None:
    Path("-a.csv").write_text("x;y\n1;3\n2;5,0\n")
    figure = jplot.plot(Path("-a.csv"))
    assert theta(figure) == pytest.approx([1, 2])
    with pytest.raises(jplot.Error):
        figure.save("-a.csv")
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    figure.save("a.svg")
    assert Path("a.svg").read_text(encoding="utf-8") == figure.svg


WINDOW = {"a": (-2, 2), "b": (-1, 1)}


def bowl(a: Any, b: Any) -> Any:
    return (a - 1) ** 2 + (b + 0.5) ** 2


@pytest.mark.parametrize(
    "function",
    [
        bowl,
        lambda b, a: bowl(a, b),
        lambda *point: math.sqrt(bowl(*point)),
        lambda a, b: np.linalg.norm([a - 1, b + 0.5]),
        lambda a, b: bowl(a, b) + 0 * math.log(a + 1) + 0 / b,
        # For arrays this has the right shape and the wrong values.
        lambda a, b: (a - 1) ** 2 + (np.mean(b) + 0.5) ** 2,
    ],
)
def test_a_function_is_sampled(function: Any) -> None:
    assert theta(jplot.plot(function, range=WINDOW, steps=41)) == pytest.approx([1, -0.5], abs=0.02)


def test_a_function_of_arrays_is_called_few_times() -> None:
    calls = []

    def counted(a: Any) -> Any:
        calls.append(a)
        return (a - 1) ** 2

    assert theta(jplot.plot(counted, range=(-2, 4))) == pytest.approx([1])
    assert len(calls) < 10


def test_a_function_that_always_fails_says_why() -> None:
    with pytest.raises(ZeroDivisionError):
        jplot.plot(lambda a: float(a) / 0, range=(0, 1))


def test_a_grid_has_its_rows_along_the_second_range() -> None:
    a, b = np.meshgrid(np.linspace(-2, 2, 9), np.linspace(-1, 1, 5))
    table = pd.DataFrame({"a": a.ravel(), "b": b.ravel(), "cost": bowl(a, b).ravel()})
    assert theta(jplot.plot(grid=table)) == pytest.approx([1, -0.5])
    for costs in [bowl(a, b), np.asfortranarray(bowl(a, b)), bowl(a, b).tolist()]:
        assert theta(jplot.plot(grid=costs, range=WINDOW)) == pytest.approx([1, -0.5])


STEPS = [(-1.0, 0.5), (0.0, 0.0), (0.75, -0.25)]


@pytest.mark.parametrize(
    ("path", "count"),
    [
        (STEPS, 1),
        (np.array(STEPS), 1),
        (pd.DataFrame(STEPS, columns=["a", "b"])[["b", "a"]], 1),
        ([STEPS, np.array(STEPS[1:])], 2),
        ({"SGD": STEPS, "Adam 0.1": STEPS}, 2),
    ],
)
def test_paths_take_arrays(path: Any, count: int) -> None:
    descents = jplot.plot(bowl, range=WINDOW, path=path).report["costs"][0]["descents"]
    assert [descent["theta"] for descent in descents] == [[0.75, -0.25]] * count


def test_numpy_is_not_needed(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setitem(sys.modules, "numpy", None)
    fitted = theta(jplot.plot(x=X, y=Y))
    sampled = theta(jplot.plot(bowl, range=WINDOW, steps=9, path=STEPS))
    assert math.dist(fitted, [1, 2]) + math.dist(sampled, [1, -0.5]) < 1e-9


def test_a_function_is_sampled_on_unequal_axes() -> None:
    points = set()

    def cost(a: Any, b: Any) -> Any:
        points.add((float(a), float(b)))
        return a + b

    jplot.plot(cost, range={"a": (0, 1), "b": (2, 4)}, steps=(2, 3))
    assert points == {(a, b) for a in (0, 1) for b in (2, 3, 4)}
