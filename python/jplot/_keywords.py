"""Generated from `jplot --help` by `python/check --write-keywords`. Do not edit it."""

from typing import Any

from ._figure import Figure
from ._plot import draw


def plot(
    data: Any = None,
    *,
    points: Any = None,
    example: Any = None,
    x: Any = None,
    y: Any = None,
    sigma: Any = None,
    holdout: Any = None,
    sheet: Any = None,
    delimiter: Any = None,
    decimal: Any = None,
    header: Any = None,
    encoding: Any = None,
    scale: Any = None,
    loss: Any = None,
    ridge: Any = None,
    lasso: Any = None,
    model: Any = None,
    log_likelihood: Any = None,
    confidence: Any = None,
    guess: Any = None,
    bound: Any = None,
    degree: Any = None,
    fix: Any = None,
    notation: Any = None,
    function: Any = None,
    grid: Any = None,
    maximize: bool | None = None,
    constraint: bool | None = None,
    profile: bool | None = None,
    range: Any = None,
    sweep: Any = None,
    steps: Any = None,
    mark: Any = None,
    minimum: Any = None,
    samples: Any = None,
    descend: Any = None,
    start: Any = None,
    iterations: Any = None,
    optimizer: Any = None,
    momentum: Any = None,
    batch_size: Any = None,
    seed: Any = None,
    path: Any = None,
    tangents: bool | None = None,
    curvature: bool | None = None,
    show: Any = None,
    split: bool | None = None,
    levels: Any = None,
    cost_range: Any = None,
    log: bool | None = None,
    relative: bool | None = None,
    view: Any = None,
    equal: bool | None = None,
    theme: Any = None,
    transparent: bool | None = None,
    colors: Any = None,
    colormap: Any = None,
    size: Any = None,
    dpi: Any = None,
    font_size: Any = None,
    font: Any = None,
    title: Any = None,
    xlabel: Any = None,
    ylabel: Any = None,
    lang: Any = None,
    rename: Any = None,
    note: Any = None,
    overlay: Any = None,
    labels: Any = None,
    output: Any = None,
    frames: Any = None,
    **others: Any,
) -> Figure:
    r"""Draws a cost function. Raises `jplot.Error` if the request is refused.

    `data` is a path, a pandas, polars or Arrow frame, a dict of columns, an array of rows with the
    target last, a function, or a list or dict of functions. `x`, `y`, `path` and `grid` also take
    arrays.

    Args:
        points: Rows typed inline, target last: "1,300 2,500"
        example: lesson (default), houses, rents, outliers, exams, signals
        x: Features, by name or number [default: the other numeric columns]
        y: Target [default: the last numeric column]
        sigma: The target's error bars; the loss becomes χ²
        holdout: Rows that are scored and never fitted: a share such as 0.3, or a second file
        sheet: A workbook's sheet, by name or number
        delimiter: comma, semicolon, tab, space or a character
        decimal: The decimal mark: point or comma
        header: Whether the table starts with column names
        encoding: A text file's encoding, where the guess is wrong: windows-1252
        scale: Rescale the features: none, center, standard
        loss: squared (default), mse, rss, absolute, huber[:δ], logistic, sigmoid-squared
        ridge: Add λΣθ²/2m; FROM:TO makes λ the axis
        lasso: Add λΣ|θ|/m; with `ridge`, the two are compared
        model: A typed hypothesis, fitted under any loss: 'a*exp(-k*x)'
        log_likelihood: A typed log-likelihood, which is maximised: 'sum(ln(k) - k*x)'
        confidence: Intervals, or joint regions on a map, in per cent: 68.27,95
        guess: Where a typed cost's fit starts looking: a=1,k=0.5
        bound: Keep a typed cost's parameter in here; an end may be left out: k=0:
        degree: A polynomial in the features; a list compares the fits, and FROM:TO is an axis
        fix: Hold a parameter at a value or at `best`; a list compares
        notation: The parameters' symbols: theta, wb, beta
        function: A typed J: '[NAME:] a^2 + b^2'; sum(…) runs over the data; repeatable
        grid: Costs computed elsewhere: a table of points, a matrix or a .npy; repeatable
        maximize: Seek the highest point of a `function` or `grid`
        constraint: Draw the penalty as its circle or diamond
        profile: Refit the other parameters at each point
        range: Once for a curve (θ₁), twice for a map (θ₀, θ₁); NAME= chooses; add :log
        sweep: Sweep these parameters over automatic ranges
        steps: Grid points per axis, N or NxM [default: 61, or 201 for a map]
        mark: A sampled point, labelled with its cost; repeatable; or `none`
        minimum: off leaves the minimum unmarked, for an exercise
        samples: Dots at the grid's points: auto, on, off
        descend: One path per learning rate: a number, `auto`, or a schedule such as '5/(t+50)'
        start: The first point; repeatable [default: zeros for a linear model, or else up the slope]
        iterations: The number of updates [default: 100]
        optimizer: gd (default), momentum, nesterov, adagrad, rmsprop, adam, newton, line-search
        momentum: The momentum coefficient [default: 0.9]
        batch_size: Rows per update, or `all`; 1 is stochastic descent
        seed: Seeds the order of the rows in batches, and the share of `holdout` [default: 0]
        path: Draw a path recorded elsewhere: a table with a column per swept parameter
        tangents: Show the slope at marks and steps
        curvature: Show the quadratic that matches J: its parabola, or the Hessian's axes
        show: Left to right: curve, contour, surface, fit, history, coefficients
        split: Panels of its own for each compared cost, or else for each path
        levels: A number of contours, or their heights
        cost_range: The extent of the J axis
        log: A logarithmic J axis
        relative: Heights are J minus its optimum
        view: The surface's camera, in degrees
        equal: One scale on both axes of a map
        theme: light (default), dark, print
        transparent: Leave out the background
        colors: CSS colours: the curve's, then the marks' and paths'
        colormap: CSS colours for heights, lowest first, or viridis, cividis, magma, inferno,
            plasma, turbo, blues, greens, oranges, purples, reds, greys
        size: 1600x900, 12x8cm or 8x4.5in (default)
        dpi: Pixels per inch [default: 200]
        font_size: The size of text in points [default: 12 at the default size]
        font: serif for Computer Modern, or a .ttf, .otf or .ttc to use before the bundled font
        title: The title, with LaTeX maths between $…$
        xlabel: The label of the horizontal axis
        ylabel: The label of the vertical axis
        lang: en (default), de, es, fr, pt, or a .toml file of phrases
        rename: What the figure calls a column, a parameter, J or alpha; repeatable
        note: Your own label at a point of the sweep; repeatable
        overlay: Your own line or region: a number, a formula, an equation or an inequality;
            repeatable
        labels: What labels give away: names keeps every θ and J off the figure [default: values]
        output: A .png, .svg, .pdf, .gif, .html or .csv; {n} numbers frames; repeatable
        frames: The most frames to draw [default: 60]
    """
    options = dict(locals())
    return draw(options.pop("data"), options.pop("others") | options)
