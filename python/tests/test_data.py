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
import pyarrow as pa
import pytest
import xarray as xr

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
        {"data": pl.LazyFrame({"x": X, "y": Y})},
        {"data": pa.table({"x": X, "y": Y})},
        {"data": pa.record_batch({"x": X, "y": Y})},
        {"x": pa.array(X), "y": pa.chunked_array([Y[:1], Y[1:]])},
        {"x": pl.LazyFrame({"x": X}), "y": pl.LazyFrame({"y": Y})},
        {"data": np.c_[X, Y].view(np.matrix)},
        {"x": np.c_[X].view(np.matrix), "y": np.c_[Y].view(np.matrix)},
        {"data": xr.DataArray(np.c_[X, Y])},
        {"data": xr.DataArray(Y, {"x": X}, "x")},
        {"data": xr.Dataset({"y": ("x", Y)}, {"x": X})},
        {"x": xr.DataArray(X), "y": xr.DataArray(Y)},
        {"data": pd.Series(Y, pd.Index(X, name="x"))},
        {"data": pd.DataFrame({"collect": X, "coords": Y})},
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
        [*X, np.ma.masked],
        pa.array([*X, None]),
        pa.chunked_array([pa.array([*X, None]).dictionary_encode()]),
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
        pd.PeriodIndex(DAYS, freq="M"),
        pa.array(DAYS),
        list(np.array(DAYS, dtype="datetime64[ns]")),
        [day.isoformat() for day in DAYS],
    ],
)
def test_dates_are_years_since_the_first(days: Any) -> None:
    assert theta(jplot.plot(x=days, y=[5, 13, 21])) == pytest.approx([5, 2])


HOURS = [datetime.timedelta(hours=hours) for hours in (0.5, 6, 30)]


@pytest.mark.parametrize(
    "durations",
    [
        HOURS,
        pd.to_timedelta(HOURS),
        pl.Series(HOURS),
        pa.array(HOURS),
        np.array([30, 360, 1800], dtype="timedelta64[m]"),
        list(np.array(HOURS, dtype="timedelta64[ns]")),
    ],
)
def test_durations_are_hours(durations: Any) -> None:
    assert theta(jplot.plot(x=durations, y=[2, 13, 61])) == pytest.approx([1, 2])


def test_a_time_of_day_is_hours_since_midnight() -> None:
    times = [datetime.time(0, 30), datetime.time(6), None]
    assert theta(jplot.plot(x=times, y=[2, 13, 0])) == pytest.approx([1, 2])


@pytest.mark.parametrize("unit", ["datetime64[D]", "timedelta64[h]"])
def test_a_masked_time_skips_its_row(unit: str) -> None:
    times = np.ma.array(np.arange(4).astype(unit), mask=[False, True, False, False])
    assert jplot.plot(x=times, y=[1, 9, 3, 4]).report["data"]["skipped"] == 1


@pytest.mark.parametrize(
    ("index", "values"),
    [
        (pd.to_datetime(DAYS), [1, 9, 17]),
        (pd.PeriodIndex(DAYS, freq="M"), [1, 9, 17]),
        (pd.to_timedelta(HOURS), [2, 13, 61]),
    ],
)
def test_an_index_of_times_is_the_feature(index: Any, values: list[int]) -> None:
    assert theta(jplot.plot(pd.Series(values, index))) == pytest.approx([1, 2])
    assert theta(jplot.plot(pd.DataFrame({"y": values}, index))) == pytest.approx([1, 2])


def test_beside_a_separate_target_an_index_is_used_only_if_named() -> None:
    frame = pd.DataFrame({"x": X, "y": Y}, pd.Index([3, 9, 4], name="student"))

    def features(data: Any, **options: Any) -> Any:
        return jplot.plot(data, y=frame.y, **options).report["data"]["features"]

    assert features(frame[["x"]]) == features(frame.x) == features(frame) == ["x"]
    assert features(frame[["x"]], x="student") == ["student"]
    assert features(frame[["x"]], model="a + b*student") == ["student"]


LEVELS = ["low", "low", "high", "low", "high", "high"]


@pytest.mark.parametrize(
    ("levels", "classes"),
    [
        (pd.Categorical(LEVELS, ["low", "high"], ordered=True), ["low", "high"]),
        (pd.Series(pd.Categorical(LEVELS, ["low", "unused", "high"])), ["low", "high"]),
        (pl.Series(LEVELS, dtype=pl.Enum(["low", "high"])), ["low", "high"]),
        (pa.array(pd.Categorical(LEVELS, ["low", "high"], ordered=True)), ["low", "high"]),
        (pd.Categorical(LEVELS), ["high", "low"]),
        (pl.Series(LEVELS, dtype=pl.Categorical), ["high", "low"]),
    ],
)
def test_the_later_category_is_the_positive_class(levels: Any, classes: list[str]) -> None:
    figure = jplot.plot(x=range(6), y=levels, loss="logistic")
    assert figure.report["data"]["classes"] == classes
    assert (theta(figure)[1] > 0) == (classes[1] == "high")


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


@pytest.mark.parametrize(
    "function",
    [
        lambda a: a - np.ma.log(a),
        lambda a: a - np.ma.log(float(a)),
        lambda a: a - np.emath.log(a) if np.min(a) != 0 else math.nan,
    ],
)
def test_a_masked_or_complex_value_is_a_gap(function: Any) -> None:
    assert theta(jplot.plot(function, range=(-1, 3))) == pytest.approx([1])


def test_a_function_that_always_fails_says_why() -> None:
    with pytest.raises(ZeroDivisionError):
        jplot.plot(lambda a: float(a) / 0, range=(0, 1))


def test_a_grid_has_its_rows_along_the_second_range() -> None:
    a, b = np.meshgrid(np.linspace(-2, 2, 9), np.linspace(-1, 1, 5))
    table = pd.DataFrame({"a": a.ravel(), "b": b.ravel(), "cost": bowl(a, b).ravel()})
    assert theta(jplot.plot(grid=table)) == pytest.approx([1, -0.5])
    for costs in [bowl(a, b), np.asfortranarray(bowl(a, b)), bowl(a, b).tolist()]:
        assert theta(jplot.plot(grid=costs, range=WINDOW)) == pytest.approx([1, -0.5])


def test_a_grid_with_coordinates_keeps_them() -> None:
    a, b = np.array([-2, 0, 1, 1.5]), np.array([1, 0, -0.5])
    costs = bowl(*np.meshgrid(a, b))
    matrix = pd.DataFrame(costs, pd.Index(b, name="b"), pd.Index(a, name="a"))
    for grid in [matrix, matrix.unstack(), xr.DataArray(costs, {"b": b, "a": a}, ("b", "a"))]:
        assert theta(jplot.plot(grid=grid)) == [1, -0.5]


def test_named_dimensions_follow_their_ranges() -> None:
    costs = bowl(*np.meshgrid(np.linspace(-2, 2, 5), np.linspace(-1, 1, 5)))
    for grid in [xr.DataArray(costs, dims=("b", "a")), xr.DataArray(costs.T, dims=("a", "b"))]:
        assert theta(jplot.plot(grid=grid, range=WINDOW)) == [1, -0.5]


def test_x_and_y_choose_from_a_wide_grid() -> None:
    log = pl.LazyFrame({"loss": [3, 1, 2], "rate": [1, 2, 3], "seconds": [7, 8, 6]})
    assert theta(jplot.plot(grid=log, x="rate", y="loss")) == [2]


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


def test_a_label_is_shown_as_it_was_written() -> None:
    labels = ["lr=1/2", "lr=1:2", "a", r"C:\runs, *best*", "path 1"]
    paths = {label: [(1, 1), (0, number / 8)] for number, label in enumerate(labels)}
    figure = jplot.plot(function="a^2 + b^2", range=WINDOW, path=paths)
    ends = [descent["theta"] for descent in figure.report["costs"][0]["descents"]]
    assert ends == [list(steps[-1]) for steps in paths.values()]
    assert [label for label in labels if label not in figure.svg] == []


def valley(a: Any, b: Any) -> Any:
    return 100 * (b - a**2) ** 2 + (1 - a) ** 2


def last_cost(figure: jplot.Figure) -> Any:
    return figure.report["costs"][0]["descents"][0]["cost"]


@pytest.mark.parametrize("function", [valley, lambda a, b: valley(float(a), float(b))])
@pytest.mark.parametrize("end", [(0.99999, 0.99997), (0.33, 0.11), (2.5, 6.2)])
def test_a_paths_cost_is_the_functions_own(function: Any, end: tuple[float, float]) -> None:
    steps = [(-1.2, 1.0), end]
    frame = pd.DataFrame(steps, columns=["a", "b"]).assign(cost=7)[["cost", "b", "a"]]
    for path in [steps, frame]:
        figure = jplot.plot(function, range=WINDOW, steps=21, path=path)
        assert last_cost(figure) == pytest.approx(valley(*end), rel=1e-12, abs=0)


def test_a_path_keeps_to_a_fixed_value() -> None:
    figure = jplot.plot(valley, range=WINDOW, steps=21, fix={"b": 1}, path=[-0.5, 0.93])
    assert last_cost(figure) == pytest.approx(valley(0.93, 1), rel=1e-12)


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
