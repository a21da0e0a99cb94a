"""Times the installed module against warm matplotlib: python -P python/benchmark.py"""

import io
import statistics
import time
from collections.abc import Callable

import matplotlib.figure
import numpy as np
from numpy.typing import NDArray

import jplot

Array = NDArray[np.float64]
WINDOW = [(-10, 10), (-1, 4)]


def milliseconds(job: Callable[[], object], rounds: int) -> float:
    """The median, after one round that warms it up."""
    times = []
    for _ in range(rounds + 1):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times[1:])


def rows(count: int) -> tuple[Array, Array]:
    random = np.random.default_rng(0)
    x = random.uniform(5, 22, count)
    return x, 1.2 * x - 4 + random.normal(0, 3, count)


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


def main() -> None:
    few, many = rows(100), rows(1_000_000)
    ours = milliseconds(lambda: map_by_jplot(*few), rounds=31)
    theirs = milliseconds(lambda: map_by_matplotlib(*few), rounds=31)
    print(f"a map of 100 rows: {ours:.1f} ms; matplotlib {theirs:.1f} ms, {theirs / ours:.1f}×")
    print(f"a map of 1,000,000 rows: {milliseconds(lambda: map_by_jplot(*many), rounds=7):.0f} ms")


if __name__ == "__main__":
    main()
