"""Times the installed module at usual sizes and ten times those: python -P python/benchmark.py"""

import io
import math
import statistics
import time
from collections.abc import Callable
from functools import partial

import matplotlib.figure
import numpy as np
import pandas as pd
import polars as pl
from numpy.typing import NDArray

import jplot

Array = NDArray[np.float64]
Job = Callable[[], object]
WINDOW = [(-10, 10), (-1, 4)]
SQUARE = {"a": (-2, 2), "b": (-2, 2)}
RANDOM = np.random.default_rng()


def milliseconds(job: Job, rounds: int) -> float:
    """The median, after one round that warms it up."""
    times = []
    for _ in range(rounds + 1):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times[1:])


def rows(count: int) -> tuple[Array, Array]:
    x = RANDOM.uniform(5, 22, count)
    return x, 1.2 * x - 4 + RANDOM.normal(0, 3, count)


def map_by_jplot(x: Array, y: Array) -> str:
    return jplot.plot(x=x, y=y, range=WINDOW).svg


def map_by_matplotlib(x: Array, y: Array) -> str:
    """The same grid, from the closed form, with labelled contours and the minimum marked."""
    intercept, slope = np.meshgrid(*(np.linspace(low, high, 201) for low, high in WINDOW))
    (xx, xy), (_, yy) = np.cov(x, y, bias=True)
    bias = intercept + slope * x.mean() - y.mean()
    costs = (bias**2 + slope**2 * xx - 2 * slope * xy + yy) / 2
    figure = matplotlib.figure.Figure(figsize=(8, 4.5))
    axes = figure.subplots()
    levels = np.geomspace(costs.min(), costs.max(), 12)[1:-1]
    axes.clabel(axes.contour(intercept, slope, costs, levels))
    axes.plot(*np.polyfit(x, y, 1)[::-1], "x")
    axes.set(xlabel=r"$\theta_0$", ylabel=r"$\theta_1$")
    svg = io.StringIO()
    figure.savefig(svg, format="svg")
    return svg.getvalue()


def from_arrays(count: int) -> Job:
    return partial(map_by_jplot, *rows(count))


def from_lists(count: int) -> Job:
    x, y = rows(count)
    return partial(jplot.plot, x=x.tolist(), y=y.tolist())


def from_pandas(count: int) -> Job:
    x, y = rows(count)
    frame = pd.DataFrame({"area": x, "town": np.where(y > 9, "Ayr", "Ely"), "rent": y})
    return partial(jplot.plot, frame, show="fit,contour")


def from_polars(count: int) -> Job:
    x, y = rows(count)
    frame = pl.DataFrame({"hours": x, "passed": np.where(y > 9, "yes", "no")})
    return partial(jplot.plot, frame, loss="logistic")


def typed_model(count: int) -> Job:
    x = RANDOM.uniform(0, 6, count)
    y = 3 * np.exp(-0.7 * x) + RANDOM.normal(0, 0.1, count)
    return partial(jplot.plot, x=x, y=y, model="a*exp(-k*x)", show="fit,contour")


def polynomials(count: int) -> Job:
    x, y = rows(count)
    return partial(jplot.plot, x=x, y=y, degree=[1, 3, 6], show="fit")


def array_function(steps: int) -> Job:
    return partial(jplot.plot, lambda a, b: np.sin(3 * a) + b * b, range=SQUARE, steps=steps)


def scalar_function(steps: int) -> Job:
    return partial(jplot.plot, lambda a, b: math.sin(3 * a) + b * b, range=SQUARE, steps=steps)


def grid_surface(side: int) -> Job:
    a, b = np.meshgrid(*[np.linspace(-2, 2, side)] * 2)
    return partial(jplot.plot, grid=np.sin(3 * a) + b * b, range=SQUARE, show="surface")


def recorded_path(steps: int) -> Job:
    path = np.geomspace([1.9, 1.5], [0.01, 0.2], steps)
    return partial(jplot.plot, function="a^2 + 3*b^2", range=SQUARE, path=path)


def optimizers(iterations: int) -> Job:
    x, y = rows(100)
    rules = ["newton@0.1", "line-search", "adam@0.1"]
    return partial(jplot.plot, x=x, y=y, optimizer=rules, iterations=iterations)


def interactive_page(count: int) -> Job:
    x, y = rows(count)
    return jplot.plot(x=x, y=y, loss="huber", show="fit,contour,surface").interactive


# What makes each job, what its size counts, and the two sizes.
CASES: list[tuple[Callable[[int], Job], str, int, int]] = [
    (from_arrays, "rows", 100_000, 1_000_000),
    (from_lists, "rows", 10_000, 100_000),
    (from_pandas, "rows", 10_000, 100_000),
    (from_polars, "rows", 10_000, 100_000),
    (typed_model, "rows", 100, 1000),
    (polynomials, "rows", 1000, 10_000),
    (array_function, "steps a side", 201, 636),
    (scalar_function, "steps a side", 201, 636),
    (grid_surface, "points a side", 101, 319),
    (recorded_path, "steps", 1000, 10_000),
    (optimizers, "iterations", 1000, 10_000),
    (interactive_page, "rows", 500, 5000),
]


def main() -> None:
    few = rows(100)
    ours = milliseconds(partial(map_by_jplot, *few), rounds=31)
    theirs = milliseconds(partial(map_by_matplotlib, *few), rounds=31)
    print(f"A map of 100 rows: {ours:.1f} ms; matplotlib {theirs:.1f} ms, {theirs / ours:.1f}×\n")
    print("| Work | N counts | N | ms | N | ms |\n|---|---|--:|--:|--:|--:|")
    for make, counts, *sizes in CASES:
        cells = [f"{size} | {milliseconds(make(size), rounds=5):.1f}" for size in sizes]
        print(f"| `{make.__name__}` | {counts} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
